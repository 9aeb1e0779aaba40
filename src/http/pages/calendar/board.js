// The programme's board: the first ten, and the user wherever they are.

import { byId, element, replaceChoices, setText } from "../shared/dom.js";
import { formatNumber } from "../shared/language.js";
import { terms } from "../shared/terms.js";
import { words } from "./messages.js";

/** @import { BoardEntry, Calendar, Leaderboard, User } from "./types.js" */
/** @import { Visit } from "./visit.js" */

/** @param {Calendar} calendar */
export function renderBoard({ me, programme, board }) {
  byId("board").hidden = !board;
  if (!board) return;
  const kinds = programme.boards.map((by) => element("button", { value: by }, terms().boards[by]));
  replaceChoices("board-kinds", kinds, board.by);
  const rows = board.entries.map((entry) => row(entry, entry.userId === me.id));
  if (board.own && !board.entries.some((entry) => entry.userId === me.id)) rows.push(row(board.own, true));
  byId("board-entries").replaceChildren(...rows);
  setText("board-note", describePlace(board, me));
  setText("listed", me.listed ? words().leaveBoards : words().joinBoards);
  byId("listed").hidden = me.blocked;
}

/**
 * @param {BoardEntry} entry
 * @param {boolean} isOwn
 */
function row({ rank, score, name, userId }, isOwn) {
  return element(
    "li",
    isOwn ? { class: "own" } : {},
    element("span", { class: "rank" }, formatNumber(rank)),
    element("bdi", {}, isOwn ? words().you : (name ?? userId ?? words().someone)),
    element("b", {}, formatNumber(score)),
  );
}

/**
 * @param {Leaderboard} board
 * @param {User} user
 */
function describePlace({ complete, own, size }, { listed }) {
  if (!complete) return words().boardIncomplete;
  if (!listed) return words().notListed;
  // The size can be a moment older than the user's own rank.
  return own ? words().place(own.rank, Math.max(size, own.rank)) : words().notOnBoard;
}

/** @param {Visit} visit */
export function switchListed(visit) {
  if (!visit.calendar) return;
  const listed = !visit.calendar.me.listed;
  visit.write("listed", async () => {
    await visit.api.setListed(listed);
    return [listed ? words().nowListed : words().notListed];
  });
}
