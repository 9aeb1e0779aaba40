// A programme's past versions: who saved each, and what it changed.

import { formatInstant } from "../../shared/dates.js";
import { element } from "../../shared/dom.js";
import { announce } from "../../shared/notice.js";
import { amendPlace } from "../address.js";
import { button, card, heading, quiet, row, verbatim } from "../parts/layout.js";
import { words as common } from "../words.js";
import { changeList } from "./changes.js";
import { toValues, USUAL_DEFINITION } from "./definition.js";
import { words } from "./words.js";

/** @import { Session } from "../session.js" */
/** @import { Definition } from "./definition.js" */
/** @import { Draft } from "./draft.js" */
/** @typedef {{version: number, at: string, actor: string | null, definition: Definition}} Version */

/** One less than the API gives at once. */
const MOST_SHOWN = 999;

/**
 * @param {Session} session
 * @param {Draft} draft
 * @param {Version[]} versions Newest first.
 * @param {number} shown
 */
export function versionsCard(session, draft, versions, shown) {
  if (versions.length === 0) return card(words().versions, quiet(words().neverSaved));
  const lines = versions.slice(0, shown).map((version, index) => {
    const before = versions[index + 1]?.definition ?? { ...USUAL_DEFINITION, name: draft.key };
    const title = heading(describeVersion(version));
    if (session.isAdmin && index > 0) {
      title.append(button("", words().bringBack, () => bringBack(session, draft, version)));
    }
    return element("li", {}, title, changeList(toValues(before), toValues(version.definition)));
  });
  const more = row();
  if (versions.length > shown && shown < MOST_SHOWN) {
    const showMore = () => amendPlace({ versions: String(Math.min(4 * shown, MOST_SHOWN)) });
    more.append(button("older-versions", common().showOlder, showMore));
  }
  return card(words().versions, element("ol", { id: "versions" }, ...lines), more);
}

/** @param {Version} version */
export function describeVersion({ version, at, actor }) {
  const details = element("span", { class: "quiet" }, ` ${formatInstant(at)}`);
  if (actor !== null) details.append(" · ", verbatim(actor));
  return element("p", {}, element("b", {}, words().version(version)), details);
}

/**
 * @param {Session} session
 * @param {Draft} draft
 * @param {Version} version
 */
function bringBack(session, draft, { version, definition }) {
  if (draft.isEdited) return announce([words().editsInTheWay]);
  draft.values = toValues(definition);
  draft.keep();
  announce([words().broughtBack(version)]);
  session.refresh();
}
