// The line that says how a write is going, or how it went.

import { setText } from "./dom.js";
import { joinSentences } from "./language.js";

/** A notice covers part of the page, so it leaves once there has been time to read it. */
const READING_MS = 15_000;

let timer = 0;

/** @param {string[]} sentences */
export function announce(sentences) {
  announceProgress(joinSentences(sentences));
  timer = setTimeout(clearNotice, READING_MS);
}

/** @param {string} text It stays until it is replaced. */
export function announceProgress(text) {
  clearTimeout(timer);
  setText("notice", text);
}

export function clearNotice() {
  announceProgress("");
}
