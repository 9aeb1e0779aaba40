import { counted, translated } from "../../shared/language.js";

export const words = translated(
  {
    title: "Why their last streak ended",
    noBreak: "No streak of theirs has ended in the last 12 months.",
    neverCheckedIn: "This programme has no check-in under this id. If it should, check the id's spelling.",
    missed: "They did not check in that day, and no freeze covered it.",
    missedGoal: "They did not reach that day's goal, and no freeze covered it.",
    noFreezeLeft: "They have no freeze left.",
    noFreezes: "This programme has no freezes.",
    freezesNow: "A freeze is used only as a day ends, so those they hold now do not reach back.",
    revoked: "That day's check-in was revoked, and no freeze or excuse covers a revoked day.",
    notKept: "Those days are no longer kept, so the cause cannot be told.",
    notBack: "They have not checked in since.",
    /** @type {(length: number, day: string) => string} */
    dailyEnded: (length, day) => `A streak of ${counted(length, "day")} ended on ${day}.`,
    /** @param {number} days */
    frozenBefore: (days) => `Freezes had covered ${counted(days, "day")} since their last check-in.`,
    /** @param {string} day */
    back: (day) => `It was the only day lost before their next check-in, on ${day}.`,
    /** @type {(days: number, day: string) => string} */
    backAfter: (days, day) => `They lost ${counted(days, "more day")} before their next check-in, on ${day}.`,
    /** @type {(length: number, days: string) => string} */
    weeklyEnded: (length, days) => `A streak of ${counted(length, "week")} ended when the week of ${days} fell short.`,
    /** @type {(days: number, target: number) => string} */
    shortOf: (days, target) => `It has ${counted(days, "check-in")}, and the programme asks for ${target} a week.`,
    /** @param {number} days */
    short: (days) => `It has ${counted(days, "check-in")}, fewer than the programme asked for at the time.`,
    /** @param {number} days */
    revokedInWeek: (days) => `That leaves out ${counted(days, "revoked check-in")}.`,
    /** @param {number} days */
    excusedInWeek: (days) => `It was still too few after allowing for ${counted(days, "excused day")}.`,
  },
  {
    title: "上一次连签为何中断",
    noBreak: "最近 12 个月内没有连签中断。",
    neverCheckedIn: "该 ID 在此活动中没有签到记录。如果应该有，请检查 ID 是否输入正确。",
    missed: "当天没有签到，也没有冻结卡抵扣。",
    missedGoal: "当天没有达成目标，也没有冻结卡抵扣。",
    noFreezeLeft: "该用户已没有冻结卡。",
    noFreezes: "此活动不提供冻结卡。",
    freezesNow: "冻结卡只在一天结束时使用，现在持有的不能抵扣过去的日子。",
    revoked: "当天的签到被撤销了，冻结卡和免签都不能抵扣被撤销的日子。",
    notKept: "那些日子的记录已清理，无法判断原因。",
    notBack: "此后没有再签到。",
    dailyEnded: (length, day) => `${length} 天的连签在${day}中断。`,
    frozenBefore: (days) => `上次签到之后，冻结卡已抵扣了 ${days} 天。`,
    back: (day) => `到${day}再次签到之前，只缺这一天。`,
    backAfter: (days, day) => `到${day}再次签到之前，还缺另外 ${days} 天。`,
    weeklyEnded: (length, days) => `${length} 周的连签因 ${days} 这一周未达标而中断。`,
    shortOf: (days, target) => `该周签到 ${days} 天，活动要求每周 ${target} 天。`,
    short: (days) => `该周签到 ${days} 天，少于活动当时的要求。`,
    revokedInWeek: (days) => `另有 ${days} 次签到被撤销，不计在内。`,
    excusedInWeek: (days) => `扣除 ${days} 个免签日后仍然不够。`,
  },
);
