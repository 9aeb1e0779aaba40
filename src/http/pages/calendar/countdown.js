// The time left in the user's day.

import { setText } from "../shared/dom.js";
import { serverNow } from "../shared/request.js";

let countdownTimer = 0;

/**
 * @param {string} endsAt An instant.
 * @param {() => void} onEnd
 */
export function startCountdown(endsAt, onEnd) {
  // Read from the clock at each tick, since timers stand still while a device sleeps.
  const showSecondsLeft = () => {
    const left = Math.max(0, Math.ceil((Date.parse(endsAt) - serverNow()) / 1000));
    const parts = [left / 3600, (left / 60) % 60, left % 60];
    setText("countdown", parts.map((part) => String(Math.floor(part)).padStart(2, "0")).join(":"));
    return left;
  };
  stopCountdown();
  showSecondsLeft();
  countdownTimer = setInterval(() => {
    if (showSecondsLeft() > 0) return;
    stopCountdown();
    onEnd();
  }, 1000);
}

export function stopCountdown() {
  clearInterval(countdownTimer);
}
