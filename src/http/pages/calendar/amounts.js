// Points, freezes and cards, in words.

import { language } from "../shared/language.js";
import { terms } from "../shared/terms.js";
import { words } from "./messages.js";

/** @import { Amounts } from "./types.js" */

/**
 * Such as "55 points and 1 freeze". Empty if nothing is gained.
 * @param {Amounts} amounts
 */
export function describeAmounts({ points, freezes, makeUpCards }) {
  const parts = [];
  if (points > 0) parts.push(terms().points(points));
  if (freezes > 0) parts.push(terms().freezes(freezes));
  if (makeUpCards > 0) parts.push(terms().cards(makeUpCards));
  return new Intl.ListFormat(language).format(parts);
}

/**
 * The sentences for what a write earned.
 * @param {Amounts} gained What the wallet really gained, which its limits can make less than a prize.
 * @param {{key: string}[]} milestones
 */
export function describeEarnings(gained, milestones) {
  const sentences = milestones.map(({ key }) => words().reached(key));
  const earned = describeAmounts(gained);
  if (earned) sentences.push(words().earned(earned));
  return sentences;
}
