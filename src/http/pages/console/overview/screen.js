// How each programme is doing, and whether events are getting out.

import { element } from "../../shared/dom.js";
import { card, link, programmeName, screenTitle, verbatim } from "../parts/layout.js";
import { orRefusal } from "../parts/refusal.js";
import { activity } from "./activity.js";
import { boards } from "./boards.js";
import { consumers } from "./consumers.js";
import { words } from "./words.js";

/** @import { Session } from "../session.js" */
/** @import { Board } from "./boards.js" */
/** @typedef {{key: string, name: string, archived: boolean, boards: Board[]}} Programme */

/** @param {Session} session */
export async function overviewScreen(session) {
  /** @type {{programmes: Programme[]}} */
  const { programmes } = await session.ask("query Overview { programmes { key name archived boards } }");
  const current = programmes.filter(({ archived }) => !archived);
  const cards = current.map((programme) => programmeCard(session, programme));
  if (session.isAdmin) cards.push(consumersCard(session));
  return [screenTitle(words().title), ...(await Promise.all(cards))];
}

/**
 * @param {Session} session
 * @param {Programme} programme
 */
async function programmeCard(session, programme) {
  const { key } = programme;
  const parts = [activity(session, key)];
  if (programme.boards.length > 0) parts.push(boards(session, key, programme.boards));
  const title = link({ view: "programmes", key }, verbatim(programmeName(programme)));
  return card(title, element("div", { class: "stack" }, ...(await Promise.all(parts.map(orRefusal)))));
}

/** @param {Session} session */
async function consumersCard(session) {
  return card(words().consumers, await orRefusal(consumers(session)));
}
