// Making up a missed day. Its price is shown before anything is spent.

import { formatDay } from "../shared/dates.js";
import { ask } from "../shared/dialog.js";
import { byId, setText } from "../shared/dom.js";
import { newIdempotencyKey } from "../shared/request.js";
import { terms } from "../shared/terms.js";
import { describeEarnings } from "./amounts.js";
import { priceOfMakeUp } from "./make-up-terms.js";
import { words } from "./messages.js";
import { focusDay } from "./month-grid.js";

/** @import { MakeUp, User } from "./types.js" */
/** @import { Visit } from "./visit.js" */

/**
 * @param {Visit} visit
 * @param {string} date
 */
export async function offerMakeUp(visit, date) {
  const { calendar } = visit;
  const price = calendar && priceOfMakeUp(calendar);
  if (!price || visit.writing) return;
  setText("make-up-day", formatDay(date));
  setText("make-up-terms", describePrice(price, calendar.me.wallet));
  const answer = await ask(/** @type {HTMLDialogElement} */ (byId("make-up")));
  // The browser would return to the day's button, which a reload may have replaced meanwhile.
  focusDay(date);
  if (answer !== "yes") return;
  // If another tab has spent the card meanwhile, the server must not take points instead.
  const maxPoints = price.points;
  const variables = { programme: calendar.programme.key, date, maxPoints, key: newIdempotencyKey() };
  visit.write("make-up", async () => describeResult(date, await visit.api.makeUp(variables)));
}

/**
 * @param {{cards: number, points: number}} price
 * @param {User["wallet"]} wallet
 */
function describePrice({ cards, points }, wallet) {
  if (cards > 0) return words().price(terms().cards(cards), terms().cards(wallet.makeUpCards));
  return words().price(terms().points(points), terms().points(wallet.points));
}

/**
 * @param {string} date
 * @param {MakeUp} result
 */
function describeResult(date, { status, cardsSpent, pointsSpent, change, milestones }) {
  if (status !== "MADE_UP") return [words().makeUpRefusals[status]];
  const price = cardsSpent ? terms().cards(cardsSpent) : terms().points(pointsSpent);
  // The change is net of the price.
  const gained = {
    points: change.points + pointsSpent,
    freezes: change.freezes,
    makeUpCards: change.makeUpCards + cardsSpent,
  };
  return [words().madeUp(formatDay(date), price), ...describeEarnings(gained, milestones)];
}
