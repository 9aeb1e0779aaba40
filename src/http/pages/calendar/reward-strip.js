// What the coming days will pay. Past days are left out: imported and made-up ones paid nothing,
// and the policy may have changed since.

import { shiftDay } from "../shared/dates.js";
import { byId, element, setText } from "../shared/dom.js";
import { formatNumber, joinSentences } from "../shared/language.js";
import { describeAmounts } from "./amounts.js";
import { words } from "./messages.js";

/** @import { Calendar } from "./types.js" */

const DAYS_SHOWN = 7;

/** @param {Calendar} calendar */
export function renderRewards(calendar) {
  const rungs = comingRungs(calendar).map(({ place, points }) => ({
    label: words().rung(place),
    amount: `+${formatNumber(points)}`,
  }));
  const items = rungs.map(({ label, amount }) =>
    element("li", {}, element("span", {}, label), element("b", {}, amount)),
  );
  items[0]?.setAttribute("aria-current", "step");
  const ladder = byId("ladder");
  ladder.replaceChildren(...items);
  // Long numbers get wider rungs, on a second row if need be.
  ladder.style.setProperty("--digits", String(Math.max(0, ...rungs.map(({ amount }) => amount.length))));
  setText("next-reward", describeNextReward(calendar));
}

/**
 * The ladder from the next check-in on, for a user who comes every day.
 * @param {Calendar} calendar
 */
function comingRungs({ me, standing, policy }) {
  const rungs = [];
  let date = standing.signed ? shiftDay(me.today, 1) : me.today;
  let place = standing.nextReward.streak;
  while (rungs.length < DAYS_SHOWN) {
    const points = policy.ladder[place - 1];
    // The API lists 1,000 rungs.
    if (points === undefined) break;
    rungs.push({ place, points });
    date = shiftDay(date, 1);
    place = policy.resetsMonthly && date.endsWith("-01") ? 1 : place + 1;
  }
  return rungs;
}

/** @param {Calendar} calendar */
function describeNextReward({ me, standing: { nextReward, signed }, policy }) {
  const prize = { points: nextReward.points, freezes: 0, makeUpCards: 0 };
  for (const milestone of nextReward.milestones) {
    prize.freezes += milestone.freezes;
    prize.makeUpCards += milestone.makeUpCards;
  }
  prize.freezes = Math.min(prize.freezes, policy.maxFreezes - me.wallet.freezes);
  return joinSentences([
    words().nextReward(describeAmounts(prize) || words().points(0), signed),
    ...nextReward.milestones.map(({ key }) => words().willReach(key)),
  ]);
}
