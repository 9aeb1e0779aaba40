// The user's pauses: days on which a streak waits for them.

import { formatDays, shiftDay } from "../shared/dates.js";
import { ask } from "../shared/dialog.js";
import { byId, element } from "../shared/dom.js";
import { words } from "./messages.js";
import { isOpenOn, userMay } from "./programme.js";

/** @import { Calendar } from "./types.js" */
/** @import { Visit } from "./visit.js" */

/** The API's limit, on how far ahead a pause starts and on how long it lasts. */
const MOST_DAYS = 366;

const fromInput = /** @type {HTMLInputElement} */ (byId("pause-from"));
const toInput = /** @type {HTMLInputElement} */ (byId("pause-to"));

/** @param {Calendar} calendar */
export function renderPauses(calendar) {
  const { me, standing, programme } = calendar;
  const mayPause = userMay(calendar, "PAUSE") && isOpenOn(programme, me.today);
  // Support can pause a user who cannot pause by themselves.
  byId("pauses").hidden = !mayPause && standing.pauses.length === 0;
  byId("pause-list").replaceChildren(
    ...standing.pauses.map(({ from, to }) => element("li", {}, formatDays(from, to))),
  );
  byId("pause").hidden = !mayPause;
  byId("resume").hidden = !mayPause || !standing.pauses.some(({ to }) => to > me.today);
}

/** @param {Visit} visit */
export async function offerPause(visit) {
  if (!visit.calendar || visit.writing) return;
  const { me, standing, programme } = visit.calendar;
  /** @param {string} from */
  const latest = (from) => earlier(shiftDay(from, MOST_DAYS - 1), programme.to);
  const start = standing.signed ? earlier(shiftDay(me.today, 1), programme.to) : me.today;
  Object.assign(fromInput, { min: me.today, max: latest(me.today), value: start });
  Object.assign(toInput, { min: start, max: latest(start), value: start });
  fromInput.oninput = () => {
    if (!fromInput.validity.valid) return;
    Object.assign(toInput, { min: fromInput.value, max: latest(fromInput.value) });
    if (toInput.value < fromInput.value) toInput.value = fromInput.value;
  };
  if ((await ask(/** @type {HTMLDialogElement} */ (byId("pause-dialog")))) !== "yes") return;
  const variables = { programme: programme.key, from: fromInput.value, to: toInput.value };
  visit.write("pause", async () => {
    const { status } = await visit.api.pause(variables);
    if (status !== "SAVED") return [words().pauseRefusals[status]];
    return [words().paused(formatDays(variables.from, variables.to))];
  });
}

/** @param {Visit} visit */
export function resume(visit) {
  if (!visit.calendar) return;
  const { key } = visit.calendar.programme;
  visit.write("resume", async () => {
    await visit.api.resume(key);
    return [words().resumed];
  });
}

/** @type {(date: string, other: string | null) => string} */
function earlier(date, other) {
  return other !== null && other < date ? other : date;
}
