// A failure that takes the calendar's place on the page.

import { byId, setText } from "../shared/dom.js";
import { explainError } from "../shared/errors.js";
import { words } from "./messages.js";

/** @import { RequestError } from "../shared/request.js" */

/** @type {Record<string, keyof ReturnType<typeof words>["problems"]>} */
const KIND_BY_CODE = {
  NO_TOKEN: "noToken",
  UNAUTHENTICATED: "badToken",
  // The page asks only for `me`, which any token that names a user may read.
  FORBIDDEN: "noUser",
  NO_ANSWER: "down",
  UNAVAILABLE: "down",
  // The page's documents are fixed, and only a subgraph lacks one of their fields: `me`.
  GRAPHQL_VALIDATION_FAILED: "subgraph",
};

/** @param {RequestError} error */
export function renderProblem(error) {
  const kind = KIND_BY_CODE[error.code] ?? "refused";
  const needsToken = ["noToken", "badToken", "noUser"].includes(kind);
  const [title = "", advice = ""] = words().problems[kind];
  setText("problem-title", title);
  setText("problem-advice", advice);
  setText("problem-detail", error.message && explainError(error));
  byId("token-form").hidden = !needsToken;
  byId("retry").hidden = needsToken;
}
