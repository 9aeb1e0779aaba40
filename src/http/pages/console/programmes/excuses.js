// Excusing days for everyone, and taking that back.

import { formatDays, shiftDay } from "../../shared/dates.js";
import { element } from "../../shared/dom.js";
import { ActionDialog } from "../parts/action-dialog.js";
import { latestToday, lengthOf, objectionToSpan, readersToday, spanFields } from "../parts/days.js";
import { button, heading, programmeName, verbatim } from "../parts/layout.js";
import { words as common } from "../words.js";
import { words } from "./words.js";

/** @import { Session } from "../session.js" */
/** @import { Programme } from "./list.js" */

const MOST_DAYS_BACK = 90;

/**
 * Those that are recent enough to be asked about, and those to come.
 * @param {Session} session
 * @param {Programme} programme
 */
export function excuseList(session, programme) {
  const recent = programme.excuses.filter(({ to }) => to >= shiftDay(readersToday(), -MOST_DAYS_BACK));
  if (recent.length === 0) return [];
  const lines = recent.map((excuse) => {
    const line = heading(element("p", {}, `${formatDays(excuse.from, excuse.to)} · `, verbatim(excuse.reason)));
    if (session.isAdmin && !programme.archived && excuse.to > latestToday()) {
      line.append(button("", words().takeBackButton, () => cancelExcuse(session, programme, excuse)));
    }
    return line;
  });
  return [element("div", { class: "note" }, element("h4", {}, words().excusedDays), ...lines)];
}

/**
 * @param {Session} session
 * @param {Programme[]} programmes
 */
export function excuseEveryone(session, programmes) {
  const today = readersToday();
  /** @type {[string | null, string][]} */
  const options = programmes.map((programme) => [programme.key, programmeName(programme)]);
  return new ActionDialog({
    ...words().excuse,
    about: [],
    fields: [
      { name: "programme", kind: "one", label: common().programme, options: [[null, words().everyProgramme], ...options] },
      ...spanFields({ min: shiftDay(today, -MOST_DAYS_BACK) }),
    ],
    values: { programme: null, from: today, to: today },
    reasonHint: words().publicReason,
    objection: objectionToSpan,
    plan: (span) => [words().willExcuse(formatDays(span.from, span.to), lengthOf(span)), words().excuseTerms],
    async send({ programme, from, to, reason }) {
      await session.ask(
        `mutation Excuse($programme: String, $from: Date!, $to: Date!, $reason: String!) {
          excuseEveryone(programme: $programme, from: $from, to: $to, reason: $reason) { __typename }
        }`,
        { programme, from, to, reason },
      );
      return { done: [words().excused(formatDays(from, to))] };
    },
  }).show(session);
}

/**
 * @param {Session} session
 * @param {Programme} programme
 * @param {{from: string, to: string}} excuse
 */
function cancelExcuse(session, programme, excuse) {
  const from = excuse.from > latestToday() ? excuse.from : shiftDay(latestToday(), 1);
  const days = formatDays(from, excuse.to);
  return new ActionDialog({
    ...words().takeBack,
    isHarsh: true,
    about: [[common().programme, programmeName(programme)]],
    fields: [],
    values: {},
    reasonHint: null,
    plan: () => [words().willTakeBack(days), words().begunDaysStay],
    async send() {
      await session.ask(
        `mutation CancelExcuse($programme: String!, $from: Date!, $to: Date!) {
          cancelExcuse(programme: $programme, from: $from, to: $to) { __typename }
        }`,
        { programme: programme.key, from, to: excuse.to },
      );
      return { done: [words().takenBack] };
    },
  }).show(session);
}
