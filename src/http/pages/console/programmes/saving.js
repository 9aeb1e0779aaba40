// Saving a draft, or throwing it away.

import { element } from "../../shared/dom.js";
import { RequestError } from "../../shared/request.js";
import { addressOf } from "../address.js";
import { ActionDialog } from "../parts/action-dialog.js";
import { programmeName } from "../parts/layout.js";
import { words as common } from "../words.js";
import { changeList } from "./changes.js";
import { toDefinition } from "./definition.js";
import { explainFaults } from "./faults.js";
import { words } from "./words.js";

/** @import { Outcome } from "../parts/action-dialog.js" */
/** @import { Session } from "../session.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Preview } from "./preview.js" */

/**
 * @param {Session} session
 * @param {Draft} draft
 * @param {Preview} preview
 */
export function save(session, draft, preview) {
  // On a phone the form's own chart is out of sight.
  const chart = element("div", { class: "stack" });
  preview.draw().then((parts) => chart.append(...parts));
  return new ActionDialog({
    ...(draft.isNew ? words().create : words().save),
    about: [[common().programme, programmeName({ key: draft.keyToSave, name: draft.values.name })]],
    fields: [],
    values: {},
    reasonHint: null,
    plan: () => [changeList(draft.base, draft.values), draft.version > 0 ? words().saveTerms : words().firstSaveTerms, chart],
    send: () => send(session, draft),
  }).show(session);
}

/**
 * Sending it twice saves it once: the second time it is UNCHANGED.
 * @param {Session} session
 * @param {Draft} draft
 * @returns {Promise<Outcome>}
 */
async function send(session, draft) {
  const key = draft.keyToSave;
  /** @type {{saveProgramme: {status: string, programme: {version: number}}}} */
  let reply;
  try {
    reply = await session.ask(
      `mutation Save($key: String!, $definition: JSON!, $version: Int!) {
        saveProgramme(key: $key, definition: $definition, expectedVersion: $version) { status programme { version } }
      }`,
      { key, definition: toDefinition(draft.values), version: draft.version },
    );
  } catch (error) {
    if (error instanceof RequestError && error.code === "BAD_USER_INPUT") return { refusal: explainFaults(error) };
    throw error;
  }
  const { status, programme } = reply.saveProgramme;
  if (status === "VERSION_CONFLICT") {
    // The draft is kept, and the screen puts it on top of the newer version when it is drawn again.
    return draft.isNew ? { refusal: words().keyTaken } : { done: [words().notSaved] };
  }
  draft.discard();
  if (draft.isNew && location.hash === addressOf({ view: "programmes", key: "" })) {
    history.replaceState(null, "", addressOf({ view: "programmes", key }));
  }
  return { done: [words().saved(programme.version)] };
}

/**
 * @param {Session} session
 * @param {Draft} draft
 */
export function discard(session, draft) {
  return new ActionDialog({
    ...words().discard,
    isHarsh: true,
    about: [],
    fields: [],
    values: {},
    reasonHint: null,
    plan: () => [words().willDiscard, changeList(draft.base, draft.values)],
    async send() {
      draft.discard();
      return { done: [words().discarded] };
    },
  }).show(session);
}
