// Who the user is, and what they hold in every programme.

import { formatShortDay } from "../../shared/dates.js";
import { element } from "../../shared/dom.js";
import { formatNumber } from "../../shared/language.js";
import { badge, button, heading, labelled, row, screenTitle, verbatim } from "../parts/layout.js";
import { words as common } from "../words.js";
import { adjustWallet, setBlocked, setTier } from "./account-actions.js";
import { words } from "./words.js";

/** @import { Session } from "../session.js" */
/** @import { User } from "./api.js" */

/**
 * @param {Session} session
 * @param {User} user
 */
export function profileCard(session, user) {
  const title = row(screenTitle(verbatim(user.id)));
  if (user.blocked) title.append(badge(words().blocked, "bad"));
  if (!user.listed) title.append(badge(words().unlisted));
  const wallet = labelled("figures", [
    [words().points, formatNumber(user.wallet.points)],
    [words().freezes, formatNumber(user.standing.freezes)],
    [words().cards, formatNumber(user.wallet.makeUpCards)],
  ]);
  const facts = labelled("facts", [
    [words().timeZone, user.timeZone],
    [words().theirToday, formatShortDay(user.today)],
    [words().tier, user.tier === null ? common().none : verbatim(user.tier)],
    [words().boardName, user.boardName === null ? common().none : verbatim(user.boardName)],
  ]);
  return element(
    "section",
    { id: "profile", class: "card" },
    heading(title, row(...actions(session, user))),
    heading(wallet, facts),
  );
}

/**
 * @param {Session} session
 * @param {User} user
 */
function actions(session, user) {
  if (!session.isAdmin) return [];
  const buttons = [
    button("set-tier", words().setTier, () => setTier(session, user)),
    button("block", user.blocked ? words().unblock : words().block, () => setBlocked(session, user, !user.blocked)),
  ];
  if (user.standing.programme.archived) return buttons;
  return [button("adjust", words().adjust, () => adjustWallet(session, user)), ...buttons];
}
