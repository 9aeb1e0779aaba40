// The past year, a column a week. A screen reader gets its summary; the month grid has the days.

import { intoWeeks, monthName } from "../shared/dates.js";
import { byId, element, setText } from "../shared/dom.js";
import { describeDay, legendEntries, lookOf } from "./looks.js";
import { words } from "./messages.js";
import { firstWeekday } from "./programme.js";

/** @import { Calendar, Day } from "./types.js" */

/** @param {Calendar} calendar */
export function renderHeatMap(calendar) {
  const { days, count, longestStreak } = calendar.standing.year;
  const map = byId("heat-map");
  const isFirstRender = !map.hasChildNodes();
  setText("year-summary", words().summary(count, longestStreak));
  const weeks = intoWeeks(days, firstWeekday(calendar.programme));
  map.replaceChildren(...weeks.map((week) => weekColumn(week, calendar)));
  byId("year-legend").replaceChildren(
    ...legendEntries(days, calendar, (look) => element("i", { class: `square ${look}` })),
  );
  // Where the year does not fit, the latest weeks matter most.
  if (isFirstRender) map.scrollLeft = map.scrollWidth;
}

/**
 * @param {(Day | null)[]} week
 * @param {Calendar} calendar
 */
function weekColumn(week, calendar) {
  const firstOfMonth = week.find((day) => day?.day === 1);
  const squares = week.map((day) => {
    if (!day) return element("i", { class: "square" });
    const look = lookOf(day, calendar);
    return element("i", { class: `square ${look}`, title: describeDay(day, look) });
  });
  const label = element("span", {}, firstOfMonth ? monthName(firstOfMonth.date) : "");
  return element("div", { class: "week" }, label, ...squares);
}
