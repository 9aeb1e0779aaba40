// What each action on a user says that it will do, and that it did.

import { counted, formatNumber, language, translated } from "../../shared/language.js";
import { describeChange } from "../../shared/terms.js";

/** @import { Amounts } from "../../shared/terms.js" */

/** @param {Amounts} change */
export function listChange(change) {
  return new Intl.ListFormat(language).format(describeChange(change));
}

/** @param {Amounts} change */
export function walletSentence(change) {
  const amounts = listChange(change);
  return amounts ? words().walletChanged(amounts) : words().walletSame;
}

export const words = translated(
  {
    mend: { title: "Mend a day", confirm: "Mend" },
    pause: { title: "Pause their streak", confirm: "Pause" },
    resume: { title: "End their pause", confirm: "End the pause" },
    revoke: { title: "Revoke check-ins", confirm: "Revoke" },
    adjust: { title: "Adjust their wallet", confirm: "Adjust" },
    tier: { title: "Set their tier", confirm: "Set the tier" },
    block: {
      title: "Block this user",
      confirm: "Block",
      plan: "They will not be able to check in or make up in any programme, and will leave every board. They keep their wallet, but the days that they miss can end their streaks.",
      done: "The user is blocked.",
    },
    unblock: {
      title: "Unblock this user",
      confirm: "Unblock",
      plan: "They will be able to check in and make up again. The days that they missed stay missed.",
      done: "The user is no longer blocked.",
    },
    mendTerms: "It costs them nothing and pays no daily points. It pays any milestone that it reaches, unless the day was revoked.",
    mendRefusals: /** @type {Record<string, string>} */ ({
      ALREADY_CHECKED_IN: "That day is checked in already.",
      DATE_NOT_ALLOWED: "Only a missed or revoked day within the programme's dates can be mended.",
      BLOCKED: "This user is blocked, so their days cannot be mended.",
    }),
    pausedDays: "Missing them breaks no streak, and freezes that were spent on them are freed. They can still check in.",
    pausedWeeks: "Paused days lower the number of check-ins that their week needs. They can still check in.",
    pauseTooOld: "Days that far back are no longer kept, and cannot be paused.",
    resumed: "Their pauses after today are cancelled.",
    revokeTerms: "What those days paid is taken back, even if that leaves their points below zero. The days count as missed, and never pay again.",
    nothingToRevoke: "They have no check-in on those days.",
    noAmount: "Type an amount to give, or one with a minus sign to take.",
    insufficient: "They do not have that much to take. Nothing was changed.",
    tierHint: "Such as vip. Leave it empty for none.",
    sameTier: "Type a different tier to change it.",
    willSetTier: "Boosts for exactly this tier will apply from their next check-in. Points that were paid stay as they are.",
    willRemoveTier: "They will have no tier, so no tier's boosts will apply from their next check-in.",
    tierSet: "The tier is set.",
    tierRemoved: "The tier is removed.",
    walletSame: "Their wallet is unchanged.",
    /** @param {string} amounts */
    walletChanged: (amounts) => `Their wallet changed by ${amounts}.`,
    /** @param {string} day */
    willMend: (day) => `${day} will count as checked in.`,
    /** @param {string} day */
    mended: (day) => `${day} is mended.`,
    /** @type {(days: string, count: number) => string} */
    willPause: (days, count) => `${counted(count, "day")} will be excused: ${days}.`,
    /** @param {string} days */
    paused: (days) => `Paused: ${days}.`,
    /** @param {string} today */
    willResume: (today) => `Every paused day after ${today} will be an ordinary day again.`,
    /** @param {string} days */
    willRevoke: (days) => `Every check-in on these days will be revoked: ${days}.`,
    /** @param {number} count */
    revoked: (count) => `Revoked ${counted(count, "check-in")}.`,
    /** @param {number} count */
    unpaid: (count) => `No payment is on record for ${count} of them, so nothing was taken for those.`,
    /** @param {number} amount */
    holds: (amount) => `They have ${formatNumber(amount)}.`,
    /** @param {string} amounts */
    willAdjust: (amounts) => `Their wallet will change by ${amounts}.`,
    /** @param {number} freezes */
    overLimit: (freezes) => `That is more than a wallet holds. The limit here is ${counted(freezes, "freeze")}. Nothing was changed.`,
  },
  {
    mend: { title: "补签", confirm: "补签" },
    pause: { title: "暂停连签", confirm: "暂停" },
    resume: { title: "结束暂停", confirm: "结束暂停" },
    revoke: { title: "撤销签到", confirm: "撤销" },
    adjust: { title: "调整钱包", confirm: "调整" },
    tier: { title: "设置等级", confirm: "设置等级" },
    block: {
      title: "封禁该用户",
      confirm: "封禁",
      plan: "该用户将无法在任何活动中签到或补签，并从所有排行榜移除。钱包保留，但漏签仍可能中断连签。",
      done: "已封禁该用户。",
    },
    unblock: {
      title: "解除封禁",
      confirm: "解除封禁",
      plan: "该用户将可以重新签到和补签。已漏签的日子保持不变。",
      done: "已解除封禁。",
    },
    mendTerms: "用户无需付费，也不会获得当日积分。若因此达成里程碑则照常发放（被撤销的日子除外）。",
    mendRefusals: {
      ALREADY_CHECKED_IN: "这一天已经签过了。",
      DATE_NOT_ALLOWED: "只能补签活动期内漏签或被撤销的日子。",
      BLOCKED: "该用户已被封禁，无法补签。",
    },
    pausedDays: "这些天不签到也不会中断连签，已为其用掉的冻结卡会释放。用户仍然可以签到。",
    pausedWeeks: "暂停的日子会降低当周所需的签到天数。用户仍然可以签到。",
    pauseTooOld: "那么早的记录已清理，无法暂停。",
    resumed: "今天之后的暂停已取消。",
    revokeTerms: "这些天发放的奖励将被收回，积分可能因此变为负数。这些天按漏签计算，且不会再发放奖励。",
    nothingToRevoke: "这些天没有签到记录。",
    noAmount: "请填写要发放的数量；要扣除则填负数。",
    insufficient: "用户没有这么多可扣除，未做任何更改。",
    tierHint: "例如 vip。留空表示没有等级。",
    sameTier: "填写不同的等级即可更改。",
    willSetTier: "从下次签到起，适用与该等级完全一致的加成。已发放的积分不变。",
    willRemoveTier: "该用户将没有等级，从下次签到起不再享受等级加成。",
    tierSet: "等级已设置。",
    tierRemoved: "等级已移除。",
    walletSame: "钱包没有变化。",
    walletChanged: (amounts) => `钱包变动：${amounts}。`,
    willMend: (day) => `${day}将算作已签到。`,
    mended: (day) => `已补签${day}。`,
    willPause: (days, count) => `以下 ${count} 天将免签：${days}。`,
    paused: (days) => `已暂停：${days}。`,
    willResume: (today) => `${today}之后所有暂停的日子都将恢复正常。`,
    willRevoke: (days) => `将撤销以下日期的全部签到：${days}。`,
    revoked: (count) => `已撤销 ${count} 次签到。`,
    unpaid: (count) => `其中 ${count} 次没有发放记录，因此未收回奖励。`,
    holds: (amount) => `现有 ${formatNumber(amount)}。`,
    willAdjust: (amounts) => `钱包将变动：${amounts}。`,
    overLimit: (freezes) => `超过了钱包的上限（此活动最多 ${freezes} 张冻结卡），未做任何更改。`,
  },
);
