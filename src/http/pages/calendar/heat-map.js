// The past year, a column a week. A screen reader gets its summary; the month grid has the days.

import { formatDay, intoWeeks, monthName } from "../shared/dates.js";
import { byId, element, setText } from "../shared/dom.js";
import { words } from "./messages.js";

/** @import { Day, User } from "./api.js" */

/** @param {User["year"]} year */
export function renderHeatMap({ days, count, longestStreak }) {
  const map = byId("heat-map");
  const isFirstRender = !map.hasChildNodes();
  setText("year-summary", words().summary(count, longestStreak));
  map.replaceChildren(...intoWeeks(days).map(weekColumn));
  // Where the year does not fit, the latest weeks matter most.
  if (isFirstRender) map.scrollLeft = map.scrollWidth;
}

/** @param {(Day | null)[]} week */
function weekColumn(week) {
  const firstOfMonth = week.find((day) => day?.day === 1);
  return element(
    "div",
    { class: "week" },
    element("span", {}, firstOfMonth ? monthName(firstOfMonth.date) : ""),
    ...week.map((day) =>
      element(
        "i",
        day
          ? { class: day.status, title: `${formatDay(day.date)}, ${words().statuses[day.status]}` }
          : {},
      ),
    ),
  );
}
