// One token's stay on the page. All of its requests carry that token, and once it has ended nothing
// of it is shown or sent, so that one user's slow request never reaches the next user.

import { shiftMonth } from "../shared/dates.js";
import { explainError } from "../shared/errors.js";
import { announce, announceProgress } from "../shared/notice.js";
import { RequestError } from "../shared/request.js";
import { untilAnswered } from "../shared/retry.js";
import { Api } from "./api.js";
import { fetchCalendar } from "./fetch-calendar.js";
import { FIRST_ENTRIES } from "./history.js";
import { words } from "./messages.js";

/** @import { View } from "./fetch-calendar.js" */
/** @import { Calendar } from "./types.js" */

/** The API's history starts here. */
export const FIRST_MONTH = "2010-01";

export class Visit {
  /** @type {Calendar | null} Null while loading, and while there is a problem. */
  calendar = null;
  /** @type {RequestError | null} */
  problem = null;
  /** @type {string | null} The name of the write that is under way. */
  writing = null;
  /** @type {View} What the next load fetches. */
  view = {
    programme: new URLSearchParams(location.search).get("programme"),
    month: null,
    board: null,
    historyLength: FIRST_ENTRIES,
  };

  #whole = new AbortController();
  #latestLoad = new AbortController();
  #onChange;

  /**
   * @param {string | null} token
   * @param {() => void} onChange
   */
  constructor(token, onChange) {
    this.api = new Api(token);
    this.#onChange = onChange;
  }

  end() {
    this.#whole.abort();
    this.#latestLoad.abort();
  }

  /** Keeps trying through an outage. A later load takes the place of this one. */
  async load() {
    if (this.#whole.signal.aborted) return;
    this.#latestLoad.abort();
    this.#latestLoad = new AbortController();
    const { signal } = this.#latestLoad;
    /** @type {(calendar: Calendar | null, problem: RequestError | null) => void} */
    const show = (calendar, problem) => {
      if (signal.aborted) return;
      this.calendar = calendar;
      this.problem = problem;
      this.#onChange();
    };
    /** @param {unknown} error */
    const showProblem = (error) => show(null, asRequestError(error));
    await untilAnswered(() => fetchCalendar(this.api, this.view, signal), signal, showProblem).then(
      (calendar) => show(calendar, null),
      showProblem,
    );
  }

  /** @param {Partial<View>} change */
  look(change) {
    this.view = { ...this.view, ...change };
    this.load();
  }

  /** @param {number} by */
  turnMonth(by) {
    if (!this.calendar) return;
    const thisMonth = this.calendar.me.today.slice(0, 7);
    const month = shiftMonth(this.view.month ?? thisMonth, by);
    if (month >= FIRST_MONTH) this.look({ month: month === thisMonth ? null : month });
  }

  /**
   * Sends a write until it is answered, says how it went, and loads what it changed.
   * @param {string} name
   * @param {() => Promise<string[]>} send Gives the sentences to say.
   */
  async write(name, send) {
    const { signal } = this.#whole;
    if (this.writing || signal.aborted) return;
    this.writing = name;
    this.#onChange();
    announceProgress(words().saving);
    const sentences = await untilAnswered(send, signal, () =>
      announceProgress(words().stillTrying),
    ).catch((error) => [words().refused, explainError(asRequestError(error))]);
    if (signal.aborted) return;
    announce(sentences);
    await this.load();
    this.writing = null;
    if (!signal.aborted) this.#onChange();
  }
}

/** @param {unknown} error */
function asRequestError(error) {
  return error instanceof RequestError ? error : new RequestError("PAGE_FAULT", String(error));
}
