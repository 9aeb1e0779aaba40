// What the coming days will pay. Past days are left out: imported and made-up ones paid nothing,
// and the policy may have changed since.

import { shiftDay } from "../shared/dates.js";
import { byId, element, setText } from "../shared/dom.js";
import { formatNumber, joinSentences } from "../shared/language.js";
import { terms } from "../shared/terms.js";
import { describeAmounts } from "./amounts.js";
import { words } from "./messages.js";
import { isOpenOn } from "./programme.js";

/** @import { Calendar } from "./types.js" */

const DAYS_SHOWN = 7;

/** @param {Calendar} calendar */
export function renderRewards(calendar) {
  byId("rewards").hidden = calendar.me.blocked || !isOpenOn(calendar.programme, nextDate(calendar));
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
  byId("ladder-note").hidden = items.length === 0;
  // Long numbers get wider rungs, on a second row if need be.
  ladder.style.setProperty("--digits", String(Math.max(0, ...rungs.map(({ amount }) => amount.length))));
  setText("next-reward", describeNextReward(calendar));
}

/** @param {Calendar} calendar */
function nextDate({ me, standing }) {
  return standing.signed ? shiftDay(me.today, 1) : me.today;
}

/**
 * The ladder from the next check-in on, for a user who comes every day.
 * @param {Calendar} calendar
 */
function comingRungs(calendar) {
  const { standing, programme, policy } = calendar;
  // A weekly ladder climbs with the weeks that are met, which no date foretells.
  if (programme.daysAWeek) return [];
  const rungs = [];
  let date = nextDate(calendar);
  let { streak, rung } = standing.nextReward;
  while (rungs.length < DAYS_SHOWN && isOpenOn(programme, date)) {
    const points = policy.ladder[rung - 1];
    // The API lists 1,000 rungs.
    if (points === undefined) break;
    rungs.push({ place: policy.repeatsAfter ? rung : streak, points });
    date = shiftDay(date, 1);
    const startsAgain = policy.resetsMonthly && date.endsWith("-01");
    streak = startsAgain ? 1 : streak + 1;
    rung = startsAgain || rung === policy.repeatsAfter ? 1 : rung + 1;
  }
  return rungs;
}

/** @param {Calendar} calendar */
function describeNextReward({ standing: { nextReward, signed, freezes }, policy }) {
  const prize = { points: nextReward.points, freezes: 0, makeUpCards: 0 };
  for (const milestone of nextReward.milestones) {
    prize.freezes += milestone.freezes;
    prize.makeUpCards += milestone.makeUpCards;
  }
  prize.freezes = Math.min(prize.freezes, policy.maxFreezes - freezes);
  return joinSentences([
    words().nextReward(describeAmounts(prize) || terms().points(0), signed),
    ...nextReward.boosts.map(words().boosted),
    ...nextReward.milestones.map(({ key }) => words().willReach(key)),
  ]);
}
