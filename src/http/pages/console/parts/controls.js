// The control for each kind of field, with its label and hint.

import { element } from "../../shared/dom.js";
import { words } from "../words.js";

/** @import { Field } from "./fields.js" */
/** @typedef {(field: Field, value: any, set: (value: unknown) => void) => HTMLElement} Control */

/** GraphQL's Int has 32 bits. */
const LARGEST_NUMBER = 2 ** 31 - 1;

/** How each kind of typed field is set up, and what its text means. */
const TYPED = {
  text: { attributes: { autocapitalize: "off", spellcheck: "false" }, read: String },
  number: { attributes: { type: "number", min: -LARGEST_NUMBER, max: LARGEST_NUMBER }, read: Number },
  numbers: { attributes: {}, read: (/** @type {string} */ text) => splitNumbers(text).map(Number) },
  date: { attributes: { type: "date", min: "2010-01-01", max: "9999-12-31" }, read: String },
};

let lastId = 0;

/** @type {Control} */
export function control(field, value, set) {
  if (field.kind === "some") return checkboxes(field, value, set);
  const input = { switch: checkbox, one: select }[String(field.kind)] ?? typedInput;
  const created = input(field, value, set);
  created.id = field.id ?? `field-${++lastId}`;
  created.setAttribute("name", field.name);
  created.toggleAttribute("disabled", Boolean(field.isFixed));
  const whole = element("div", {}, element("label", { for: created.id }, field.label), created);
  if (field.hint) {
    created.setAttribute("aria-describedby", `${created.id}-hint`);
    whole.append(element("p", { id: `${created.id}-hint`, class: "quiet" }, field.hint));
  }
  return whole;
}

/** @type {Control} */
function typedInput(field, value, set) {
  const { attributes, read } = TYPED[/** @type {keyof typeof TYPED} */ (field.kind)];
  const input = Object.assign(document.createElement("input"), { autocomplete: "off" });
  for (const [name, setting] of Object.entries(attributes)) input.setAttribute(name, String(setting));
  if (field.min !== undefined) input.min = String(field.min);
  if (field.max !== undefined) input.max = String(field.max);
  input.required = Boolean(field.required);
  input.value = Array.isArray(value) ? value.join(", ") : String(value ?? "");
  input.setCustomValidity(objectionTo(input.value, field));
  input.addEventListener("input", () => {
    input.setCustomValidity(objectionTo(input.value, field));
    set(input.value === "" ? undefined : read(input.value));
  });
  return input;
}

/**
 * @param {string} text
 * @param {Field} field
 */
function objectionTo(text, { kind, required, maxBytes = Infinity, objection }) {
  if (text.trim() === "") return required || text !== "" ? words().blank : "";
  if (new TextEncoder().encode(text).length > maxBytes) return words().tooLong;
  // No leading zeros, or else "1,000" would be taken for two numbers.
  const isWhole = (/** @type {string} */ part) => /^(0|[1-9]\d{0,8})$/.test(part);
  if (kind === "numbers" && !splitNumbers(text).every(isWhole)) return words().notNumbers;
  return objection?.(text) ?? "";
}

/** @param {string} text */
function splitNumbers(text) {
  return text.split(/[\s,，、]+/).filter(Boolean);
}

/** @type {Control} */
function checkbox(_, isChecked, set) {
  const input = Object.assign(document.createElement("input"), { type: "checkbox", checked: isChecked });
  input.addEventListener("change", () => set(input.checked));
  return input;
}

/** @type {Control} */
function select({ options = [] }, value, set) {
  const list = document.createElement("select");
  list.append(...options.map(([, label]) => element("option", {}, label)));
  list.selectedIndex = options.findIndex(([option]) => option === value);
  list.addEventListener("change", () => set(options[list.selectedIndex]?.[0]));
  return list;
}

/** @type {Control} */
function checkboxes(field, values, set) {
  const { label, hint = "", options = [] } = field;
  const chosen = new Set(values);
  const boxes = options.map(([option, name]) => {
    const box = checkbox(field, chosen.has(option), (isChecked) => {
      if (isChecked) chosen.add(option);
      else chosen.delete(option);
      set(options.map(([one]) => one).filter((one) => chosen.has(one)));
    });
    return element("label", {}, box, name);
  });
  const parts = [element("div", { class: "row" }, ...boxes), element("p", { class: "quiet" }, hint)];
  return element("fieldset", {}, element("legend", {}, label), ...parts);
}
