// The pieces that screens are put together from.

import { element } from "../../shared/dom.js";
import { addressOf } from "../address.js";
import { words } from "../words.js";

/** @import { Place } from "../address.js" */
/** @typedef {Node | string} Content */

/** @param {Content} title */
export function screenTitle(title) {
  return element("h2", { id: "screen-title", tabindex: "-1" }, title);
}

/** @type {(...parts: Content[]) => HTMLElement} */
export const heading = (...parts) => element("div", { class: "heading" }, ...parts);

/** @type {(...parts: Content[]) => HTMLElement} */
export const row = (...parts) => element("div", { class: "row" }, ...parts);

/** @type {(...parts: Content[]) => HTMLElement} */
export const quiet = (...parts) => element("p", { class: "quiet" }, ...parts);

/** @type {(title: Content, ...parts: Content[]) => HTMLElement} */
export const card = (title, ...parts) =>
  element("section", { class: "card" }, element("h3", {}, title), ...parts);

/** @type {(text: Content, tone?: "good" | "bad" | "") => HTMLElement} */
export const badge = (text, tone = "") => element("span", { class: `badge ${tone}` }, text);

/** @type {(place: Place, content: Content) => HTMLElement} */
export const link = (place, content) => element("a", { href: addressOf(place) }, content);

/**
 * Text that someone else wrote. Its spaces show, and its direction cannot reorder what is around it.
 * @param {string} text
 */
export function verbatim(text) {
  return element("bdi", {}, text);
}

/**
 * @param {string} id By which it gets the focus back when the screen is drawn again, or empty.
 * @param {Content} label
 * @param {() => unknown} onPress
 * @param {Record<string, string>} [attributes]
 */
export function button(id, label, onPress, attributes = {}) {
  const created = element("button", { type: "button", ...attributes }, label);
  if (id) created.id = id;
  created.addEventListener("click", onPress);
  return created;
}

/**
 * @param {"figures" | "facts"} look Large numbers, or small print.
 * @param {[string, Content][]} pairs
 */
export function labelled(look, pairs) {
  const items = pairs.map(([label, value]) =>
    element("div", {}, element("dt", {}, label), element("dd", {}, value)),
  );
  return element("dl", { class: look }, ...items);
}

/**
 * @param {string[]} headings
 * @param {Content[][]} rows
 */
export function table(headings, rows) {
  /** @type {(tag: string, cells: Content[]) => HTMLElement} */
  const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  return element(
    "table",
    { class: "list" },
    element("thead", {}, line("th", headings)),
    element("tbody", {}, ...rows.map((cells) => line("td", cells))),
  );
}

/** @param {{key: string, name: string}} programme */
export function programmeName({ key, name }) {
  return key === "default" && name === key ? words().defaultProgramme : name;
}
