// Shows what a make-up costs before anything is spent.

import { formatDay } from "../shared/dates.js";
import { byId, setText } from "../shared/dom.js";
import { words } from "./messages.js";

/** @import { Calendar, Wallet } from "./api.js" */

const makeUpDialog = /** @type {HTMLDialogElement} */ (byId("make-up"));

/**
 * @param {string} date
 * @param {Calendar} calendar
 * @returns {Promise<boolean>} Whether the user agreed.
 */
export function confirmMakeUp(date, { me, rewardPolicy }) {
  const { terms, affordable } = makeUpTerms(me.wallet, rewardPolicy.makeUpPrice);
  setText("make-up-day", formatDay(date));
  setText("make-up-terms", terms);
  byId("make-up-confirm").hidden = !affordable;
  makeUpDialog.returnValue = "";
  makeUpDialog.showModal();
  return new Promise((resolve) => {
    makeUpDialog.addEventListener("close", () => resolve(makeUpDialog.returnValue === "yes"), {
      once: true,
    });
  });
}

export function dismissMakeUp() {
  makeUpDialog.close();
}

/**
 * A card pays first, as on the server.
 * @param {Wallet} wallet
 * @param {number | null} price
 */
function makeUpTerms({ points, makeUpCards }, price) {
  const say = words();
  if (makeUpCards > 0) {
    return { terms: say.price(say.cards(1), say.cards(makeUpCards)), affordable: true };
  }
  if (price === null) return { terms: say.needsCard, affordable: false };
  const affordable = points >= price;
  const sentence = affordable ? say.price : say.tooDear;
  return { terms: sentence(say.points(price), say.points(points)), affordable };
}

byId("make-up-confirm").addEventListener("click", () => makeUpDialog.close("yes"));
byId("make-up-cancel").addEventListener("click", dismissMakeUp);
