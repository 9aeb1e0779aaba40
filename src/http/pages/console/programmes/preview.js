// What a month of the form's settings would pay. The server works it out, and checks them as a save
// would.

import { element } from "../../shared/dom.js";
import { formatNumber } from "../../shared/language.js";
import { RequestError } from "../../shared/request.js";
import { barChart } from "../parts/chart.js";
import { card, labelled, quiet } from "../parts/layout.js";
import { words as common } from "../words.js";
import { toDefinition } from "./definition.js";
import { explainFaults } from "./faults.js";
import { words } from "./words.js";

/** @import { Session } from "../session.js" */
/** @import { Values } from "../parts/fields.js" */
/** @import { Draft } from "./draft.js" */
/** @typedef {{points: number, days: {date: string, reward: {points: number, milestones: {key: string}[]}}[]}} Month */

/** Long enough not to ask at each key that is typed. */
const TYPING_MS = 300;

export class Preview {
  #session;
  #draft;
  #content = element("div", { class: "stack" }, quiet(common().loading));
  #timer = 0;
  /** @type {Promise<Month | null> | undefined} */
  #savedMonth;

  /**
   * @param {Session} session
   * @param {Draft} draft
   */
  constructor(session, draft) {
    this.#session = session;
    this.#draft = draft;
    this.element = card(words().preview, this.#content);
    this.element.id = "preview";
  }

  /** @param {boolean} isFormValid */
  update(isFormValid) {
    clearTimeout(this.#timer);
    this.element.ariaBusy = "true";
    const timer = setTimeout(async () => {
      const parts = isFormValid ? await this.draw() : [quiet(words().previewWaits)];
      if (timer !== this.#timer) return;
      this.#content.replaceChildren(...parts);
      this.element.ariaBusy = "false";
    }, this.#timer ? TYPING_MS : 0);
    this.#timer = timer;
  }

  /** The chart for the form as it is now, or else why there is none. */
  async draw() {
    const { base, values, isNew, isEdited } = this.#draft;
    try {
      const month = await this.#ask(values);
      if (month.days.length === 0) return [quiet(words().nothingLeft)];
      /** @type {[string, string][]} */
      const totals = [[words().pointsIn(month.days.length), formatNumber(month.points)]];
      if (isEdited && !isNew) {
        // It is only for comparison, so the chart does without it.
        const saved = await (this.#savedMonth ??= this.#ask(base).catch(() => null));
        if (saved) totals.push([words().asSaved, formatNumber(saved.points)]);
      }
      return [labelled("figures", totals), chartOf(month), quiet(words().previewHelp)];
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      return [element("p", { class: "note bad", role: "alert" }, explainFaults(error))];
    }
  }

  /** @param {Values} values */
  async #ask(values) {
    /** @type {{previewProgramme: Month}} */
    const { previewProgramme } = await this.#session.ask(
      `query Preview($key: String!, $definition: JSON!) {
        previewProgramme(key: $key, definition: $definition) { points days { date reward { points milestones { key } } } }
      }`,
      { key: this.#draft.keyToSave, definition: toDefinition(values) },
    );
    return previewProgramme;
  }
}

/** @param {Month} month */
function chartOf({ days }) {
  const bars = days.map(({ date, reward: { points, milestones } }) => ({
    date,
    value: points,
    text: [formatNumber(points), ...milestones.map(({ key }) => `★ ${key}`)].join(" "),
    standsOut: milestones.length > 0,
  }));
  return barChart(words().points, bars);
}
