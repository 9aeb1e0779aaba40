// What fills the page: a loading note, a problem, or the calendar. Never a mix of them.

import { formatDay } from "../shared/dates.js";
import { byId, setText } from "../shared/dom.js";
import { explainError } from "../shared/errors.js";
import { language, renderLabels } from "../shared/language.js";
import { RequestError } from "../shared/request.js";
import { userToken } from "../shared/token.js";
import { renderHeatMap } from "./heat-map.js";
import { words } from "./messages.js";
import { renderMonth } from "./month-grid.js";
import { renderRewards } from "./reward-strip.js";

/** @import { Calendar, User } from "./api.js" */

/** @typedef {Calendar | RequestError | null} Shown Null while loading. */

/** @type {Record<string, keyof ReturnType<typeof words>["problems"]>} */
const PROBLEM_BY_CODE = {
  NO_TOKEN: "noToken",
  UNAUTHENTICATED: "badToken",
  // The page asks only for `me`, which any token that names a user may read.
  FORBIDDEN: "noUser",
  NO_ANSWER: "down",
  UNAVAILABLE: "down",
  // The page's documents are fixed, and only a subgraph lacks one of their fields: `me`.
  GRAPHQL_VALIDATION_FAILED: "subgraph",
};

const TOKEN_PROBLEMS = ["noToken", "badToken", "noUser"];

/**
 * @param {Shown} shown
 * @param {(date: string) => void} onMakeUp
 */
export function renderScreen(shown, onMakeUp) {
  const isProblem = shown instanceof RequestError;
  renderLabels(words().labels);
  byId("loading").hidden = shown !== null;
  byId("problem").hidden = !isProblem;
  byId("calendar").hidden = shown === null || isProblem;
  byId("forget-token").hidden = !userToken.current();
  if (isProblem) {
    renderProblem(shown);
  } else if (shown) {
    renderToday(shown.me);
    renderRewards(shown);
    renderMonth(shown, onMakeUp);
    renderHeatMap(shown.me.year);
  }
}

/** @param {RequestError} error */
function renderProblem(error) {
  const kind = PROBLEM_BY_CODE[error.code] ?? "refused";
  const [title = "", advice = ""] = words().problems[kind];
  setText("problem-title", title);
  setText("problem-advice", advice);
  setText("problem-detail", error.message && explainError(error));
  byId("token-form").hidden = !TOKEN_PROBLEMS.includes(kind);
  byId("retry").hidden = TOKEN_PROBLEMS.includes(kind);
}

/** @param {User} user */
function renderToday({ id, timeZone, today, signed, streak, wallet }) {
  setText("user", id);
  setText("zone", timeZone);
  setText("today", formatDay(today));
  setText("streak", streak.length.toLocaleString(language));
  setText("streak-unit", words().streakUnit(streak.length));
  setText("points", wallet.points.toLocaleString(language));
  setText("freezes", wallet.freezes.toLocaleString(language));
  setText("cards", wallet.makeUpCards.toLocaleString(language));
  setText("check-in", signed ? words().doneToday : words().checkIn);
  // Not `disabled`, which would drop the keyboard's focus.
  byId("check-in").ariaDisabled = String(signed);
}
