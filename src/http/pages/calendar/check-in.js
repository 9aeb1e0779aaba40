// The check-in button, or the reason why there is none.

import { byId, setText } from "../shared/dom.js";
import { newIdempotencyKey } from "../shared/request.js";
import { describeEarnings } from "./amounts.js";
import { words } from "./messages.js";
import { isOpenOn, userMay } from "./programme.js";

/** @import { Calendar } from "./types.js" */
/** @import { Visit } from "./visit.js" */

/**
 * @param {Calendar} calendar
 * @param {string | null} writing
 */
export function renderCheckIn(calendar, writing) {
  const { signed } = calendar.standing;
  const reason = whyNoCheckIn(calendar);
  setText("no-check-in", reason);
  const button = byId("check-in");
  button.hidden = reason !== "";
  if (signed) button.textContent = words().doneToday;
  else button.textContent = writing === "check-in" ? words().checkingIn : words().checkIn;
  // Not `disabled`, which would drop the keyboard's focus.
  button.ariaDisabled = String(signed || writing !== null);
}

/** @param {Calendar} calendar */
function whyNoCheckIn(calendar) {
  const { me, standing, programme } = calendar;
  if (me.blocked) return words().checkInRefusals.BLOCKED;
  if (!isOpenOn(programme, me.today)) return words().checkInRefusals.NOT_OPEN;
  if (userMay(calendar, "CHECK_IN")) return "";
  if (standing.signed) return words().doneToday;
  return programme.goal > 1 ? words().checkedInByGoal : words().checkedInElsewhere;
}

/** @param {Visit} visit */
export function checkIn(visit) {
  if (!visit.calendar || visit.calendar.standing.signed) return;
  const { me, programme } = visit.calendar;
  // With the date, it lands on the day that is shown or not at all.
  const variables = { programme: programme.key, date: me.today, key: newIdempotencyKey() };
  visit.write("check-in", async () => {
    const { status, change, milestones } = await visit.api.checkIn(variables);
    visit.view.month = null;
    if (status !== "CHECKED_IN") return [words().checkInRefusals[status]];
    return [words().checkedIn, ...describeEarnings(change, milestones)];
  });
}
