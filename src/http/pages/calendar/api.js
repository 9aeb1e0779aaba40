// The page's GraphQL operations. Each write is safe to send twice.

import { request } from "../shared/request.js";

/** @import { BoardKind, CheckIn, Leaderboard, Ledger, MakeUp, Overview, Paused } from "./types.js" */

const AMOUNTS = "{ points freezes makeUpCards }";

const CALENDAR = `query Calendar($programme: String!, $month: YearMonth) {
  me {
    id timeZone hasTimeZone today nextDayStartsAt blocked listed
    wallet { points makeUpCards }
    standings { signed bestStreak daysThisWeek programme { key name } }
    standing(programme: $programme) {
      signed bestStreak freezes progress daysThisWeek
      streak { length unit }
      pauses { from to }
      nextReward { streak rung points boosts milestones { key freezes makeUpCards } }
      signMonth(month: $month) {
        month count longestStreak makeUpsLeft
        days { date day weekday status excuse canMakeUp }
      }
      year: signRange(lastDays: 365) { count longestStreak days { date day weekday status excuse } }
      ever: signRange { firstSignDate }
      programme {
        key name from to archived goal daysAWeek weekStarts userMay boards
        excuses { from to reason }
        rewardPolicy {
          ladder(first: 1000) repeatsAfter resetsMonthly maxFreezes makeUpWindowDays makeUpPrice
        }
      }
    }
  }
}`;

const BOARD = `query Board($programme: String!, $by: Board!) {
  me {
    standing(programme: $programme) {
      own: rank(by: $by) { rank score name userId }
      programme { leaderboard(by: $by, first: 10) { size complete entries { rank score name userId } } }
    }
  }
}`;

const LEDGER = `query Ledger($first: Int!) {
  me {
    ledger(
      first: $first
      kinds: [CHECKED_IN, MADE_UP, FREEZE_USED, FREEZE_RETURNED, WALLET_ADJUSTED, CHECK_IN_REVOKED]
    ) { hasMore nodes { kind at date programme change ${AMOUNTS} points milestoneKeys } }
  }
}`;

const CHECK_IN = `mutation CheckIn($programme: String!, $date: Date!, $key: String!) {
  checkIn(programme: $programme, date: $date, idempotencyKey: $key) {
    status change ${AMOUNTS} milestones { key }
  }
}`;

const MAKE_UP = `mutation MakeUp($programme: String!, $date: Date!, $maxPoints: Int!, $key: String!) {
  makeUp(programme: $programme, date: $date, maxPoints: $maxPoints, idempotencyKey: $key) {
    status pointsSpent cardsSpent change ${AMOUNTS} milestones { key }
  }
}`;

const PAUSE = `mutation Pause($programme: String!, $from: Date!, $to: Date!) {
  pause(programme: $programme, from: $from, to: $to) { status }
}`;

const RESUME = "mutation Resume($programme: String!) { resume(programme: $programme) { status } }";
const SET_ZONE = "mutation SetZone($zone: String!) { setTimeZone(timeZone: $zone) { __typename } }";
const SET_LISTED = "mutation SetListed($listed: Boolean!) { updateUser(listed: $listed) { __typename } }";

export class Api {
  #token;

  /** @param {string | null} token */
  constructor(token) {
    this.#token = token;
  }

  /**
   * @param {{programme: string, month: string | null}} variables Null is the user's current month.
   * @returns {Promise<Overview>}
   */
  async overview(variables) {
    const { me } = await request(this.#token, CALENDAR, variables);
    const { programme } = me.standing;
    return { me, standing: me.standing, programme, policy: programme.rewardPolicy };
  }

  /**
   * @param {{programme: string, by: BoardKind}} variables
   * @returns {Promise<Leaderboard>}
   */
  async board(variables) {
    const { own, programme } = (await request(this.#token, BOARD, variables)).me.standing;
    return { by: variables.by, own, ...programme.leaderboard };
  }

  /**
   * @param {number} first
   * @returns {Promise<Ledger>}
   */
  async ledger(first) {
    return (await request(this.#token, LEDGER, { first })).me.ledger;
  }

  /**
   * @param {{programme: string, date: string, key: string}} variables
   * @returns {Promise<CheckIn>}
   */
  async checkIn(variables) {
    return (await request(this.#token, CHECK_IN, variables)).checkIn;
  }

  /**
   * @param {{programme: string, date: string, maxPoints: number, key: string}} variables
   * @returns {Promise<MakeUp>}
   */
  async makeUp(variables) {
    return (await request(this.#token, MAKE_UP, variables)).makeUp;
  }

  /**
   * @param {{programme: string, from: string, to: string}} variables
   * @returns {Promise<Paused>}
   */
  async pause(variables) {
    return (await request(this.#token, PAUSE, variables)).pause;
  }

  /** @param {string} programme */
  async resume(programme) {
    await request(this.#token, RESUME, { programme });
  }

  /** @param {string} zone */
  async setTimeZone(zone) {
    await request(this.#token, SET_ZONE, { zone });
  }

  /** @param {boolean} listed */
  async setListed(listed) {
    await request(this.#token, SET_LISTED, { listed });
  }
}
