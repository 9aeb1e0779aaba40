// The check-in button.

import { byId } from "../shared/dom.js";
import { newIdempotencyKey } from "../shared/request.js";
import { describeEarnings } from "./amounts.js";
import { words } from "./messages.js";

/** @import { Calendar } from "./types.js" */
/** @import { Visit } from "./visit.js" */

/**
 * @param {Calendar} calendar
 * @param {string | null} writing
 */
export function renderCheckIn({ standing: { signed } }, writing) {
  const button = byId("check-in");
  if (signed) button.textContent = words().doneToday;
  else button.textContent = writing === "check-in" ? words().checkingIn : words().checkIn;
  // Not `disabled`, which would drop the keyboard's focus.
  button.ariaDisabled = String(signed || writing !== null);
}

/** @param {Visit} visit */
export function checkIn(visit) {
  if (!visit.calendar || visit.calendar.standing.signed) return;
  // With the date, it lands on the day that is shown or not at all.
  const variables = { date: visit.calendar.me.today, key: newIdempotencyKey() };
  visit.write("check-in", async () => {
    const { status, change, milestones } = (await visit.api.checkIn(variables)).checkIn;
    visit.followToday();
    if (status !== "CHECKED_IN") return [words().checkInRefusals[status]];
    return [words().checkedIn, ...describeEarnings(change, milestones)];
  });
}
