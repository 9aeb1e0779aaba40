// The page's GraphQL operations, and the shapes of their answers.

import { request, RequestError } from "../shared/request.js";
import { userToken } from "../shared/token.js";

/** @import { ENGLISH } from "./messages.js" */

/**
 * @typedef {keyof typeof ENGLISH.statuses} DayStatus
 * @typedef {keyof typeof ENGLISH.refusals} Refusal
 * @typedef {{date: string, day: number, weekday: number, status: DayStatus}} Day
 * @typedef {Day & {canMakeUp: boolean}} MonthDay
 * @typedef {{count: number, longestStreak: number}} Figures
 * @typedef {Figures & {month: string, makeUpsLeft: number, days: MonthDay[]}} Month
 * @typedef {{points: number, freezes: number, makeUpCards: number}} Wallet
 * @typedef {Wallet & {key: string}} Milestone
 * @typedef {{ladder: number[], makeUpWindowDays: number, makeUpPrice: number | null}} Policy
 * @typedef {{me: User, rewardPolicy: Policy}} Calendar
 */

/**
 * @typedef {object} User
 * @property {string} id
 * @property {string} timeZone
 * @property {string} today
 * @property {string} nextDayStartsAt
 * @property {boolean} signed
 * @property {{length: number}} streak
 * @property {Wallet} wallet
 * @property {{streak: number, points: number, milestones: Milestone[]}} nextReward
 * @property {Month} signMonth
 * @property {Figures & {days: Day[]}} year
 */

const MILESTONE_FIELDS = "milestones { key points freezes makeUpCards }";

/**
 * @param {string | null} month Null is the user's current month.
 * @returns {Promise<Calendar>}
 */
export function fetchCalendar(month) {
  return request(
    userToken.current(),
    `query Calendar($month: YearMonth) {
      me {
        id timeZone today nextDayStartsAt signed
        streak { length }
        wallet { points freezes makeUpCards }
        nextReward { streak points ${MILESTONE_FIELDS} }
        signMonth(month: $month) {
          month count longestStreak makeUpsLeft
          days { date day weekday status canMakeUp }
        }
        year: signRange(lastDays: 365) { count longestStreak days { date day weekday status } }
      }
      rewardPolicy { ladder(first: 1000) makeUpWindowDays makeUpPrice }
    }`,
    { month },
  );
}

/**
 * Gives the browser's zone to a user with no zone and no history. It asks afresh, since another
 * device may have written since the page loaded.
 * @returns {Promise<string | null>} The zone, if it was set.
 */
export async function adoptBrowserZoneIfNew() {
  /** @type {{me: {hasTimeZone: boolean, signRange: {count: number}}}} */
  const { me } = await request(userToken.current(), "query IsNew { me { hasTimeZone signRange { count } } }");
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (me.hasTimeZone || me.signRange.count > 0 || !zone) return null;
  try {
    await request(
      userToken.current(),
      "mutation SetZone($zone: String!) { setTimeZone(timeZone: $zone) { user { id } } }",
      { zone },
    );
    return zone;
  } catch (error) {
    // A zone that the server does not know must not cost the user their check-in.
    if (error instanceof RequestError && error.code === "BAD_USER_INPUT") return null;
    throw error;
  }
}

/** @typedef {{status: "CHECKED_IN" | Refusal, pointsAwarded: number, milestones: Milestone[]}} CheckIn */

/** @returns {Promise<{checkIn: CheckIn}>} */
export function sendCheckIn() {
  return request(userToken.current(), `mutation CheckIn { checkIn { status pointsAwarded ${MILESTONE_FIELDS} } }`);
}

/**
 * @typedef {object} MakeUp
 * @property {"MADE_UP" | Refusal} status
 * @property {number} pointsSpent
 * @property {number} cardsSpent
 * @property {Milestone[]} milestones
 */

/**
 * @param {string} date
 * @returns {Promise<{makeUp: MakeUp}>}
 */
export function sendMakeUp(date) {
  return request(
    userToken.current(),
    `mutation MakeUp($date: Date!) {
      makeUp(date: $date) { status pointsSpent cardsSpent ${MILESTONE_FIELDS} }
    }`,
    { date },
  );
}
