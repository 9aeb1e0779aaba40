// How a day is drawn, in the month and in the year. A look is also its class in the style sheet.

import { formatDay } from "../shared/dates.js";
import { element } from "../shared/dom.js";
import { terms } from "../shared/terms.js";
import { MARKS } from "../shared/tiles.js";
import { priceOfMakeUp } from "./make-up-terms.js";

/** @import { Calendar, Day } from "./types.js" */
/** @typedef {keyof typeof MARKS} Look */

/**
 * @param {Day} day
 * @param {Calendar} calendar
 * @returns {Look}
 */
export function lookOf({ date, status, excuse, canMakeUp }, calendar) {
  if (status === "FUTURE" && excuse) return "EXCUSED";
  if (status !== "MISSED" && status !== "EXCUSED") return status;
  if (canMakeUp && priceOfMakeUp(calendar)) return "MENDABLE";
  const first = calendar.standing.ever.firstSignDate;
  if (!first || date < first) return "BEFORE_FIRST";
  // A weekly programme asks for no day in particular.
  return status === "MISSED" && calendar.programme.daysAWeek ? "DAY_OFF" : status;
}

/**
 * @param {Day} day
 * @param {Look} look
 */
export function describeDay({ date, excuse }, look) {
  const facts = [formatDay(date), terms().looks[look]];
  if (excuse && look !== "BEFORE_FIRST") facts.push(terms().excuses[excuse]);
  return facts.join(", ");
}

/**
 * An entry for each look that the days have, but for the blank ones.
 * @param {Day[]} days
 * @param {Calendar} calendar
 * @param {(look: Look) => HTMLElement} drawSample
 */
export function legendEntries(days, calendar, drawSample) {
  const shown = new Set(days.map((day) => lookOf(day, calendar)));
  return /** @type {Look[]} */ (Object.keys(MARKS))
    .filter((look) => shown.has(look) && MARKS[look])
    .map((look) => element("li", {}, drawSample(look), terms().looks[look]));
}
