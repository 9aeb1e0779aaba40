// The page's GraphQL operations. Each write is safe to send twice.

import { request } from "../shared/request.js";

/** @import { Calendar, CheckIn, MakeUp } from "./types.js" */

const AMOUNTS = "{ points freezes makeUpCards }";

export class Api {
  #token;

  /** @param {string | null} token */
  constructor(token) {
    this.#token = token;
  }

  /**
   * @param {string | null} month Null is the user's current month.
   * @returns {Promise<Calendar>}
   */
  calendar(month) {
    return request(
      this.#token,
      `query Calendar($month: YearMonth) {
        me { id timeZone hasTimeZone today nextDayStartsAt wallet ${AMOUNTS} }
        standing: me {
          signed
          streak { length }
          nextReward { streak points milestones { key freezes makeUpCards } }
          signMonth(month: $month) {
            month count longestStreak makeUpsLeft
            days { date day weekday status canMakeUp }
          }
          year: signRange(lastDays: 365) { count longestStreak days { date day weekday status } }
          ever: signRange { firstSignDate }
        }
        policy: rewardPolicy {
          ladder(first: 1000) resetsMonthly maxFreezes makeUpWindowDays makeUpPrice
        }
      }`,
      { month },
    );
  }

  /** @param {string} zone */
  setTimeZone(zone) {
    return request(
      this.#token,
      "mutation SetZone($zone: String!) { setTimeZone(timeZone: $zone) { __typename } }",
      { zone },
    );
  }

  /**
   * @param {{date: string, key: string}} variables
   * @returns {Promise<{checkIn: CheckIn}>}
   */
  checkIn(variables) {
    return request(
      this.#token,
      `mutation CheckIn($date: Date!, $key: String!) {
        checkIn(date: $date, idempotencyKey: $key) { status change ${AMOUNTS} milestones { key } }
      }`,
      variables,
    );
  }

  /**
   * @param {{date: string, key: string}} variables
   * @returns {Promise<{makeUp: MakeUp}>}
   */
  makeUp(variables) {
    return request(
      this.#token,
      `mutation MakeUp($date: Date!, $key: String!) {
        makeUp(date: $date, idempotencyKey: $key) {
          status pointsSpent cardsSpent change ${AMOUNTS} milestones { key }
        }
      }`,
      variables,
    );
  }
}
