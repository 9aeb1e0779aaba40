// The top of each of a programme's boards.

import { element } from "../../shared/dom.js";
import { formatNumber } from "../../shared/language.js";
import { terms } from "../../shared/terms.js";
import { link, quiet, verbatim } from "../parts/layout.js";
import { words } from "./words.js";

/** @import { Session } from "../session.js" */
/** @typedef {"STREAK" | "MONTH_DAYS" | "MONTH_POINTS"} Board */
/** @typedef {{rank: number, score: number, name: string | null, userId: string}} Entry */

/**
 * @param {Session} session
 * @param {string} key
 * @param {Board[]} kinds
 */
export async function boards(session, key, kinds) {
  const drawn = await Promise.all(kinds.map((by) => board(session, key, by)));
  return element("div", { class: "boards" }, ...drawn);
}

/**
 * @param {Session} session
 * @param {string} key
 * @param {Board} by
 */
async function board(session, key, by) {
  /** @type {{programme: {leaderboard: {size: number, complete: boolean, entries: Entry[]}}}} */
  const { programme } = await session.ask(
    `query Board($key: String!, $by: Board!) {
      programme(key: $key) {
        leaderboard(by: $by, first: 5) { size complete entries { rank score name userId } }
      }
    }`,
    { key, by },
  );
  const { size, complete, entries } = programme.leaderboard;
  return element(
    "div",
    {},
    element("h4", {}, terms().boards[by]),
    element("ol", {}, ...entries.map((entry) => line(entry, key))),
    quiet(complete ? words().boardSize(size) : words().beingCounted),
  );
}

/**
 * @param {Entry} entry
 * @param {string} programme
 */
function line({ rank, score, name, userId }, programme) {
  return element(
    "li",
    {},
    element("span", { class: "quiet" }, formatNumber(rank)),
    link({ view: "user", id: userId, programme }, verbatim(name ?? userId)),
    element("b", {}, formatNumber(score)),
  );
}
