// The calendar page: what each control does.

import { byId } from "../shared/dom.js";
import { watchLanguage } from "../shared/language.js";
import { userToken } from "../shared/token.js";
import { checkIn } from "./check-in.js";
import { offerMakeUp } from "./make-up.js";
import { watchMonth } from "./month-grid.js";
import { clearNotice } from "./notice.js";
import { focusScreen, renderScreen } from "./screens.js";
import { Visit } from "./visit.js";
import { acceptZoneOffer, declineZoneOffer } from "./zone.js";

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

onClick("check-in", () => checkIn(visit));
onClick("previous-month", () => visit.turnMonth(-1));
onClick("next-month", () => visit.turnMonth(1));
onClick("this-month", () => {
  visit.followToday();
  visit.load();
});
watchMonth(
  (by) => visit.turnMonth(by),
  (date) => offerMakeUp(visit, date),
);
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
