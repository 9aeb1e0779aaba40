// The stretch of the reward ladder that holds the user's next check-in.

import { byId, element, setText } from "../shared/dom.js";
import { language } from "../shared/language.js";
import { words } from "./messages.js";

/** @import { Calendar, Milestone } from "./api.js" */

const RUNGS_SHOWN = 7;

/** @param {Calendar} calendar */
export function renderRewards({ me: { nextReward, signed }, rewardPolicy: { ladder } }) {
  const first = nextReward.streak - ((nextReward.streak - 1) % RUNGS_SHOWN);
  const rungs = Array.from({ length: RUNGS_SHOWN }, (_, offset) => first + offset).flatMap((day) => {
    // The API lists 1,000 rungs. Past them, only the next one is known.
    const points = day === nextReward.streak ? nextReward.points : ladder[day - 1];
    return points === undefined ? [] : [rung(day, points, nextReward.streak)];
  });
  byId("ladder").replaceChildren(...rungs);
  const sentences = [
    words().nextReward(words().points(nextReward.points), signed),
    ...nextReward.milestones.map(describeMilestone),
  ];
  setText("next-reward", sentences.join(" "));
}

/**
 * @param {number} day
 * @param {number} points
 * @param {number} nextDay
 */
function rung(day, points, nextDay) {
  const item = element(
    "li",
    day === nextDay ? { "aria-current": "step" } : {},
    element("span", {}, words().rung(day)),
    element("b", {}, `+${points}`),
  );
  if (day < nextDay) {
    item.className = "earned";
    item.append(element("span", { class: "spoken" }, words().rungEarned));
  }
  return item;
}

/** @param {Milestone} milestone */
export function describeMilestone({ key, points, freezes, makeUpCards }) {
  const prizes = [
    points ? words().points(points) : "",
    freezes ? words().freezes(freezes) : "",
    makeUpCards ? words().cards(makeUpCards) : "",
  ].filter(Boolean);
  // A milestone may pay nothing here, and only tell a reward service.
  return words().milestone(key, new Intl.ListFormat(language).format(prizes) || "✓");
}
