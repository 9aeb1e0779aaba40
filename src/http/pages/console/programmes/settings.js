// Every setting of a programme, as a field. A field's name is the setting's path in a definition.

import { weekdayNames } from "../../shared/dates.js";
import { terms } from "../../shared/terms.js";
import { words } from "./setting-words.js";

/** @import { Field, Values } from "../parts/fields.js" */
/** @typedef {{title: string, fields: Field[]}} Group */

const WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
const DAYS_A_WEEK = "streak.days_a_week";

/** @type {(values: Values) => boolean} */
const isDaily = (values) => values[DAYS_A_WEEK] === undefined;

/**
 * @param {keyof ReturnType<typeof words>["fields"]} name
 * @param {Field["kind"]} kind
 * @param {Partial<Field>} [more]
 * @returns {Field}
 */
function setting(name, kind, more) {
  const [label = "", hint] = words().fields[name];
  // "milestone.key" names the words for the `key` of a row.
  return { name: name.replace(/^(milestone|boost)\./, ""), kind, label, hint, ...more };
}

/** @type {(name: Parameters<typeof setting>[0], more?: Partial<Field>) => Field} */
const count = (name, more) => setting(name, "number", { required: true, min: 0, ...more });

/**
 * @param {{isDefault?: boolean, saved?: Values}} [programme] A save fixes some settings for good.
 * @returns {Group[]}
 */
export function settingGroups({ isDefault = false, saved } = {}) {
  const { groups } = words();
  return [
    { title: groups.basics, fields: basics(isDefault) },
    { title: groups.streak, fields: streak(saved) },
    { title: groups.points, fields: points() },
    { title: groups.prizes, fields: [milestones(), boosts()] },
    {
      title: groups.missedDays,
      fields: [
        count("freezes.max", { applies: isDaily, otherwise: 0 }),
        count("make_up.window_days"),
        count("make_up.per_month"),
        count("make_up.price", { required: false }),
        count("pause_days", { max: 366 }),
      ],
    },
    {
      title: groups.boards,
      fields: [
        setting("boards", "some", {
          options: Object.entries(terms().boards).map(([board, label]) => [board.toLowerCase(), label]),
        }),
        setting("boards_show_ids", "switch"),
      ],
    },
    {
      title: groups.notices,
      fields: [
        setting("notices.at_risk_hours", "number", { min: 1, max: 23 }),
        setting("notices.streak_ended", "switch"),
      ],
    },
  ];
}

export function allSettings() {
  return settingGroups().flatMap(({ fields }) => fields);
}

/** @param {boolean} isDefault */
function basics(isDefault) {
  return [
    setting("name", "text", { required: true, maxBytes: 128 }),
    setting("from", "date"),
    setting("to", "date"),
    setting("user_may", "some", { options: Object.entries(words().options.userMay) }),
    count("goal", { min: 1 }),
    setting("archived", "switch", { applies: () => !isDefault, otherwise: false }),
  ];
}

/** @param {Values} [saved] */
function streak(saved) {
  /** @type {[string, string][]} */
  const weekdays = weekdayNames().map((name, index) => [WEEKDAYS[index] ?? "", name]);
  /** @type {[number | undefined, string][]} */
  const rhythms = [];
  if (!saved || isDaily(saved)) rhythms.push([undefined, words().everyDay]);
  if (!saved || !isDaily(saved)) {
    for (let days = 1; days <= 7; days++) rhythms.push([days, words().daysAWeek(days)]);
  }
  return [
    setting(DAYS_A_WEEK, "one", { options: rhythms, isFixed: rhythms.length === 1 }),
    setting("streak.week_starts", "one", { options: weekdays, isFixed: Boolean(saved) }),
    setting("streak.rest_weekdays", "some", { options: weekdays, applies: isDaily, otherwise: [] }),
  ];
}

function points() {
  const { afterLadder, counts, resets } = words().options;
  return [
    setting("rewards.ladder", "numbers"),
    setting("rewards.after_ladder", "one", {
      options: Object.entries(afterLadder),
      applies: (values) => values["rewards.ladder"] !== undefined,
      otherwise: "hold",
    }),
    setting("rewards.count", "one", { options: Object.entries(counts) }),
    setting("rewards.reset", "one", {
      options: Object.entries(resets),
      applies: (values) => isDaily(values) || values["rewards.count"] === "total",
      otherwise: "never",
    }),
  ];
}

function milestones() {
  const fields = [
    setting("milestone.key", "text", { required: true }),
    setting("milestone.kind", "one", { options: Object.entries(words().options.milestoneKinds) }),
    count("milestone.days", { min: 1, applies: ({ kind }) => kind !== "full_month" }),
    count("milestone.points"),
    count("milestone.freezes"),
    count("milestone.make_up_cards"),
    setting("milestone.repeat", "switch", { applies: ({ kind }) => kind === "streak", otherwise: false }),
  ];
  const blank = { kind: "streak", days: 7, repeat: false, points: 0, freezes: 0, make_up_cards: 0 };
  return setting("rewards.milestones", "rows", { rows: { fields, blank, add: words().addMilestone } });
}

function boosts() {
  const fields = [
    setting("boost.key", "text", { required: true }),
    count("boost.percent", { max: 10_000 }),
    setting("boost.tier", "text", { maxBytes: 64 }),
    setting("boost.from", "date"),
    setting("boost.to", "date"),
  ];
  return setting("rewards.boosts", "rows", { rows: { fields, blank: { percent: 200 }, add: words().addBoost } });
}
