// Mending, pausing and revoking a user's days in one programme.

import { formatDay, formatDays, shiftDay } from "../../shared/dates.js";
import { ActionDialog } from "../parts/action-dialog.js";
import { lengthOf, objectionToSpan, spanFields } from "../parts/days.js";
import { programmeName } from "../parts/layout.js";
import { words as common } from "../words.js";
import { walletSentence, words } from "./action-words.js";
import { AMOUNTS } from "./api.js";

/** @import { Amounts } from "../../shared/terms.js" */
/** @import { Session } from "../session.js" */
/** @import { User } from "./api.js" */

const TARGET = "$userId: ID!, $programme: String!";

/** @param {User} user */
export function targetOf({ id, standing }) {
  return { userId: id, programme: standing.programme.key };
}

/**
 * @param {User} user
 * @returns {[string, string][]}
 */
export function aboutStanding({ id, standing }) {
  return [
    [common().user, id],
    [common().programme, programmeName(standing.programme)],
  ];
}

/** @type {(session: Session, user: User) => boolean} */
export const mayMend = (session, user) =>
  session.maySupport && !user.blocked && !user.standing.programme.archived;

/**
 * @param {Session} session
 * @param {User} user
 * @param {string} [day]
 */
export function mendDay(session, user, day) {
  const { lastBreak, programme } = user.standing;
  const yesterday = shiftDay(user.today, -1);
  // A week falls short on no day in particular.
  const likely = programme.daysAWeek ? "" : (lastBreak?.date ?? "");
  return new ActionDialog({
    ...words().mend,
    about: aboutStanding(user),
    fields: [{ name: "date", kind: "date", label: common().date, required: true, max: yesterday }],
    values: { date: day ?? likely },
    reasonHint: common().reasonHint,
    plan: ({ date }) => [words().willMend(formatDay(date)), words().mendTerms],
    async send(values) {
      /** @type {{makeUp: {status: string, change: Amounts}}} */
      const { makeUp } = await session.ask(
        `mutation Mend(${TARGET}, $date: Date!, $reason: String!, $key: String!) {
          makeUp(userId: $userId, programme: $programme, date: $date, free: true, reason: $reason, idempotencyKey: $key) {
            status change ${AMOUNTS}
          }
        }`,
        { ...targetOf(user), ...values },
      );
      if (makeUp.status !== "MADE_UP") return { refusal: words().mendRefusals[makeUp.status] ?? makeUp.status };
      return { done: [words().mended(formatDay(values.date)), walletSentence(makeUp.change)] };
    },
  }).show(session);
}

/** @type {(session: Session, user: User) => Promise<void>} */
export function pause(session, user) {
  return new ActionDialog({
    ...words().pause,
    about: aboutStanding(user),
    fields: spanFields(),
    values: { from: user.today, to: user.today },
    reasonHint: common().reasonHint,
    objection: objectionToSpan,
    plan(span) {
      const effect = user.standing.programme.daysAWeek ? words().pausedWeeks : words().pausedDays;
      return [words().willPause(formatDays(span.from, span.to), lengthOf(span)), effect];
    },
    async send({ from, to, reason }) {
      /** @type {{pause: {status: string}}} */
      const reply = await session.ask(
        `mutation Pause(${TARGET}, $from: Date!, $to: Date!, $reason: String!) {
          pause(userId: $userId, programme: $programme, from: $from, to: $to, reason: $reason) { status }
        }`,
        { ...targetOf(user), from, to, reason },
      );
      if (reply.pause.status !== "SAVED") return { refusal: words().pauseTooOld };
      return { done: [words().paused(formatDays(from, to))] };
    },
  }).show(session);
}

/** @type {(session: Session, user: User) => Promise<void>} */
export function resume(session, user) {
  return new ActionDialog({
    ...words().resume,
    about: aboutStanding(user),
    fields: [],
    values: {},
    reasonHint: null,
    plan: () => [words().willResume(formatDay(user.today))],
    async send() {
      const mutation = `mutation Resume(${TARGET}) { resume(userId: $userId, programme: $programme) { status } }`;
      await session.ask(mutation, targetOf(user));
      return { done: [words().resumed] };
    },
  }).show(session);
}

/** @type {(session: Session, user: User) => Promise<void>} */
export function revokeDays(session, user) {
  return new ActionDialog({
    ...words().revoke,
    isHarsh: true,
    about: aboutStanding(user),
    fields: spanFields({ max: user.today }),
    values: { from: "", to: "" },
    reasonHint: common().reasonHint,
    objection: objectionToSpan,
    plan: ({ from, to }) => [words().willRevoke(formatDays(from, to)), words().revokeTerms],
    async send(values) {
      /** @type {{revokeCheckIns: {dates: string[], unpaidDates: string[], change: Amounts}}} */
      const { revokeCheckIns } = await session.ask(
        `mutation Revoke(${TARGET}, $from: Date!, $to: Date!, $reason: String!, $key: String!) {
          revokeCheckIns(userId: $userId, programme: $programme, from: $from, to: $to, reason: $reason, idempotencyKey: $key) {
            dates unpaidDates change ${AMOUNTS}
          }
        }`,
        { ...targetOf(user), ...values },
      );
      const { dates, unpaidDates, change } = revokeCheckIns;
      if (dates.length === 0) return { refusal: words().nothingToRevoke };
      const done = [words().revoked(dates.length), walletSentence(change)];
      if (unpaidDates.length > 0) done.push(words().unpaid(unpaidDates.length));
      return { done };
    },
  }).show(session);
}
