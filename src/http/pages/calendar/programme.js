// What a programme allows, and the row of the user's open ones.

import { formatShortDay } from "../shared/dates.js";
import { byId, element, replaceChoices, setText } from "../shared/dom.js";
import { words } from "./messages.js";

/** @import { Overview, Programme, UserAction } from "./types.js" */

/**
 * @param {Overview} calendar
 * @param {UserAction} action
 */
export function userMay({ me, programme }, action) {
  if (programme.archived || !programme.userMay.includes(action)) return false;
  if (action === "PAUSE") return true;
  // Only the backend knows how far a user has come towards a goal.
  return !me.blocked && !(action === "CHECK_IN" && programme.goal > 1);
}

/**
 * @param {Programme} programme
 * @param {string} date
 */
export function isOpenOn({ archived, from, to }, date) {
  return !archived && (from ?? date) <= date && date <= (to ?? date);
}

/**
 * Monday is 1.
 * @param {Programme} programme
 */
export function firstWeekday({ weekStarts }) {
  return ["MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN"].indexOf(weekStarts) + 1;
}

/** @param {{key: string, name: string}} programme */
export function nameOf({ key, name }) {
  // An unnamed programme is called by its key, and this key means nothing to a user.
  return key === "default" && name === key ? words().labels.title : name;
}

/** @param {Overview} calendar */
export function renderProgrammes({ me, standing, programme }) {
  const listed = me.standings.filter((open) => open.programme.key === "default");
  listed.push(...me.standings.filter((open) => open.programme.key !== "default"));
  // A link can lead to one that is not open.
  if (!listed.some((open) => open.programme.key === programme.key)) listed.push({ ...standing, programme });
  const buttons = listed.map(({ signed, programme: other }) => {
    const button = element("button", { value: other.key }, element("bdi", {}, nameOf(other)));
    if (signed) button.append(element("span", { role: "img", "aria-label": words().doneToday }, " ✓"));
    return button;
  });
  replaceChoices("programmes", buttons, programme.key);
  byId("programmes").hidden = listed.length === 1 && programme.key === "default";
  const { to } = programme;
  setText("last-day", to && to >= me.today ? words().openUntil(formatShortDay(to)) : "");
}
