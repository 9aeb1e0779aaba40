// One programme's form, beside what it would pay and its past versions.

import { element } from "../../shared/dom.js";
import { announce } from "../../shared/notice.js";
import { Fields } from "../parts/fields.js";
import { badge, button, card, heading, link, programmeName, quiet, row, screenTitle, verbatim } from "../parts/layout.js";
import { changeList, changesBetween } from "./changes.js";
import { USUAL_DEFINITION } from "./definition.js";
import { Draft } from "./draft.js";
import { Preview } from "./preview.js";
import { discard, save } from "./saving.js";
import { settingGroups } from "./settings.js";
import { describeVersion, versionsCard } from "./versions.js";
import { words } from "./words.js";

/** @import { Place } from "../address.js" */
/** @import { Field } from "../parts/fields.js" */
/** @import { Session } from "../session.js" */
/** @import { Saved } from "./draft.js" */
/** @import { Version } from "./versions.js" */
/** @typedef {Saved & {name: string, versions: Version[]}} Programme */

const FIRST_VERSIONS = 10;
const NEW_PROGRAMME = { key: "", name: "", version: 0, definition: USUAL_DEFINITION, versions: [] };

/**
 * @param {Session} session
 * @param {Place} place An empty key is for a new programme.
 */
export async function editorScreen(session, { key = "", versions }) {
  const shownVersions = Number(versions) || FIRST_VERSIONS;
  /** @type {{programme: Programme | null, programmes: {key: string}[]}} */
  const found = await session.ask(
    `query Programme($key: String!, $versions: Int!) {
      programme(key: $key) { key name version definition versions(first: $versions) { version at actor definition } }
      programmes { key }
    }`,
    // One more, for the last one to be compared with.
    { key, versions: shownVersions + 1 },
  );
  const programme = key === "" && session.isAdmin ? NEW_PROGRAMME : found.programme;
  const back = quiet(link({ view: "programmes" }, words().back));
  if (!programme) return [back, screenTitle(words().unknown)];

  const draft = session.isAdmin ? Draft.resume(programme) : new Draft(programme);
  const title = screenTitle(draft.isNew ? words().newProgramme : verbatim(programmeName(programme)));
  const parts = [back, heading(title, draft.version > 0 ? badge(words().version(draft.version)) : "")];
  if (draft.overtaken) parts.push(conflictNote(draft, draft.overtaken, programme.versions[0]));
  if (!session.isAdmin) parts.push(element("p", { class: "note" }, words().readOnly));
  parts.push(settingsForm(session, draft, found.programmes.map((one) => one.key)));
  if (!draft.isNew) parts.push(versionsCard(session, draft, programme.versions, shownVersions));
  return parts;
}

/**
 * @param {Session} session
 * @param {Draft} draft
 * @param {string[]} takenKeys
 */
function settingsForm(session, draft, takenKeys) {
  const groups = settingGroups({ isDefault: draft.key === "default", saved: draft.version > 0 ? draft.base : undefined });
  if (draft.isNew) groups[0]?.fields.splice(1, 0, keyField(takenKeys));
  const sections = groups.map(({ title, fields }) => ({ title, fields: new Fields(fields, draft.values, onEdit) }));
  const cards = sections.map(({ title, fields }) => card(title, fields.element));
  const inputs = element("fieldset", { class: "stack" }, ...cards);
  const form = element("form", { id: "settings" }, inputs);
  if (!session.isAdmin) {
    inputs.toggleAttribute("disabled");
    return form;
  }

  const preview = new Preview(session, draft);
  const status = quiet();
  const discardButton = button("discard", words().discardButton, () => discard(session, draft));
  const saveButton = element("button", { id: "save", class: "primary" }, words().saveButton);
  form.classList.add("editor");
  form.append(preview.element, element("div", { class: "card save-bar" }, status, row(discardButton, saveButton)));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (draft.isEdited) save(session, draft, preview);
    else announce([words().noEdits]);
  });
  renderState();
  return form;

  function onEdit() {
    draft.keep();
    // A setting of one group can decide whether one of another applies.
    for (const { fields } of sections) fields.showThoseThatApply();
    renderState();
  }

  function renderState() {
    status.textContent = draft.isEdited ? words().unsaved : words().noEdits;
    discardButton.hidden = !draft.isEdited;
    preview.update(sections.every(({ fields }) => fields.isValid));
  }
}

/**
 * @param {string[]} takenKeys
 * @returns {Field}
 */
function keyField(takenKeys) {
  return {
    name: "key",
    kind: "text",
    label: words().key,
    hint: words().keyHint,
    required: true,
    objection(key) {
      if (takenKeys.includes(key)) return words().keyTaken;
      return /^[a-z0-9_-]{1,32}$/.test(key) ? "" : words().keyHint;
    },
  };
}

/**
 * @param {Draft} draft
 * @param {Draft["base"]} overtaken
 * @param {Version} [latest]
 */
function conflictNote({ base, values }, overtaken, latest) {
  const mine = changesBetween(base, values).map(({ field }) => field.name);
  const contested = changesBetween(overtaken, base).filter(({ field }) => mine.includes(field.name));
  const note = element(
    "section",
    { id: "conflict", class: "note warning", tabindex: "-1", "data-urgent": "" },
    element("h3", {}, words().conflictTitle),
    element("p", {}, words().conflictAdvice),
    latest ? describeVersion(latest) : "",
    changeList(overtaken, base),
  );
  if (contested.length > 0) {
    note.append(element("p", {}, words().contested(contested.map(({ field }) => field.label))));
  }
  return note;
}
