// One month of the user's calendar. Pressing a lost day offers to mend it.

import { formatDay, formatMonth, intoWeeks, shiftMonth, weekdayNames } from "../../shared/dates.js";
import { element } from "../../shared/dom.js";
import { terms } from "../../shared/terms.js";
import { MARKS } from "../../shared/tiles.js";
import { amendPlace } from "../address.js";
import { button, heading, row } from "../parts/layout.js";
import { firstWeekday } from "./api.js";
import { mayMend, mendDay } from "./day-actions.js";
import { words } from "./words.js";

/** @import { Session } from "../session.js" */
/** @import { Day, User } from "./api.js" */

/**
 * @param {Session} session
 * @param {User} user
 */
export function monthCard(session, user) {
  const { programme, signMonth } = user.standing;
  const { month, days } = signMonth;
  const first = firstWeekday(programme);
  const names = weekdayNames(first).map((name) => element("th", {}, name));
  const weeks = intoWeeks(days, first).map((week) =>
    element("tr", {}, ...week.map((day) => (day ? cell(session, user, day) : element("td", {})))),
  );
  /** @type {(id: string, arrow: string, label: string, by: number) => HTMLElement} */
  const turn = (id, arrow, label, by) =>
    button(id, arrow, () => amendPlace({ month: shiftMonth(month, by) }), { "aria-label": label });
  return element(
    "section",
    { class: "card" },
    heading(
      element("h3", { id: "month-name" }, formatMonth(month)),
      row(turn("previous-month", "‹", words().previousMonth, -1), turn("next-month", "›", words().nextMonth, 1)),
    ),
    element(
      "table",
      { class: "month", "aria-labelledby": "month-name" },
      element("thead", {}, element("tr", {}, ...names)),
      element("tbody", {}, ...weeks),
    ),
    legend(days.map((day) => lookOf(day, user))),
  );
}

/**
 * @param {Day} day
 * @param {User} user
 */
function lookOf({ date, status, excuse }, { standing }) {
  if (status === "FUTURE" && excuse) return "EXCUSED";
  if (status !== "MISSED") return status;
  const first = standing.ever.firstSignDate;
  // No day is owed before the first check-in, and a weekly programme asks for none in particular.
  return !first || date < first || standing.programme.daysAWeek ? "DAY_OFF" : status;
}

/**
 * @param {Session} session
 * @param {User} user
 * @param {Day} day
 */
function cell(session, user, day) {
  const look = lookOf(day, user);
  const facts = [formatDay(day.date), terms().looks[look]];
  if (day.excuse) facts.push(terms().excuses[day.excuse]);
  const description = facts.join(", ");
  const tile = element(
    "span",
    { class: `tile ${look}`, role: "img", "aria-label": description, title: description },
    String(day.day),
    element("span", { class: "mark" }, MARKS[look]),
  );
  const isMendable = ["MISSED", "REVOKED"].includes(day.status) && mayMend(session, user);
  const content = isMendable ? button(`day-${day.date}`, tile, () => mendDay(session, user, day.date)) : tile;
  const created = element("td", { "data-date": day.date, "data-status": day.status }, content);
  if (day.date === user.today) created.ariaCurrent = "date";
  return created;
}

/** @param {ReturnType<typeof lookOf>[]} looks */
function legend(looks) {
  const entries = [...new Set(looks)]
    .filter((look) => MARKS[look])
    .map((look) => {
      const sample = element("span", { class: `tile ${look}`, "aria-hidden": "true" }, MARKS[look]);
      return element("li", {}, sample, terms().looks[look]);
    });
  return element("ul", { class: "legend quiet" }, ...entries);
}
