// The user's streak in one programme, and what can be done about it.

import { formatDays, formatInstant } from "../../shared/dates.js";
import { element } from "../../shared/dom.js";
import { formatNumber } from "../../shared/language.js";
import { button, card, labelled, programmeName, quiet, row, verbatim } from "../parts/layout.js";
import { words as common } from "../words.js";
import { mayMend, mendDay, pause, resume, revokeDays } from "./day-actions.js";
import { words } from "./words.js";

/** @import { Session } from "../session.js" */
/** @import { User } from "./api.js" */

/**
 * @param {Session} session
 * @param {User} user
 * @param {HTMLElement} lastBreak
 */
export function standingCard(session, user, lastBreak) {
  const { programme, streak, bestStreak, daysThisWeek, progress, pauses } = user.standing;
  const inUnits = programme.daysAWeek ? common().weeks : common().days;
  /** @type {[string, string][]} */
  const figures = [
    [words().streak, inUnits(streak.length)],
    [words().bestStreak, inUnits(bestStreak)],
  ];
  if (programme.daysAWeek) figures.push([words().thisWeek, common().days(daysThisWeek)]);
  if (programme.goal > 1) figures.push([words().goal, `${formatNumber(progress)} / ${formatNumber(programme.goal)}`]);

  const notes = pauses.map(({ from, to }) => words().paused(formatDays(from, to)));
  if (streak.endsAt) notes.unshift(words().endsAt(formatInstant(streak.endsAt)));
  if (programme.archived) notes.push(words().archived);
  return card(
    verbatim(programmeName(programme)),
    labelled("figures", figures),
    ...notes.map((note) => quiet(note)),
    element("div", { id: "last-break", class: "note" }, lastBreak),
    row(...actions(session, user)),
  );
}

/**
 * @param {Session} session
 * @param {User} user
 */
function actions(session, user) {
  const { programme, pauses } = user.standing;
  if (!session.maySupport || programme.archived) return [];
  const buttons = [];
  if (mayMend(session, user)) {
    buttons.push(button("mend", words().mend, () => mendDay(session, user), { class: "primary" }));
  }
  buttons.push(button("pause", words().pause, () => pause(session, user)));
  if (pauses.some(({ to }) => to > user.today)) {
    buttons.push(button("resume", words().resume, () => resume(session, user)));
  }
  if (session.isAdmin) buttons.push(button("revoke", words().revoke, () => revokeDays(session, user)));
  return buttons;
}
