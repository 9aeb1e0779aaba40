// Finding a user, and all that is known of them.

import { element } from "../../shared/dom.js";
import { RequestError } from "../../shared/request.js";
import { amendPlace, currentPlace, goTo } from "../address.js";
import { Fields } from "../parts/fields.js";
import { card, programmeName, quiet, screenTitle } from "../parts/layout.js";
import { explainRefusal, orRefusal } from "../parts/refusal.js";
import { words as common } from "../words.js";
import { readUser, USER } from "./api.js";
import { lastBreak } from "./last-break.js";
import { ledger } from "./ledger.js";
import { monthCard } from "./month.js";
import { profileCard } from "./profile.js";
import { standingCard } from "./standing.js";
import { words } from "./words.js";

/** @import { Place } from "../address.js" */
/** @import { Field } from "../parts/fields.js" */
/** @import { Session } from "../session.js" */
/** @import { User } from "./api.js" */
/** @typedef {{key: string, name: string}} Named */

const MOST_ID_BYTES = 128;

/**
 * @param {Session} session
 * @param {Place} place
 */
export async function userScreen(session, { id, programme = "default", month }) {
  if (!id) return [searchCard(session, "")];
  /** @type {User} */
  let user;
  try {
    user = await readUser(session, id, USER, { programme, month });
  } catch (error) {
    // Such as an id that this store cannot hold.
    if (!(error instanceof RequestError && error.code === "BAD_USER_INPUT")) throw error;
    return [searchCard(session, id, element("p", { class: "note bad" }, explainRefusal(error)))];
  }
  /** @type {{programmes: Named[]}} */
  const { programmes } = await session.ask("query Programmes { programmes { key name } }");
  const [why, history] = await Promise.all([
    orRefusal(lastBreak(session, user)),
    orRefusal(ledger(session, user, programmes)),
  ]);
  const choosers = element("div", { class: "choosers" }, searchForm(session, id));
  if (programmes.length > 1) choosers.append(programmeChooser(programmes, programme));
  return [
    choosers,
    profileCard(session, user),
    element("div", { class: "pair" }, standingCard(session, user, why), monthCard(session, user)),
    card(words().ledger, history),
  ];
}

/** @type {(session: Session, id: string, ...notes: HTMLElement[]) => HTMLElement} */
function searchCard(session, id, ...notes) {
  const parts = [screenTitle(words().findUser), searchForm(session, id), ...notes, quiet(words().exactIds)];
  return element("section", { class: "card message" }, ...parts);
}

/**
 * @param {Session} session
 * @param {string} id
 */
function searchForm(session, id) {
  const values = { id };
  const { element: field } = new Fields(
    [{ name: "id", kind: "text", label: words().userId, required: true, maxBytes: MOST_ID_BYTES }],
    values,
  );
  const form = element("form", { role: "search" }, field, element("button", { class: "primary" }, words().find));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (values.id === currentPlace().id) session.refresh();
    else goTo({ view: "user", id: values.id });
  });
  return form;
}

/**
 * @param {Named[]} programmes
 * @param {string} programme
 */
function programmeChooser(programmes, programme) {
  const values = { programme };
  /** @type {[string, string][]} */
  const options = programmes.map((one) => [one.key, programmeName(one)]);
  /** @type {Field} */
  const field = { id: "programme", name: "programme", kind: "one", label: common().programme, options };
  return new Fields([field], values, () => amendPlace(values)).element;
}
