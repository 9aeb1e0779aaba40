// The calendar page: what each control does.

import { byId } from "../shared/dom.js";
import { watchLanguage } from "../shared/language.js";
import { clearNotice } from "../shared/notice.js";
import { userToken } from "../shared/token.js";
import { switchListed } from "./board.js";
import { checkIn } from "./check-in.js";
import { longerHistory } from "./history.js";
import { offerMakeUp } from "./make-up.js";
import { watchMonth } from "./month-grid.js";
import { offerPause, resume } from "./pauses.js";
import { focusScreen, renderScreen } from "./screens.js";
import { Visit } from "./visit.js";
import { acceptZoneOffer, declineZoneOffer } from "./zone.js";

/** @import { BoardKind } from "./types.js" */

/** @type {Visit} */
let visit;

function startVisit() {
  visit?.end();
  visit = new Visit(userToken.current(), () => renderScreen(visit));
  clearNotice();
  renderScreen(visit);
  visit.load();
}

/** @type {(id: string, action: () => void) => void} */
const onClick = (id, action) => byId(id).addEventListener("click", action);

/** @type {(id: string, action: (value: string) => void) => void} */
function onChoice(id, action) {
  byId(id).addEventListener("click", ({ target }) => {
    const button = /** @type {Element} */ (target).closest("button");
    if (button) action(button.value);
  });
}

onChoice("programmes", (programme) => {
  // In the address, it outlives a reload and can be linked to.
  history.replaceState(null, "", `?programme=${programme}`);
  visit.look({ programme, month: null });
});
onClick("check-in", () => checkIn(visit));
onClick("previous-month", () => visit.turnMonth(-1));
onClick("next-month", () => visit.turnMonth(1));
onClick("this-month", () => visit.look({ month: null }));
watchMonth(
  (by) => visit.turnMonth(by),
  (date) => offerMakeUp(visit, date),
);
onClick("pause", () => offerPause(visit));
onClick("resume", () => resume(visit));
onChoice("board-kinds", (board) => visit.look({ board: /** @type {BoardKind} */ (board) }));
onClick("listed", () => switchListed(visit));
onClick("more-history", () => visit.look({ historyLength: longerHistory(visit.view.historyLength) }));
onClick("use-zone", () => acceptZoneOffer(visit));
onClick("keep-zone", () => {
  if (visit.calendar) declineZoneOffer(visit.calendar.me);
  focusScreen(visit);
});
onClick("retry", () => visit.load());
onClick("forget-token", () => {
  userToken.forget();
  startVisit();
});
byId("token-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const input = /** @type {HTMLInputElement} */ (byId("token"));
  userToken.keep(input.value);
  input.value = "";
  startVisit();
});
watchLanguage(() => {
  if (!visit.writing) clearNotice();
  renderScreen(visit);
});
// Another tab or device may have written meanwhile.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) visit.load();
});
userToken.watch(startVisit);
startVisit();
