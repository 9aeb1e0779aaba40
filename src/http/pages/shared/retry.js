// Sees a request through an outage.

import { RequestError } from "./request.js";

const FIRST_WAIT_MS = 1_000;
const LONGEST_WAIT_MS = 10_000;

/**
 * Tries until the server answers, or the signal is aborted. A write must be safe to send twice.
 * @template Answer
 * @param {() => Promise<Answer>} attempt
 * @param {AbortSignal} signal
 * @param {(error: RequestError) => void} onOutage
 */
export async function untilAnswered(attempt, signal, onOutage) {
  for (let waitMs = FIRST_WAIT_MS; ; waitMs = Math.min(2 * waitMs, LONGEST_WAIT_MS)) {
    signal.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      if (signal.aborted || !(error instanceof RequestError && error.isOutage)) throw error;
      onOutage(error);
    }
    // At random, so that pages which lost the server together do not all come back together.
    await new Promise((resolve) => setTimeout(resolve, waitMs * (0.5 + Math.random() / 2)));
  }
}
