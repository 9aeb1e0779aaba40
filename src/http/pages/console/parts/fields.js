// A form's fields, which keep an object of values up to date as they are edited.

import { element } from "../../shared/dom.js";
import { words } from "../words.js";
import { control } from "./controls.js";
import { button } from "./layout.js";

/**
 * @typedef {Record<string, any>} Values An empty field's is undefined.
 *
 * @typedef {object} Field
 * @property {string} name
 * @property {"text" | "number" | "numbers" | "date" | "switch" | "one" | "some" | "rows"} kind
 * @property {string} label
 * @property {string} [hint]
 * @property {string} [id] By which it gets the focus back when the screen is drawn again.
 * @property {boolean} [required]
 * @property {boolean} [isFixed] It is shown, and cannot be changed.
 * @property {number | string} [min]
 * @property {number | string} [max]
 * @property {number} [maxBytes]
 * @property {(text: string) => string} [objection] Why some text will not do; empty if it will.
 * @property {[unknown, string][]} [options] Values and their labels, for "one" and "some".
 * @property {{fields: Field[], blank: Values, add: string}} [rows] What each of "rows" is made of.
 * @property {(values: Values) => boolean} [applies] Otherwise it is not shown.
 * @property {unknown} [otherwise] Its value while it does not apply.
 */

export class Fields {
  /** @type {{field: Field, slot: HTMLElement, content: HTMLElement}[]} */
  #entries;
  #values;

  /**
   * @param {Field[]} fields
   * @param {Values} values
   * @param {() => void} [onChange]
   */
  constructor(fields, values, onChange = () => {}) {
    this.#values = values;
    this.#entries = fields.map((field) => {
      const set = (/** @type {unknown} */ value) => {
        values[field.name] = value;
        this.showThoseThatApply();
        onChange();
      };
      const content = (field.kind === "rows" ? rows : control)(field, values[field.name], set);
      return { field, slot: element("div", { class: `field ${field.kind}` }), content };
    });
    this.element = element("div", { class: "fields" }, ...this.#entries.map(({ slot }) => slot));
    this.showThoseThatApply();
  }

  get isValid() {
    return !this.element.querySelector(":invalid");
  }

  /** The others are taken off the page, since a hidden field would still be checked. */
  showThoseThatApply() {
    for (const { field, slot, content } of this.#entries) {
      if (field.applies?.(this.#values) === false) content.remove();
      else if (!content.parentNode) slot.append(content);
    }
  }
}

/**
 * The values as they count, in the order of the fields.
 * @param {Field[]} fields
 * @param {Values} values
 * @returns {Values}
 */
export function effectiveValues(fields, values) {
  const entries = fields.map(({ name, applies, otherwise, rows }) => {
    if (applies?.(values) === false) return [name, otherwise];
    if (!rows) return [name, values[name]];
    return [name, values[name].map((/** @type {Values} */ one) => effectiveValues(rows.fields, one))];
  });
  return Object.fromEntries(entries);
}

/**
 * A list that can grow and shrink, with the same fields for each of its items.
 * @param {Field} field
 * @param {Values[]} items
 * @param {(items: Values[]) => void} set
 */
function rows({ name, label, hint = "", rows: shape }, items, set) {
  if (!shape) throw new Error(`${name} has no rows`);
  const list = element("ol", {});
  const addRow = (/** @type {Values} */ item) => {
    const remove = button("", words().remove, () => {
      items.splice(items.indexOf(item), 1);
      line.remove();
      add.focus();
      set(items);
    });
    const line = element("li", {}, new Fields(shape.fields, item, () => set(items)).element, remove);
    list.append(line);
    return line;
  };
  const add = button(`add-${name}`, shape.add, () => {
    const item = { ...shape.blank };
    items.push(item);
    addRow(item).querySelector("input")?.focus();
    set(items);
  });
  items.forEach(addRow);
  return element("fieldset", {}, element("legend", {}, label), element("p", { class: "quiet" }, hint), list, add);
}
