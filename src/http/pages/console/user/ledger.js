// All that has happened to the user, newest first, with who did it and why.

import { formatDays, formatInstant, formatShortDay } from "../../shared/dates.js";
import { element } from "../../shared/dom.js";
import { explainError } from "../../shared/errors.js";
import { announce } from "../../shared/notice.js";
import { RequestError } from "../../shared/request.js";
import { describeChange } from "../../shared/terms.js";
import { button, programmeName, quiet, row, verbatim } from "../parts/layout.js";
import { words as common } from "../words.js";
import { AMOUNTS, readUser } from "./api.js";
import { words } from "./words.js";

/** @import { Amounts } from "../../shared/terms.js" */
/** @import { Content } from "../parts/layout.js" */
/** @import { Session } from "../session.js" */
/** @import { User } from "./api.js" */
/** @import { Named } from "./screen.js" */

/**
 * @typedef {{id: string | null, kind: string, at: string, change: Amounts, points: number,
 *   milestoneKeys: string[]} & Record<"programme" | "date" | "setting" | "value" | "actor" | "reason",
 *   string | null>} Entry
 * @typedef {{nodes: Entry[], cursor: string | null, hasMore: boolean}} Page
 */

const LEDGER = {
  name: "Ledger",
  parameters: "$after: String",
  fields: `ledger(first: 20, after: $after) {
    cursor hasMore
    nodes { id kind at programme date change ${AMOUNTS} points milestoneKeys setting value actor reason }
  }`,
};

/**
 * @param {Session} session
 * @param {User} user
 * @param {Named[]} programmes
 */
export async function ledger(session, user, programmes) {
  const list = element("ol", { id: "ledger", class: "entries" });
  const more = button("older-entries", common().showOlder, showOlder);
  /** @type {string | null} */
  let cursor = null;

  async function addPage() {
    const after = cursor;
    /** @type {{ledger: Page}} */
    const { ledger: page } = await readUser(session, user.id, LEDGER, { after });
    // A second press has brought this page already.
    if (cursor !== after) return [];
    cursor = page.cursor;
    const lines = page.nodes.map((entry) => line(entry, programmes));
    list.append(...lines);
    more.hidden = !page.hasMore;
    return lines;
  }

  async function showOlder() {
    try {
      (await addPage())[0]?.focus();
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      announce([explainError(error)]);
    }
  }

  try {
    await addPage();
  } catch (error) {
    // The first page takes nothing else that could be bad.
    if (error instanceof RequestError && error.code === "BAD_USER_INPUT") return quiet(words().noLedger);
    throw error;
  }
  if (list.childElementCount === 0) return quiet(words().emptyLedger);
  return element("div", { class: "stack" }, quiet(words().ledgerTimes), list, row(more));
}

/**
 * @param {Entry} entry
 * @param {Named[]} programmes
 */
function line(entry, programmes) {
  const { id, at, change, points, milestoneKeys, actor, reason } = entry;
  const what = element("div", {}, element("p", {}, ...describe(entry)));
  /** @type {Content[]} */
  const details = milestoneKeys.map((key) => verbatim(`★ ${key}`));
  const programme = programmes.find(({ key }) => key === entry.programme);
  if (programme && programmes.length > 1) details.unshift(verbatim(programmeName(programme)));
  if (actor) details.push(element("span", {}, words().by, verbatim(actor)));
  if (details.length > 0) what.append(element("p", { class: "quiet details" }, ...details));
  if (reason) what.append(element("p", { class: "reason" }, verbatim(reason)));
  const amounts = describeChange(change).map((amount) => element("b", {}, amount));
  return element(
    "li",
    { tabindex: "-1" },
    quiet(id === null ? words().notStoredYet : formatInstant(at)),
    what,
    element("div", { class: "amounts" }, ...amounts, quiet(words().balance(points))),
  );
}

/**
 * @param {Entry} entry
 * @returns {Content[]}
 */
function describe({ kind, date, setting, value }) {
  if (setting === null) {
    const name = words().entries[kind] ?? kind;
    return [date ? `${name} · ${formatShortDay(date)}` : name];
  }
  // A switch has words for "true" and "false", and others for having a value and having none.
  const fixed = words().settings[`${setting}=${value ?? ""}`];
  if (fixed) return [fixed];
  const [from = "", to = ""] = value?.split("/") ?? [];
  return [words().settings[setting] ?? setting, setting === "pause" ? formatDays(from, to) : verbatim(value ?? "")];
}
