// Dates as the console's reader has them.

import { serverNow } from "../../shared/request.js";
import { words } from "../words.js";

/** @import { Field } from "./fields.js" */

const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;
/** The most that the API takes at once. */
const MOST_DAYS = 366;

/** By the server's clock, in the browser's zone. */
export function readersToday() {
  return dateAtOffset(-new Date(serverNow()).getTimezoneOffset());
}

/** The latest date that has begun anywhere, which is in the zone 14 hours ahead of UTC. */
export function latestToday() {
  return dateAtOffset(14 * 60);
}

/** @param {number} minutes */
function dateAtOffset(minutes) {
  return new Date(serverNow() + minutes * MINUTE_MS).toISOString().slice(0, 10);
}

/** @param {{from: string, to: string}} span */
export function lengthOf({ from, to }) {
  return (Date.parse(to) - Date.parse(from)) / DAY_MS + 1;
}

/**
 * @param {{min?: string, max?: string}} [limits]
 * @returns {Field[]}
 */
export function spanFields(limits) {
  return [
    { name: "from", kind: "date", label: words().firstDay, required: true, ...limits },
    { name: "to", kind: "date", label: words().lastDay, required: true, ...limits },
  ];
}

/** @param {{from: string, to: string}} span */
export function objectionToSpan(span) {
  if (span.to < span.from) return words().backwards;
  return lengthOf(span) > MOST_DAYS ? words().overAYear : null;
}
