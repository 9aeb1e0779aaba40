// The user, their streak, how far they have come today and this week, and their wallet.

import { formatDay } from "../shared/dates.js";
import { byId, element, setText } from "../shared/dom.js";
import { formatNumber } from "../shared/language.js";
import { terms } from "../shared/terms.js";
import { words } from "./messages.js";
import { isOpenOn } from "./programme.js";

/** @import { Calendar } from "./types.js" */

/** @param {Calendar} calendar */
export function renderToday(calendar) {
  const { me, standing, programme, policy } = calendar;
  const { length, unit } = standing.streak;
  setText("user", me.id);
  setText("zone", me.timeZone);
  setText("today", formatDay(me.today));
  setText("streak", formatNumber(length));
  setText("streak-unit", words().streakUnit(length, unit));
  setText("best-streak", `${formatNumber(standing.bestStreak)} ${words().streakUnit(standing.bestStreak, unit)}`);
  byId("progress").replaceChildren(...progressBars(calendar));
  const isWaiting = standing.year.days.at(-1)?.status === "OPEN";
  const excuse = isWaiting && standing.year.days.at(-1)?.excuse;
  setText("excused-today", excuse ? words().excusedToday(terms().excuses[excuse]) : "");

  setText("points", formatNumber(me.wallet.points));
  setText("freezes", formatNumber(standing.freezes));
  setText("cards", formatNumber(me.wallet.makeUpCards));
  byId("freezes-held").hidden = policy.maxFreezes === 0 || programme.daysAWeek !== null;
}

/** @param {Calendar} calendar */
function progressBars({ me, standing: { progress, daysThisWeek }, programme }) {
  const { goal, daysAWeek } = programme;
  if (!isOpenOn(programme, me.today)) return [];
  const bars = [];
  if (goal > 1) bars.push(progressBar(words().goalProgress(progress, goal), progress, goal));
  if (daysAWeek) bars.push(progressBar(words().weekProgress(daysThisWeek, daysAWeek), daysThisWeek, daysAWeek));
  return bars;
}

/** @type {(text: string, value: number, max: number) => HTMLElement} */
function progressBar(text, value, max) {
  return element("label", {}, text, element("progress", { value: String(value), max: String(max) }));
}
