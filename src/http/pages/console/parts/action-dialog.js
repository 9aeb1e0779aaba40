// The dialog in front of every write. It says what will happen, and makes it happen at most once.

import { ask } from "../../shared/dialog.js";
import { element } from "../../shared/dom.js";
import { announce } from "../../shared/notice.js";
import { newIdempotencyKey, RequestError } from "../../shared/request.js";
import { untilAnswered } from "../../shared/retry.js";
import { words } from "../words.js";
import { Fields } from "./fields.js";
import { labelled, verbatim } from "./layout.js";
import { explainRefusal } from "./refusal.js";

/** @import { Session } from "../session.js" */
/** @import { Field } from "./fields.js" */
/** @import { Content } from "./layout.js" */
/** @typedef {{done: string[]} | {refusal: string}} Outcome */

/**
 * @template Values
 * @typedef {object} Action
 * @property {string} title
 * @property {string} confirm The label of the button that does it.
 * @property {boolean} [isHarsh] It takes something from a user.
 * @property {[string, string][]} about Whom and what it concerns, each with a label.
 * @property {Field[]} fields
 * @property {Values} values What the fields start with.
 * @property {string | null} reasonHint Null where the API keeps no reason, so that none is asked for.
 * @property {(values: Values) => string | null} [objection] Why these values will not do.
 * @property {(values: Values) => Content[]} plan What it will do.
 * @property {(values: Values & {reason: string, key: string}) => Promise<Outcome>} send It must be
 *   safe to repeat with the same values.
 */

const MOST_REASON_BYTES = 1024;

/** @template {object} Values */
export class ActionDialog {
  #action;
  #fields;
  #written = { reason: "" };
  #key = newIdempotencyKey();
  #isSending = false;
  #closed = new AbortController();
  #inputs = document.createElement("fieldset");
  #plan = element("div", { class: "note plan", "aria-live": "polite" });
  #status = element("p", { class: "outcome", role: "alert" });
  #dialog = document.createElement("dialog");
  #confirm;

  /** @param {Action<Values>} action */
  constructor(action) {
    this.#action = action;
    this.#fields = new Fields(action.fields, action.values, () => this.#renderPlan());
    this.#confirm = element("button", { class: action.isHarsh ? "primary harsh" : "primary" }, action.confirm);
    this.#inputs.append(this.#fields.element, this.#plan);
    if (action.reasonHint !== null) this.#inputs.append(this.#reasonField(action.reasonHint));
    this.#dialog.className = "card";
    this.#dialog.setAttribute("aria-labelledby", "dialog-title");
    this.#dialog.append(this.#form());
    this.#renderPlan();
  }

  /**
   * Ends once the dialog has closed and the screen shows what it changed.
   * @param {Session} session
   */
  async show(session) {
    document.body.append(this.#dialog);
    await ask(this.#dialog);
    this.#closed.abort();
    this.#dialog.remove();
    if (!this.#isSending) return;
    if (this.#dialog.returnValue !== "done") announce([words().closedEarly, words().lookFirst]);
    await session.refresh();
  }

  /** @param {string} hint */
  #reasonField(hint) {
    const label = words().reason;
    /** @type {Field} */
    const field = { name: "reason", kind: "text", label, hint, required: true, maxBytes: MOST_REASON_BYTES };
    return new Fields([field], this.#written).element;
  }

  #form() {
    const { title, about } = this.#action;
    const cancel = element("button", { type: "button", value: "" }, words().cancel);
    const form = element(
      "form",
      {},
      element("h2", { id: "dialog-title" }, title),
      labelled("facts", about.map(([label, text]) => [label, verbatim(text)])),
      this.#inputs,
      this.#status,
      element("div", { class: "choices" }, cancel, this.#confirm),
    );
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (!this.#isSending) this.#submit();
    });
    return form;
  }

  #objection() {
    return this.#fields.isValid ? this.#action.objection?.(this.#action.values) : words().fillIn;
  }

  #renderPlan() {
    const objection = this.#objection();
    const parts = objection ? [objection] : this.#action.plan(this.#action.values);
    this.#plan.replaceChildren(...parts.map((part) => element("div", {}, part)));
    this.#status.textContent = "";
  }

  async #submit() {
    const objection = this.#objection();
    if (objection) return this.#setSending(false, objection);
    this.#confirm.focus();
    this.#setSending(true, words().saving);
    const outcome = await this.#send();
    if (this.#closed.signal.aborted) return;
    if ("done" in outcome) {
      announce(outcome.done);
      return this.#dialog.close("done");
    }
    // The server may remember a refusal by its key, and the next try can have other values.
    this.#key = newIdempotencyKey();
    this.#setSending(false, outcome.refusal);
  }

  /** @returns {Promise<Outcome>} */
  async #send() {
    const values = { ...this.#action.values, ...this.#written, key: this.#key };
    let mayBeSaved = false;
    try {
      return await untilAnswered(() => this.#action.send(values), this.#closed.signal, () => {
        mayBeSaved = true;
        this.#status.textContent = words().stillTrying;
      });
    } catch (error) {
      if (this.#closed.signal.aborted) return { done: [] };
      if (!(error instanceof RequestError)) throw error;
      const refusal = explainRefusal(error);
      // Such as a token that expired between two tries. A new key could then do it twice.
      return mayBeSaved ? { done: [refusal, words().lookFirst] } : { refusal };
    }
  }

  /**
   * @param {boolean} isSending
   * @param {string} status
   */
  #setSending(isSending, status) {
    this.#isSending = isSending;
    this.#inputs.disabled = isSending;
    this.#confirm.ariaDisabled = String(isSending);
    this.#status.classList.toggle("bad", !isSending);
    this.#status.textContent = status;
  }
}
