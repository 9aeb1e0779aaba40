// Why the user's last streak ended. It says only what the calendar shows: the days may have been
// imported, or judged by settings that have changed since.

import { formatDay, formatDays, shiftDay } from "../../shared/dates.js";
import { element } from "../../shared/dom.js";
import { joinSentences } from "../../shared/language.js";
import { DAYS, firstWeekday, readUser } from "./api.js";
import { words } from "./last-break-words.js";

/** @import { Session } from "../session.js" */
/** @import { Day, User } from "./api.js" */
/** @typedef {{definition: {streak: {days_a_week?: number}}}} Version */

const DAYS_BEFORE = 31;

const AROUND_BREAK = {
  name: "LastBreak",
  parameters: "$programme: String!, $from: Date!, $isWeekly: Boolean!",
  fields: `standing(programme: $programme) {
    signRange(from: $from) { ${DAYS} }
    programme { versions(first: 50) @include(if: $isWeekly) { definition } }
  }`,
};

/**
 * @param {Session} session
 * @param {User} user
 */
export async function lastBreak(session, user) {
  const sentences = await explain(session, user);
  return element("div", {}, element("h4", {}, words().title), element("p", {}, joinSentences(sentences)));
}

/**
 * @param {Session} session
 * @param {User} user
 */
async function explain(session, user) {
  const { lastBreak: ended, programme, ever, bestStreak } = user.standing;
  if (!ended) return [ever.firstSignDate || bestStreak > 0 ? words().noBreak : words().neverCheckedIn];
  const isWeekly = programme.daysAWeek !== null;
  /** @type {{standing: {signRange: {days: Day[]}, programme: {versions?: Version[]}}}} */
  const { standing } = await readUser(session, user.id, AROUND_BREAK, {
    programme: programme.key,
    from: shiftDay(ended.date, -DAYS_BEFORE),
    isWeekly,
  });
  const upToBreak = standing.signRange.days.filter(({ date }) => date <= ended.date);
  if (isWeekly) return explainWeek(user, ended, upToBreak, standing.programme.versions ?? []);
  const later = standing.signRange.days.filter(({ date }) => date > ended.date);
  return [words().dailyEnded(ended.length, formatDay(ended.date)), ...explainDay(user, upToBreak), ...explainGap(later)];
}

/**
 * @param {User} user
 * @param {Day[]} days The last one broke the streak.
 */
function explainDay({ standing: { freezes, programme } }, days) {
  const status = days.at(-1)?.status;
  if (status === "REVOKED") return [words().revoked];
  if (status !== "MISSED") return [words().notKept];
  const sentences = [programme.goal > 1 ? words().missedGoal : words().missed];
  const sinceCheckIn = days.slice(days.findLastIndex(({ signed }) => signed) + 1);
  const frozen = sinceCheckIn.filter((day) => day.status === "FROZEN").length;
  if (frozen > 0) sentences.push(words().frozenBefore(frozen));
  if (freezes > 0) sentences.push(words().freezesNow);
  else sentences.push(programme.rewardPolicy.maxFreezes > 0 ? words().noFreezeLeft : words().noFreezes);
  return sentences;
}

/**
 * Mending the day that broke a streak is not enough if more were missed.
 * @param {Day[]} later
 */
function explainGap(later) {
  const back = later.find(({ signed }) => signed);
  if (!back) return [words().notBack];
  const missed = later.filter(({ date, status }) => date < back.date && ["MISSED", "REVOKED"].includes(status));
  return [missed.length > 0 ? words().backAfter(missed.length, formatDay(back.date)) : words().back(formatDay(back.date))];
}

/**
 * @param {User} user
 * @param {{date: string, length: number}} ended
 * @param {Day[]} days The last one ends the week that fell short.
 * @param {Version[]} versions
 */
function explainWeek({ standing: { programme } }, ended, days, versions) {
  const week = days.slice(days.findLastIndex(({ weekday }) => weekday === firstWeekday(programme)));
  const signed = week.filter((day) => day.signed).length;
  const revoked = week.filter(({ status }) => status === "REVOKED").length;
  const excused = week.filter(({ status }) => status === "EXCUSED").length;
  const hasKeptTarget =
    versions.length === programme.version &&
    versions.every(({ definition }) => definition.streak.days_a_week === programme.daysAWeek);

  const sentences = [words().weeklyEnded(ended.length, formatDays(week[0]?.date ?? ended.date, ended.date))];
  if (week.some(({ status }) => status === "PRUNED")) return [...sentences, words().notKept];
  sentences.push(hasKeptTarget ? words().shortOf(signed, programme.daysAWeek ?? 0) : words().short(signed));
  if (revoked > 0) sentences.push(words().revokedInWeek(revoked));
  if (excused > 0) sentences.push(words().excusedInWeek(excused));
  return sentences;
}
