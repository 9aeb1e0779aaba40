// What an admin can change about a user: the wallet, the tier and the block.

import { ActionDialog } from "../parts/action-dialog.js";
import { words as common } from "../words.js";
import { listChange, walletSentence, words } from "./action-words.js";
import { aboutStanding, targetOf } from "./day-actions.js";
import { words as screenWords } from "./words.js";

/** @import { Amounts } from "../../shared/terms.js" */
/** @import { Field } from "../parts/fields.js" */
/** @import { Session } from "../session.js" */
/** @import { User } from "./api.js" */

const MOST_TIER_BYTES = 64;

/** @type {(session: Session, user: User) => Promise<void>} */
export function adjustWallet(session, user) {
  const { maxFreezes } = user.standing.programme.rewardPolicy;
  /** @type {(name: string, label: string, held: number) => Field} */
  const amount = (name, label, held) => ({ name, kind: "number", label, hint: words().holds(held) });
  const fields = [
    amount("points", screenWords().points, user.wallet.points),
    amount("makeUpCards", screenWords().cards, user.wallet.makeUpCards),
  ];
  if (maxFreezes > 0 || user.standing.freezes > 0) {
    fields.push(amount("freezes", screenWords().freezes, user.standing.freezes));
  }
  /** @type {(values: Partial<Amounts>) => Amounts} */
  const changeOf = ({ points = 0, freezes = 0, makeUpCards = 0 }) => ({ points, freezes, makeUpCards });
  return new ActionDialog({
    ...words().adjust,
    about: aboutStanding(user),
    fields,
    values: /** @type {Partial<Amounts>} */ ({}),
    reasonHint: common().reasonHint,
    objection: (values) => (listChange(changeOf(values)) ? null : words().noAmount),
    plan: (values) => [words().willAdjust(listChange(changeOf(values)))],
    async send({ reason, key, ...values }) {
      const change = changeOf(values);
      /** @type {{adjustWallet: {status: string}}} */
      const reply = await session.ask(
        `mutation Adjust($userId: ID!, $programme: String!, $change: WalletChangeInput!, $reason: String!, $key: String!) {
          adjustWallet(userId: $userId, programme: $programme, change: $change, reason: $reason, idempotencyKey: $key) {
            status
          }
        }`,
        { ...targetOf(user), change, reason, key },
      );
      if (reply.adjustWallet.status === "INSUFFICIENT") return { refusal: words().insufficient };
      if (reply.adjustWallet.status === "OVER_LIMIT") return { refusal: words().overLimit(maxFreezes) };
      return { done: [walletSentence(change)] };
    },
  }).show(session);
}

/** @type {(session: Session, user: User) => Promise<void>} */
export function setTier(session, user) {
  const label = screenWords().tier;
  return new ActionDialog({
    ...words().tier,
    about: [[common().user, user.id]],
    fields: [{ name: "tier", kind: "text", label, hint: words().tierHint, maxBytes: MOST_TIER_BYTES }],
    values: { tier: user.tier ?? undefined },
    reasonHint: common().reasonHint,
    objection: ({ tier = null }) => (tier === user.tier ? words().sameTier : null),
    plan: ({ tier }) => [tier ? words().willSetTier : words().willRemoveTier],
    async send({ tier = null, reason }) {
      await updateUser(session, user, { tier, reason });
      return { done: [tier ? words().tierSet : words().tierRemoved] };
    },
  }).show(session);
}

/** @type {(session: Session, user: User, blocked: boolean) => Promise<void>} */
export function setBlocked(session, user, blocked) {
  const { plan, done, ...labels } = blocked ? words().block : words().unblock;
  return new ActionDialog({
    ...labels,
    isHarsh: blocked,
    about: [[common().user, user.id]],
    fields: [],
    values: {},
    reasonHint: common().reasonHint,
    plan: () => [plan],
    async send({ reason }) {
      await updateUser(session, user, { blocked, reason });
      return { done: [done] };
    },
  }).show(session);
}

/**
 * It takes no idempotency key, since setting a value twice changes it once.
 * @param {Session} session
 * @param {User} user
 * @param {{tier?: string | null, blocked?: boolean, reason: string}} update
 */
function updateUser(session, user, update) {
  return session.ask(
    `mutation Update($userId: ID!, $tier: String, $blocked: Boolean, $reason: String!) {
      updateUser(userId: $userId, tier: $tier, blocked: $blocked, reason: $reason) { __typename }
    }`,
    { userId: user.id, ...update },
  );
}
