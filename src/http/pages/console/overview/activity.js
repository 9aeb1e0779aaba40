// How many users checked in to a programme, today and on each of the last 90 days.

import { formatDate, shiftDay } from "../../shared/dates.js";
import { element } from "../../shared/dom.js";
import { formatNumber } from "../../shared/language.js";
import { barChart } from "../parts/chart.js";
import { readersToday } from "../parts/days.js";
import { labelled, quiet } from "../parts/layout.js";
import { words } from "./words.js";

/** @import { Session } from "../session.js" */

const DAYS = 90;

/**
 * @param {Session} session
 * @param {string} key
 */
export async function activity(session, key) {
  const today = readersToday();
  /** @type {{programme: {signedCounts: {date: string, users: number | null}[]}}} */
  const { programme } = await session.ask(
    `query Activity($key: String!, $from: Date!, $to: Date!) {
      programme(key: $key) { signedCounts(from: $from, to: $to) { date users } }
    }`,
    { key, from: shiftDay(today, 1 - DAYS), to: today },
  );
  const counts = programme.signedCounts;
  const isCounted = counts.every(({ users }) => users !== null);
  const total = counts.reduce((sum, { users }) => sum + (users ?? 0), 0);
  const figures = labelled("figures", [
    [words().today(formatDate(today, { month: "short", day: "numeric" })), describe(counts.at(-1)?.users)],
    [words().yesterday, describe(counts.at(-2)?.users)],
    [words().lastDays(DAYS), describe(isCounted ? total : null)],
  ]);
  if (!isCounted) return element("div", { class: "stack" }, figures, quiet(words().beingCounted));
  if (total === 0) return element("div", { class: "stack" }, figures, quiet(words().noCheckIns));
  const bars = counts.map(({ date, users }) => ({
    date,
    value: users ?? 0,
    text: describe(users),
    standsOut: date === today,
  }));
  return element("div", { class: "activity" }, figures, barChart(words().checkIns, bars));
}

/** @param {number | null | undefined} count */
function describe(count) {
  return typeof count === "number" ? formatNumber(count) : "…";
}
