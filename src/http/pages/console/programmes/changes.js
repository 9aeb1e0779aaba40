// How one set of a programme's settings differs from another.

import { formatShortDay } from "../../shared/dates.js";
import { element } from "../../shared/dom.js";
import { formatNumber } from "../../shared/language.js";
import { effectiveValues } from "../parts/fields.js";
import { verbatim } from "../parts/layout.js";
import { words as common } from "../words.js";
import { allSettings } from "./settings.js";
import { words } from "./words.js";

/** @import { Field, Values } from "../parts/fields.js" */

/**
 * @param {Values} before
 * @param {Values} after
 */
export function changesBetween(before, after) {
  const fields = allSettings();
  const old = effectiveValues(fields, before);
  const now = effectiveValues(fields, after);
  return fields
    .map((field) => ({ field, before: old[field.name], after: now[field.name] }))
    .filter((change) => JSON.stringify(change.before) !== JSON.stringify(change.after));
}

/**
 * @param {Values} before
 * @param {Values} after
 */
export function changeList(before, after) {
  const lines = changesBetween(before, after).map((change) =>
    element("li", {}, element("b", {}, change.field.label), ...describeChange(change)),
  );
  return element("ul", { class: "changes" }, ...lines);
}

/** @param {ReturnType<typeof changesBetween>[number]} change */
function describeChange({ field, before, after }) {
  if (!field.rows) {
    return [element("span", {}, verbatim(describe(field, before)), " → ", verbatim(describe(field, after)))];
  }
  const { fields } = field.rows;
  /** @type {(rows: Values[]) => string[]} */
  const describeAll = (rows) => rows.map((row) => describeRow(fields, row));
  const old = describeAll(before);
  const now = describeAll(after);
  /** @type {(verb: string, rows: string[], others: string[]) => HTMLElement[]} */
  const only = (verb, rows, others) =>
    rows.filter((row) => !others.includes(row)).map((row) => element("p", {}, verb, verbatim(row)));
  return [...only(words().removed, old, now), ...only(words().added, now, old)];
}

/**
 * @param {Field[]} fields
 * @param {Values} row
 */
function describeRow(fields, row) {
  const isSaid = (/** @type {Field} */ { name }) => row[name] !== undefined && row[name] !== false;
  return fields
    .filter(isSaid)
    .map((field) => words().labelled(field.label, describe(field, row[field.name])))
    .join(" · ");
}

/**
 * @param {Field} field
 * @param {any} value
 * @returns {string}
 */
function describe({ kind, options = [] }, value) {
  const labels = new Map(options);
  if (kind === "one") return labels.get(value) ?? String(value);
  if (value === undefined) return common().notSet;
  if (kind === "some") return value.map((/** @type {unknown} */ one) => labels.get(one)).join(", ") || common().none;
  if (kind === "switch") return value ? common().yes : common().no;
  if (kind === "date") return formatShortDay(value);
  if (kind === "numbers") return value.join(", ");
  return kind === "number" ? formatNumber(value) : value;
}
