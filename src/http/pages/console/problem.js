// What stands in for a screen that cannot be shown, such as the form that asks for a token.

import { element } from "../shared/dom.js";
import { explainError } from "../shared/errors.js";
import { Fields } from "./parts/fields.js";
import { quiet, screenTitle } from "./parts/layout.js";
import { consoleToken } from "./session.js";
import { words } from "./words.js";

/** @import { RequestError } from "../shared/request.js" */

/** @type {Record<string, "noToken" | "badToken" | "usersToken">} */
const TOKEN_PROBLEMS = { NO_TOKEN: "noToken", UNAUTHENTICATED: "badToken", FORBIDDEN: "usersToken" };

/** @param {RequestError} error */
export function problemScreen(error) {
  const tokenProblem = TOKEN_PROBLEMS[error.code];
  const { title, advice } = words().problems[tokenProblem ?? (error.isOutage ? "down" : "refused")];
  const screen = element("section", { class: "card message" }, screenTitle(title), element("p", {}, advice));
  if (error.message) screen.append(quiet(explainError(error)));
  if (tokenProblem) screen.append(tokenForm());
  return screen;
}

function tokenForm() {
  const values = { token: "" };
  const form = element(
    "form",
    {},
    new Fields([{ name: "token", kind: "text", label: words().token, required: true }], values).element,
    element("button", { class: "primary" }, words().signIn),
    quiet(words().tokenHelp),
    element("code", {}, "daybit token --admin --user NAME"),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    consoleToken.keep(values.token);
    form.dispatchEvent(new Event("tokengiven", { bubbles: true }));
  });
  return form;
}
