// Edits to one programme that are not saved yet. The tab keeps them through a reload, a look at
// another screen or an expired token.

import { thisTab } from "../../shared/storage.js";
import { changesBetween } from "./changes.js";
import { toValues } from "./definition.js";

/** @import { Values } from "../parts/fields.js" */
/** @import { Definition } from "./definition.js" */
/** @typedef {{key: string, version: number, definition: Definition}} Saved A new one's key is empty. */
/** @typedef {{version: number, base: Values, values: Values, overtaken: Values | null}} Kept */

const STORAGE_KEY = "console-drafts";

/** @returns {Map<string, Kept>} */
function readAll() {
  return new Map(JSON.parse(thisTab.get(STORAGE_KEY) ?? "[]"));
}

export class Draft {
  /** @param {Saved} saved */
  constructor({ key, version, definition }) {
    this.key = key;
    /** The version that the edits are to. */
    this.version = version;
    /** That version's values. */
    this.base = toValues(definition);
    this.values = toValues(definition);
    /** @type {Values | null} The base that the edits began on, if someone else has saved since. */
    this.overtaken = null;
  }

  /**
   * Someone else may have saved meanwhile. Each setting that was edited here then keeps its edit,
   * and the others take the newer version's values.
   * @param {Saved} saved
   */
  static resume(saved) {
    const draft = new Draft(saved);
    const kept = readAll().get(saved.key);
    if (!kept) return draft;
    if (kept.version === saved.version) return Object.assign(draft, kept);
    for (const { field, after } of changesBetween(kept.base, kept.values)) draft.values[field.name] = after;
    // With nothing left to save, it was this tab's own save, whose answer never came.
    if (draft.isEdited) draft.overtaken = kept.overtaken ?? kept.base;
    draft.keep();
    return draft;
  }

  /** @param {string} key */
  static isKept(key) {
    return readAll().has(key);
  }

  static discardAll() {
    thisTab.set(STORAGE_KEY, null);
  }

  get isNew() {
    return this.key === "";
  }

  /** A new programme's key is among its values. */
  get keyToSave() {
    return this.isNew ? this.values.key : this.key;
  }

  get isEdited() {
    return this.values.key !== undefined || changesBetween(this.base, this.values).length > 0;
  }

  keep() {
    const { version, base, values, overtaken } = this;
    this.#store(this.isEdited ? { version, base, values, overtaken } : null);
  }

  discard() {
    this.#store(null);
  }

  /** @param {Kept | null} kept */
  #store(kept) {
    const all = readAll();
    if (kept) all.set(this.key, kept);
    else all.delete(this.key);
    thisTab.set(STORAGE_KEY, JSON.stringify([...all]));
  }
}
