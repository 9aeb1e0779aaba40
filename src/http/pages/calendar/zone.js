// Keeping the user's days in step with the browser's time zone.

import { byId, setText } from "../shared/dom.js";
import { RequestError } from "../shared/request.js";
import { allTabs, thisTab } from "../shared/storage.js";
import { words } from "./messages.js";

/** @import { Api } from "./api.js" */
/** @import { Overview, User } from "./types.js" */
/** @import { Visit } from "./visit.js" */

function browserZone() {
  return Intl.DateTimeFormat().resolvedOptions().timeZone;
}

/**
 * A user with no zone and no history gets the browser's before they see a date.
 * @param {Api} api
 * @param {Overview} overview
 * @returns {Promise<boolean>} Whether it was set.
 */
export async function adoptBrowserZoneIfNew(api, { me, standing }) {
  if (me.hasTimeZone || standing.ever.firstSignDate) return false;
  const isNew = me.standings.every((other) => other.bestStreak === 0 && other.daysThisWeek === 0);
  return isNew && maySetBrowserZone() && setBrowserZone(api);
}

/**
 * False if the server refuses, as it does a zone that it does not know. The calendar works anyway.
 * @param {Api} api
 */
async function setBrowserZone(api) {
  try {
    await api.setTimeZone(browserZone());
    return true;
  } catch (error) {
    if (!(error instanceof RequestError) || error.isOutage) throw error;
    if (error.code === "BAD_USER_INPUT") thisTab.set("refused-zone", browserZone());
    return false;
  }
}

function maySetBrowserZone() {
  return document.body.dataset.usersSetZone !== "false" && thisTab.get("refused-zone") !== browserZone();
}

/** @param {User} user */
export function renderZoneOffer(user) {
  const wasDeclined = allTabs.get("declined-zone") === describeMove(user);
  byId("zone-offer").hidden = wasDeclined || !maySetBrowserZone() || showsBrowserTime(user.timeZone);
  setText("zone-question", words().zoneQuestion(user.timeZone, browserZone()));
  setText("use-zone", words().useZone(browserZone()));
}

/** @param {Visit} visit */
export function acceptZoneOffer(visit) {
  return visit.write("zone", async () => {
    const isSet = await setBrowserZone(visit.api);
    return [isSet ? words().zoneSet(browserZone()) : words().zoneRefused];
  });
}

/** @param {User} user */
export function declineZoneOffer(user) {
  allTabs.set("declined-zone", describeMove(user));
  renderZoneOffer(user);
}

/** @param {User} user */
function describeMove({ id, timeZone }) {
  return JSON.stringify([id, timeZone, browserZone()]);
}

/**
 * Compares clocks and not names, since one zone can have several names.
 * @param {string} timeZone
 */
function showsBrowserTime(timeZone) {
  const now = new Date();
  try {
    return now.toLocaleString("en", { timeZone }) === now.toLocaleString("en");
  } catch {
    // The zone is newer than the browser.
    return false;
  }
}
