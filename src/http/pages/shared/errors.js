// A failed request in the reader's language. The server's own messages are only in English.

import { language, translated } from "./language.js";

/** @import { RequestError } from "./request.js" */

const explanations = translated(
  /** @type {Record<string, string>} */ ({
    NO_TOKEN: "There is no token.",
    NO_ANSWER: "No answer came from the server.",
    UNAUTHENTICATED: "That is not a token.",
  }),
  {
    NO_TOKEN: "没有令牌。",
    NO_ANSWER: "没有收到服务器的答复。",
    UNAUTHENTICATED: "令牌未通过验证。",
    FORBIDDEN: "此令牌无权执行该操作。",
    BAD_USER_INPUT: "请求中有服务器无法接受的值。",
    IDEMPOTENCY_CONFLICT: "该请求编号已用于另一项操作。",
    LIMIT_EXCEEDED: "请求过多或过大，请稍后再试。",
    UNAVAILABLE: "服务暂时不可用。",
    GRAPHQL_VALIDATION_FAILED: "服务器不支持此页面的查询。",
    INTERNAL_SERVER_ERROR: "服务器内部出错。",
  },
);

/** @param {RequestError} error */
export function explainError({ code, message }) {
  if (language === "en" && message) return message;
  return explanations()[code] ?? message;
}
