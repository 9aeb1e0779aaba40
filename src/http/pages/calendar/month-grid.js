// The month as an ARIA grid: one tab stop, with the arrow keys moving inside it.

import { formatDay, formatMonth, intoWeeks, weekdayNames } from "../shared/dates.js";
import { byId, element, setText } from "../shared/dom.js";
import { words } from "./messages.js";

/** @import { Calendar, DayStatus, MonthDay } from "./api.js" */

/** Each status has a shape as well as a colour. U+FE0E keeps the snowflake from being an emoji. */
const STATUS_MARKS = {
  SIGNED: "✓",
  MADE_UP: "↺",
  FROZEN: "❄\uFE0E",
  MISSED: "×",
  OPEN: "○",
  FUTURE: "",
};
const MAKE_UP_MARK = "+";

/**
 * @param {Calendar} calendar
 * @param {(date: string) => void} onMakeUp
 */
export function renderMonth({ me: { signMonth, today }, rewardPolicy }, onMakeUp) {
  const focusedDay = dayElements().findIndex((day) => day === document.activeElement) + 1;
  setText("month-name", formatMonth(signMonth.month));
  setText("month-summary", words().summary(signMonth.count, signMonth.longestStreak));
  setText(
    "make-ups-left",
    signMonth.days.some((day) => day.status === "MISSED")
      ? words().makeUpsLeft(signMonth.makeUpsLeft, rewardPolicy.makeUpWindowDays)
      : "",
  );
  byId("weekdays").replaceChildren(
    ...weekdayNames().map((weekday) => element("th", { scope: "col" }, weekday)),
  );
  byId("days").replaceChildren(
    ...intoWeeks(signMonth.days).map((week) =>
      element("tr", {}, ...week.map((day) => dayCell(day, today, onMakeUp))),
    ),
  );
  renderLegend();

  const tabStop = focusedDay || (signMonth.days.find((day) => day.date === today)?.day ?? 1);
  const target = moveTabStop(tabStop - 1);
  if (focusedDay) target?.focus();
}

/**
 * @param {MonthDay | null} day
 * @param {string} today
 * @param {(date: string) => void} onMakeUp
 */
function dayCell(day, today, onMakeUp) {
  if (!day) return element("td", {});
  const { date, status, canMakeUp } = day;
  const facts = [formatDay(date), words().statuses[status]];
  if (canMakeUp) facts.push(words().canMakeUp);
  const face = element(
    "span",
    { class: `tile ${canMakeUp ? "mendable" : status}`, "aria-hidden": "true" },
    String(day.day),
    element("span", { class: "mark" }, canMakeUp ? MAKE_UP_MARK : STATUS_MARKS[status]),
  );
  const focusable = element(
    canMakeUp ? "button" : "td",
    { "data-date": date, "data-status": status, tabindex: "-1" },
    face,
    element("span", { class: "spoken" }, facts.join(", ")),
  );
  if (date === today) focusable.setAttribute("aria-current", "date");
  if (!canMakeUp) return focusable;
  focusable.addEventListener("click", () => onMakeUp(date));
  return element("td", {}, focusable);
}

function renderLegend() {
  /** @type {(kind: string, mark: string, text: string) => HTMLElement} */
  const entry = (kind, mark, text) =>
    element("li", {}, element("span", { class: `tile ${kind}`, "aria-hidden": "true" }, mark), text);
  /** @type {DayStatus[]} */
  const marked = ["SIGNED", "MADE_UP", "FROZEN", "MISSED", "OPEN"];
  byId("legend").replaceChildren(
    ...marked.map((status) => entry(status, STATUS_MARKS[status], words().statuses[status])),
    entry("mendable", MAKE_UP_MARK, words().canMakeUp),
  );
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

/** @param {(by: number) => void} onTurnMonth */
export function watchMonthKeys(onTurnMonth) {
  /** @type {Record<string, number>} */
  const daySteps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7, Home: -31, End: 31 };
  /** @type {Record<string, number>} */
  const monthSteps = { PageUp: -1, PageDown: 1 };
  byId("days").addEventListener("keydown", (event) => {
    const [days, months] = [daySteps[event.key], monthSteps[event.key]];
    if (event.altKey || event.ctrlKey || event.metaKey || !(days || months)) return;
    event.preventDefault();
    if (days) moveTabStop(dayElements().findIndex((day) => day === event.target) + days)?.focus();
    if (months) onTurnMonth(months);
  });
}
