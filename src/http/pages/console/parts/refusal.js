// What the server would not do, in the reader's words.

import { element } from "../../shared/dom.js";
import { explainError } from "../../shared/errors.js";
import { joinSentences } from "../../shared/language.js";
import { RequestError } from "../../shared/request.js";
import { words } from "../words.js";

/**
 * A translation is only of the error's code, so the server's own words follow it with the cause.
 * @param {RequestError} error
 */
export function explainRefusal(error) {
  return joinSentences([...new Set([words().refused, explainError(error), error.message])]);
}

/**
 * A part that the server refuses says so in its place, and the rest of the screen still shows.
 * @param {Promise<HTMLElement>} part
 */
export async function orRefusal(part) {
  try {
    return await part;
  } catch (error) {
    if (!(error instanceof RequestError) || error.code === "NO_ANSWER") throw error;
    return element("p", { class: "note bad" }, explainRefusal(error));
  }
}
