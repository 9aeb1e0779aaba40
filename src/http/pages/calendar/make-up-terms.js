// Whether this user can make up a day, and for how much.

import { shiftDay } from "../shared/dates.js";
import { terms } from "../shared/terms.js";
import { words } from "./messages.js";
import { userMay } from "./programme.js";

/** @import { Calendar } from "./types.js" */

/**
 * Null if the user cannot have one. A card pays first, as on the server.
 * @param {Calendar} calendar
 */
export function priceOfMakeUp(calendar) {
  const { wallet } = calendar.me;
  const { makeUpPrice } = calendar.policy;
  if (!userMay(calendar, "MAKE_UP")) return null;
  if (wallet.makeUpCards > 0) return { cards: 1, points: 0 };
  if (makeUpPrice !== null && wallet.points >= makeUpPrice) return { cards: 0, points: makeUpPrice };
  return null;
}

/**
 * The line under the month: what is on offer there, or why a recent missed day is not.
 * @param {Calendar} calendar
 */
export function describeMakeUps(calendar) {
  const { me, standing, policy } = calendar;
  const { days, makeUpsLeft } = standing.signMonth;
  const say = words();
  if (!userMay(calendar, "MAKE_UP")) return "";
  if (priceOfMakeUp(calendar) && days.some((day) => day.canMakeUp)) {
    return say.makeUpsLeft(makeUpsLeft, policy.makeUpWindowDays);
  }
  const earliest = shiftDay(me.today, -policy.makeUpWindowDays);
  const first = standing.ever.firstSignDate ?? me.today;
  const gaps = days.filter(({ status, date }) => status === "MISSED" && date >= earliest && date > first);
  if (gaps.some((day) => day.canMakeUp)) {
    if (policy.makeUpPrice === null) return say.needsCard;
    return say.tooDear(terms().points(policy.makeUpPrice), terms().points(me.wallet.points));
  }
  return gaps.length > 0 && makeUpsLeft === 0 ? say.noMakeUpsLeft : "";
}
