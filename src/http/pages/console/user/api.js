// Reading a user, from a server of either kind.

/** @import { Session } from "../session.js" */
/** @import { Amounts } from "../../shared/terms.js" */

/**
 * @typedef {"SIGNED" | "MADE_UP" | "FROZEN" | "MISSED" | "OPEN" | "FUTURE" | "EXCUSED" | "REVOKED"
 *   | "CLOSED" | "PRUNED"} DayStatus
 *
 * @typedef {object} Day
 * @property {string} date
 * @property {number} day
 * @property {number} weekday
 * @property {boolean} signed
 * @property {DayStatus} status
 * @property {"REST_DAY" | "EVERYONE" | "PAUSE" | "TRAVEL" | null} excuse
 *
 * @typedef {object} Programme
 * @property {string} key
 * @property {string} name
 * @property {number} version
 * @property {boolean} archived
 * @property {number} goal
 * @property {number | null} daysAWeek
 * @property {string} weekStarts
 * @property {{maxFreezes: number}} rewardPolicy
 *
 * @typedef {object} Standing
 * @property {Programme} programme
 * @property {{length: number, endsAt: string | null}} streak
 * @property {number} bestStreak
 * @property {{date: string, length: number} | null} lastBreak
 * @property {number} freezes
 * @property {number} progress
 * @property {number} daysThisWeek
 * @property {{from: string, to: string}[]} pauses
 * @property {{month: string, count: number, days: Day[]}} signMonth
 * @property {{firstSignDate: string | null}} ever
 *
 * @typedef {object} User
 * @property {string} id
 * @property {string} timeZone
 * @property {string} today
 * @property {string | null} tier
 * @property {string | null} boardName
 * @property {boolean} blocked
 * @property {boolean} listed
 * @property {Amounts} wallet
 * @property {Standing} standing In the programme that is shown.
 */

export const AMOUNTS = "{ points freezes makeUpCards }";
export const DAYS = "days { date day weekday signed status excuse }";

const IS_SUBGRAPH = document.body.dataset.subgraph === "true";

/**
 * A subgraph has no `user` field, and gives the same users as entities.
 * @template Fields
 * @param {Session} session
 * @param {string} id
 * @param {{name: string, parameters: string, fields: string}} operation
 * @param {Record<string, unknown>} variables
 * @returns {Promise<Fields>}
 */
export async function readUser(session, id, { name, parameters, fields }, variables) {
  const [parameter, root, users] = IS_SUBGRAPH
    ? ["[_Any!]!", "_entities(representations: $users)", [{ __typename: "User", id }]]
    : ["[ID!]!", "users(ids: $users)", [id]];
  /** @type {{found: [Fields]}} */
  const { found } = await session.ask(
    `query ${name}($users: ${parameter}, ${parameters}) { found: ${root} { ... on User { ${fields} } } }`,
    { users, ...variables },
  );
  return found[0];
}

export const USER = {
  name: "User",
  parameters: "$programme: String!, $month: YearMonth",
  fields: `id timeZone today tier boardName blocked listed wallet ${AMOUNTS}
    standing(programme: $programme) {
      programme { key name version archived goal daysAWeek weekStarts rewardPolicy { maxFreezes } }
      streak { length endsAt }
      bestStreak lastBreak { date length } freezes progress daysThisWeek pauses { from to }
      signMonth(month: $month) { month count ${DAYS} }
      ever: signRange { firstSignDate }
    }`,
};

/**
 * The number of the weekday that starts a programme's weeks. Monday is 1.
 * @param {Programme} programme
 */
export function firstWeekday({ weekStarts }) {
  return ["MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN"].indexOf(weekStarts) + 1;
}
