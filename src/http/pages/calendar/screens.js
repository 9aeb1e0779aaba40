// What fills the page: a loading note, a problem, or the calendar. Never a mix of them.

import { dismissDialogs } from "../shared/dialog.js";
import { byId } from "../shared/dom.js";
import { renderLabels } from "../shared/language.js";
import { userToken } from "../shared/token.js";
import { renderBoard } from "./board.js";
import { renderCheckIn } from "./check-in.js";
import { startCountdown, stopCountdown } from "./countdown.js";
import { renderHeatMap } from "./heat-map.js";
import { renderHistory } from "./history.js";
import { words } from "./messages.js";
import { renderMonth } from "./month-grid.js";
import { renderPauses } from "./pauses.js";
import { renderProblem } from "./problem.js";
import { renderProgrammes } from "./programme.js";
import { renderRewards } from "./reward-strip.js";
import { renderToday } from "./today-card.js";
import { renderZoneOffer } from "./zone.js";

/** @import { Calendar } from "./types.js" */
/** @import { Visit } from "./visit.js" */

/** @param {Visit} visit */
export function renderScreen(visit) {
  const { calendar, problem } = visit;
  const focused = document.activeElement;
  const isNewProblem = problem !== null && byId("problem").hidden;
  renderLabels(words().labels);
  byId("loading").hidden = calendar !== null || problem !== null;
  byId("problem").hidden = !problem;
  byId("calendar").hidden = !calendar;
  byId("forget-token").hidden = !userToken.current();
  if (calendar) {
    renderCalendar(calendar, visit);
  } else {
    stopCountdown();
    dismissDialogs();
  }
  if (problem) renderProblem(problem);
  if (isNewProblem) focusScreen(visit);
  else if (focused !== document.body && isFocusLost()) focusNear(focused, visit);
}

/**
 * @param {Calendar} calendar
 * @param {Visit} visit
 */
function renderCalendar(calendar, visit) {
  byId("calendar").ariaBusy = String(visit.writing !== null);
  renderZoneOffer(calendar.me);
  renderProgrammes(calendar);
  renderToday(calendar);
  renderCheckIn(calendar, visit.writing);
  renderRewards(calendar);
  renderPauses(calendar);
  renderMonth(calendar);
  renderHeatMap(calendar);
  renderBoard(calendar);
  renderHistory(calendar);
  startCountdown(calendar.me.nextDayStartsAt, () => visit.load());
}

/** Whether the control that had the focus has been removed or hidden. */
function isFocusLost() {
  const focused = document.activeElement;
  return focused === document.body || Boolean(focused?.closest("[hidden]"));
}

/**
 * @param {Element | null} lost
 * @param {Visit} visit
 */
function focusNear(lost, visit) {
  const heading = lost?.closest("section")?.querySelector("h2");
  heading?.focus();
  if (isFocusLost()) focusScreen(visit);
}

/** @param {Visit} visit */
export function focusScreen({ calendar, problem }) {
  if (calendar) byId("streak-title").focus();
  else byId(problem ? "problem-title" : "loading").focus();
}
