// Each reader of events: how far behind it is, and whether its webhook answers.

import { formatInstant } from "../../shared/dates.js";
import { element } from "../../shared/dom.js";
import { formatNumber } from "../../shared/language.js";
import { badge, quiet, table, verbatim } from "../parts/layout.js";
import { words } from "./words.js";

/** @import { Session } from "../session.js" */
/** @typedef {{failingSince: string | null, lastError: string | null}} Webhook */

/** @param {Session} session */
export async function consumers(session) {
  /** @type {{eventConsumers: {name: string, pending: number, webhook: Webhook | null}[]}} */
  const { eventConsumers } = await session.ask(
    "query Consumers { eventConsumers { name pending webhook { failingSince lastError } } }",
  );
  if (eventConsumers.length === 0) return quiet(words().noConsumers);
  const rows = eventConsumers.map(({ name, pending, webhook }) => [
    verbatim(name),
    formatNumber(pending),
    describeDelivery(webhook),
  ]);
  return element("div", { class: "stack" }, quiet(words().consumersHelp), table(words().consumerColumns, rows));
}

/** @param {Webhook | null} webhook */
function describeDelivery(webhook) {
  if (!webhook) return words().polled;
  if (!webhook.failingSince) return badge(words().webhookWorks, "good");
  return element(
    "div",
    {},
    badge(words().webhookFails, "bad"),
    quiet(words().since(formatInstant(webhook.failingSince))),
    quiet(verbatim(webhook.lastError ?? "")),
  );
}
