// A definition, which the API nests in tables, and the form's values, which are flat.

import { effectiveValues } from "../parts/fields.js";
import { allSettings } from "./settings.js";

/** @import { Values } from "../parts/fields.js" */
/** @typedef {Record<string, any>} Definition */

/** What the server gives a programme that sets nothing. */
export const USUAL_DEFINITION = {
  archived: false,
  user_may: ["check_in", "make_up"],
  goal: 1,
  pause_days: 30,
  boards: [],
  boards_show_ids: false,
  streak: { rest_weekdays: [], week_starts: "mon" },
  rewards: { after_ladder: "hold", reset: "monthly", count: "streak", milestones: [], boosts: [] },
  freezes: { max: 2 },
  make_up: { window_days: 30, per_month: 3 },
  notices: { streak_ended: false },
};

/**
 * @param {Definition} definition
 * @returns {Values}
 */
export function toValues(definition) {
  const entries = allSettings().map(({ name }) => [
    name,
    name.split(".").reduce((table, part) => table?.[part], definition),
  ]);
  return structuredClone(Object.fromEntries(entries));
}

/** @param {Values} values */
export function toDefinition(values) {
  /** @type {Definition} */
  const definition = {};
  for (const [path, value] of Object.entries(effectiveValues(allSettings(), values))) {
    const [first = "", second] = path.split(".");
    definition[first] = second ? { ...definition[first], [second]: value } : value;
  }
  return definition;
}
