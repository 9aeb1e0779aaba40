/* exported renderScreen */
// What fills the page: a loading note, a problem, or the calendar. Never a mix of them.

/** @typedef {Calendar | Problem | null} Shown Null while loading. */

/** @type {ProblemKind[]} */
const TOKEN_PROBLEMS = ["noToken", "badToken", "noUser"];

/**
 * @param {Shown} shown
 * @param {(date: string) => void} onMakeUp
 */
function renderScreen(shown, onMakeUp) {
  const isProblem = shown instanceof Problem;
  renderLabels();
  byId("loading").hidden = shown !== null;
  byId("problem").hidden = !isProblem;
  byId("calendar").hidden = shown === null || isProblem;
  byId("forget-token").hidden = !currentToken();
  if (isProblem) {
    renderProblem(shown);
  } else if (shown) {
    renderToday(shown.me);
    renderRewards(shown);
    renderMonth(shown, onMakeUp);
    renderHeatMap(shown.me.year);
  }
}

/** @param {Problem} problem */
function renderProblem({ kind, message }) {
  const [title = "", advice = ""] = words().problems[kind];
  setText("problem-title", title);
  setText("problem-advice", advice);
  setText("problem-detail", message);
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
