// The user, their streak and their wallet.

import { formatDay } from "../shared/dates.js";
import { setText } from "../shared/dom.js";
import { formatNumber } from "../shared/language.js";
import { words } from "./messages.js";

/** @import { Calendar } from "./types.js" */

/** @param {Calendar} calendar */
export function renderToday({ me, standing: { streak } }) {
  setText("user", me.id);
  setText("zone", me.timeZone);
  setText("today", formatDay(me.today));
  setText("streak", formatNumber(streak.length));
  setText("streak-unit", words().streakUnit(streak.length));
  setText("points", formatNumber(me.wallet.points));
  setText("freezes", formatNumber(me.wallet.freezes));
  setText("cards", formatNumber(me.wallet.makeUpCards));
}
