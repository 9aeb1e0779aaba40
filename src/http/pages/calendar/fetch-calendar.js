// Gathers everything that the page shows.

import { RequestError } from "../shared/request.js";
import { adoptBrowserZoneIfNew } from "./zone.js";

/** @import { Api } from "./api.js" */
/** @import { BoardKind, Calendar } from "./types.js" */

/**
 * What the user has chosen to look at.
 * @typedef {object} View
 * @property {string | null} programme Null is the default one or, while that is closed, an open one.
 * @property {string | null} month Null follows the user's current month, also over its end.
 * @property {BoardKind | null} board
 * @property {number} historyLength
 */

/**
 * @param {Api} api
 * @param {View} view
 * @param {AbortSignal} signal
 * @returns {Promise<Calendar>}
 */
export async function fetchCalendar(api, view, signal) {
  let overview = await fetchOverview(api, view);
  signal.throwIfAborted();
  if (await adoptBrowserZoneIfNew(api, overview)) overview = await fetchOverview(api, view);
  const { key, boards } = overview.programme;
  const by = boards.find((board) => board === view.board) ?? boards[0];
  const [board, ledger] = await Promise.all([
    by ? unlessRefused(api.board({ programme: key, by })) : null,
    // A server may keep no ledger.
    unlessRefused(api.ledger(view.historyLength)),
  ]);
  return { ...overview, board, ledger };
}

/**
 * @param {Api} api
 * @param {View} view
 */
async function fetchOverview(api, { programme, month }) {
  // The address may name a programme that does not exist.
  const chosen = programme && (await unlessRefused(api.overview({ programme, month })));
  if (chosen) return chosen;
  const usual = await api.overview({ programme: "default", month });
  const open = usual.me.standings.map((standing) => standing.programme.key);
  if (open[0] === undefined || open.includes("default")) return usual;
  return api.overview({ programme: open[0], month });
}

/**
 * For what the page can do without.
 * @template Answer
 * @param {Promise<Answer>} answer
 */
async function unlessRefused(answer) {
  try {
    return await answer;
  } catch (error) {
    if (error instanceof RequestError && !error.isOutage) return null;
    throw error;
  }
}
