// What the wallet really gained and lost, newest first, in every programme.

import { formatInstant, formatShortDay } from "../shared/dates.js";
import { byId, element } from "../shared/dom.js";
import { describeChange, terms } from "../shared/terms.js";
import { words } from "./messages.js";
import { nameOf } from "./programme.js";

/** @import { Calendar, LedgerEntry, User } from "./types.js" */

export const FIRST_ENTRIES = 8;
const MORE_ENTRIES = 25;
/** The most that the API gives at once. */
const MOST_ENTRIES = 1000;

/** @param {number} length */
export function longerHistory(length) {
  return Math.min(length + MORE_ENTRIES, MOST_ENTRIES);
}

/** @param {Calendar} calendar */
export function renderHistory({ me, ledger }) {
  byId("history").hidden = !ledger;
  const entries = ledger?.nodes ?? [];
  byId("history-entries").replaceChildren(...entries.map((entry) => row(entry, me)));
  byId("no-history").hidden = entries.length > 0;
  byId("more-history").hidden = !ledger?.hasMore || entries.length >= MOST_ENTRIES;
}

/**
 * @param {LedgerEntry} entry
 * @param {User} user
 */
function row({ kind, at, date, programme, change, points, milestoneKeys }, user) {
  const details = [date ? formatShortDay(date) : formatInstant(at)];
  if (programme && programme !== "default") {
    const open = user.standings.find((standing) => standing.programme.key === programme);
    details.push(open ? nameOf(open.programme) : programme);
  }
  details.push(...milestoneKeys.map((key) => `★\u00A0${key}`));
  return element(
    "li",
    {},
    element("span", {}, words().entries[kind]),
    element("b", {}, describeChange(change).join("\n") || terms().points(0)),
    element("span", { class: "quiet" }, details.join(" · ")),
    element("span", { class: "quiet" }, words().balance(points)),
  );
}
