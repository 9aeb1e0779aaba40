// The month as an ARIA grid: one tab stop, with the arrow keys moving inside it.

import { formatDays, formatMonth, intoWeeks, weekdayNames } from "../shared/dates.js";
import { byId, element, setText } from "../shared/dom.js";
import { MARKS } from "../shared/tiles.js";
import { describeDay, legendEntries, lookOf } from "./looks.js";
import { describeMakeUps } from "./make-up-terms.js";
import { words } from "./messages.js";
import { firstWeekday } from "./programme.js";
import { FIRST_MONTH } from "./visit.js";

/** @import { Calendar, Day } from "./types.js" */

/** @param {Calendar} calendar */
export function renderMonth(calendar) {
  const { month, days, count, longestStreak } = calendar.standing.signMonth;
  const first = firstWeekday(calendar.programme);
  const focused = dayElements().findIndex((day) => day === document.activeElement);
  setText("month-name", formatMonth(month));
  setText("month-summary", words().summary(count, longestStreak));
  setText("make-ups-left", describeMakeUps(calendar));
  byId("previous-month").ariaDisabled = String(month === FIRST_MONTH);
  byId("weekdays").replaceChildren(
    ...weekdayNames(first).map((weekday) => element("th", { scope: "col" }, weekday)),
  );
  byId("days").replaceChildren(
    ...intoWeeks(days, first).map((week) => element("tr", {}, ...week.map((day) => dayCell(day, calendar)))),
  );
  byId("month-legend").replaceChildren(
    ...legendEntries(days, calendar, (look) =>
      element("span", { class: `tile ${look}`, "aria-hidden": "true" }, MARKS[look]),
    ),
  );
  const excuses = calendar.programme.excuses.filter(
    ({ from, to }) => from.slice(0, 7) <= month && month <= to.slice(0, 7),
  );
  byId("excuses").replaceChildren(
    ...excuses.map(({ from, to, reason }) => element("li", {}, words().excusedForAll(formatDays(from, to), reason))),
  );
  if (focused >= 0) moveTabStop(focused)?.focus();
  else moveTabStop(days.findIndex((day) => day.date === calendar.me.today));
}

/**
 * @param {Day | null} day
 * @param {Calendar} calendar
 */
function dayCell(day, calendar) {
  if (!day) return element("td", {});
  const look = lookOf(day, calendar);
  const face = element(
    "span",
    { class: `tile ${look}`, title: describeDay(day, look), "aria-hidden": "true" },
    String(day.day),
    element("span", { class: "mark" }, MARKS[look]),
  );
  const focusable = element(
    look === "MENDABLE" ? "button" : "td",
    { "data-date": day.date, "data-status": day.status, tabindex: "-1" },
    face,
    element("span", { class: "spoken" }, describeDay(day, look)),
  );
  if (day.date === calendar.me.today) focusable.setAttribute("aria-current", "date");
  return look === "MENDABLE" ? element("td", {}, focusable) : focusable;
}

function dayElements() {
  return /** @type {HTMLElement[]} */ ([...byId("days").querySelectorAll("[data-date]")]);
}

/** @param {number} index Clamped to the month. */
function moveTabStop(index) {
  const days = dayElements();
  const target = days[Math.max(0, Math.min(index, days.length - 1))];
  for (const day of days) day.tabIndex = day === target ? 0 : -1;
  return target;
}

/** @param {string} date */
export function focusDay(date) {
  moveTabStop(dayElements().findIndex((day) => day.dataset.date === date))?.focus();
}

/**
 * @param {(by: number) => void} onTurnMonth
 * @param {(date: string) => void} onMakeUp
 */
export function watchMonth(onTurnMonth, onMakeUp) {
  /** @type {Record<string, number>} */
  const daySteps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7, Home: -31, End: 31 };
  /** @type {Record<string, number>} */
  const monthSteps = { PageUp: -1, PageDown: 1 };
  byId("days").addEventListener("keydown", (event) => {
    const days = daySteps[event.key];
    const months = monthSteps[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey || !(days || months)) return;
    event.preventDefault();
    if (days) moveTabStop(dayElements().findIndex((day) => day === event.target) + days)?.focus();
    if (months) onTurnMonth(months);
  });
  byId("days").addEventListener("click", ({ target }) => {
    const date = /** @type {Element} */ (target).closest("button")?.dataset.date;
    if (date) onMakeUp(date);
  });
}
