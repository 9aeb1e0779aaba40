// Every programme, with the days on which everyone is excused.

import { formatShortDay } from "../../shared/dates.js";
import { element } from "../../shared/dom.js";
import { goTo } from "../address.js";
import { readersToday } from "../parts/days.js";
import { badge, button, heading, link, programmeName, quiet, row, screenTitle, verbatim } from "../parts/layout.js";
import { Draft } from "./draft.js";
import { excuseEveryone, excuseList } from "./excuses.js";
import { words as settingWords } from "./setting-words.js";
import { words } from "./words.js";

/** @import { Session } from "../session.js" */

/**
 * @typedef {object} Programme
 * @property {string} key
 * @property {string} name
 * @property {string | null} from
 * @property {string | null} to
 * @property {boolean} archived
 * @property {number | null} daysAWeek
 * @property {{from: string, to: string, reason: string}[]} excuses
 */

/** @param {Session} session */
export async function programmesScreen(session) {
  /** @type {{programmes: Programme[]}} */
  const { programmes } = await session.ask(
    "query Programmes { programmes { key name from to archived daysAWeek excuses { from to reason } } }",
  );
  const current = programmes.filter(({ archived }) => !archived);
  const archived = programmes.filter((programme) => programme.archived);
  const actions = row();
  if (session.isAdmin) {
    actions.append(
      button("excuse", words().excuseButton, () => excuseEveryone(session, current)),
      button("create", words().newProgramme, () => goTo({ view: "programmes", key: "" }), { class: "primary" }),
    );
  }
  const cards = [...current, ...archived].map((programme) => programmeCard(session, programme));
  return [heading(screenTitle(words().title), actions), ...cards];
}

/**
 * @param {Session} session
 * @param {Programme} programme
 */
function programmeCard(session, programme) {
  const { key, from, to, daysAWeek } = programme;
  const title = element("h3", {}, link({ view: "programmes", key }, verbatim(programmeName(programme))));
  const stage = stageOf(programme);
  const badges = row(badge(words().stages[stage], stage === "open" ? "good" : ""));
  if (session.isAdmin && Draft.isKept(key)) badges.prepend(badge(words().unsaved));
  const facts = [key, daysAWeek ? settingWords().daysAWeek(daysAWeek) : settingWords().everyDay];
  if (from) facts.push(words().opens(formatShortDay(from)));
  if (to) facts.push(words().closes(formatShortDay(to)));
  const parts = [heading(title, badges), quiet(facts.join(" · ")), ...excuseList(session, programme)];
  return element("section", { class: "card" }, ...parts);
}

/** @param {Programme} programme */
function stageOf({ from, to, archived }) {
  if (archived) return "archived";
  if (from && from > readersToday()) return "coming";
  return to && to < readersToday() ? "over" : "open";
}
