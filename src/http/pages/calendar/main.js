// The calendar page's state, and what each control does to it.

import { formatDay, shiftMonth } from "../shared/dates.js";
import { byId, setText } from "../shared/dom.js";
import { watchLanguage } from "../shared/language.js";
import { RequestError } from "../shared/request.js";
import { userToken } from "../shared/token.js";
import { adoptBrowserZoneIfNew, fetchCalendar, sendCheckIn, sendMakeUp } from "./api.js";
import { startCountdown, stopCountdown } from "./countdown.js";
import { confirmMakeUp, dismissMakeUp } from "./make-up-dialog.js";
import { words } from "./messages.js";
import { watchMonthKeys } from "./month-grid.js";
import { describeMilestone } from "./reward-strip.js";
import { renderScreen } from "./screens.js";

/** @import { Shown } from "./screens.js" */

/** A notice covers part of the page, so it leaves once there has been time to read it. */
const NOTICE_MS = 15_000;

/** @type {Shown} */
let shown = null;
/** @type {string | null} Null follows the user's current month. */
let wantedMonth = null;
let latestLoad = 0;
let isWriting = false;
let noticeTimer = 0;

function shownCalendar() {
  return shown instanceof RequestError ? null : shown;
}

/** @param {Shown} next */
function show(next) {
  shown = next;
  renderScreen(shown, makeUp);
  const calendar = shownCalendar();
  if (calendar) {
    startCountdown(calendar.me.nextDayStartsAt, load);
  } else {
    stopCountdown();
    dismissMakeUp();
    announce([]);
  }
  // The control that had the focus has just been hidden.
  if (next instanceof RequestError) byId("problem-title").focus();
}

/** @param {string[]} sentences */
function announce(sentences) {
  setText("notice", sentences.join(" "));
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => setText("notice", ""), NOTICE_MS);
}

/** @param {unknown} error */
function asProblem(error) {
  return error instanceof RequestError ? error : new RequestError("PAGE_FAULT", String(error));
}

async function load() {
  const thisLoad = ++latestLoad;
  const result = await fetchCalendar(wantedMonth).catch(asProblem);
  // A slow answer must not replace a later one.
  if (thisLoad === latestLoad) show(result);
}

function reload() {
  show(null);
  return load();
}

function startAfresh() {
  wantedMonth = null;
  return reload();
}

/** @param {number} by */
function turnMonth(by) {
  const from = wantedMonth ?? shownCalendar()?.me.signMonth.month;
  if (!from) return;
  wantedMonth = shiftMonth(from, by);
  load();
}

/** @param {() => Promise<string[]>} change Writes, and says how it went. */
async function write(change) {
  if (isWriting) return;
  isWriting = true;
  try {
    const sentences = await change();
    await load();
    if (shownCalendar()) announce(sentences);
  } catch (error) {
    show(asProblem(error));
  } finally {
    isWriting = false;
  }
}

function checkIn() {
  if (shownCalendar()?.me.signed) return;
  write(async () => {
    const zone = await adoptBrowserZoneIfNew();
    const { status, pointsAwarded, milestones } = (await sendCheckIn()).checkIn;
    wantedMonth = null;
    if (status === "ALREADY_CHECKED_IN") return [words().doneToday];
    if (status !== "CHECKED_IN") return [words().refusals[status]];
    return [
      words().checkedIn(words().points(pointsAwarded)),
      ...milestones.map(describeMilestone),
      ...(zone ? [words().zoneSet(zone)] : []),
    ];
  });
}

/** @param {string} date */
async function makeUp(date) {
  const calendar = shownCalendar();
  if (isWriting || !calendar || !(await confirmMakeUp(date, calendar))) return;
  write(async () => {
    const { status, cardsSpent, pointsSpent, milestones } = (await sendMakeUp(date)).makeUp;
    if (status !== "MADE_UP") return [words().refusals[status]];
    const price = cardsSpent ? words().cards(cardsSpent) : words().points(pointsSpent);
    return [words().madeUp(formatDay(date), price), ...milestones.map(describeMilestone)];
  });
}

/** @param {Event} event */
function usePastedToken(event) {
  event.preventDefault();
  const input = /** @type {HTMLInputElement} */ (byId("token"));
  userToken.keep(input.value);
  input.value = "";
  startAfresh();
}

byId("check-in").addEventListener("click", checkIn);
byId("previous-month").addEventListener("click", () => turnMonth(-1));
byId("next-month").addEventListener("click", () => turnMonth(1));
byId("this-month").addEventListener("click", () => {
  wantedMonth = null;
  load();
});
byId("retry").addEventListener("click", reload);
byId("token-form").addEventListener("submit", usePastedToken);
byId("forget-token").addEventListener("click", () => {
  userToken.forget();
  startAfresh();
});
watchLanguage(() => {
  announce([]);
  renderScreen(shown, makeUp);
});
watchMonthKeys(turnMonth);
userToken.watch(startAfresh);
startAfresh();
