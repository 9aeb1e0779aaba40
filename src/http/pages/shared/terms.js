// What every page calls the things in a wallet, and the kinds of day, excuse and board.

import { counted, formatNumber, translated } from "./language.js";

/** @typedef {{points: number, freezes: number, makeUpCards: number}} Amounts */

export const terms = translated(
  {
    looks: {
      SIGNED: "Checked in",
      MADE_UP: "Made up",
      FROZEN: "Frozen",
      MISSED: "Missed",
      OPEN: "Open today",
      EXCUSED: "Excused",
      REVOKED: "Revoked",
      PRUNED: "No longer kept",
      DAY_OFF: "No check-in",
      CLOSED: "Outside the programme",
      MENDABLE: "Can be made up",
      BEFORE_FIRST: "Before your first check-in",
      FUTURE: "Still to come",
    },
    excuses: {
      REST_DAY: "a rest day",
      EVERYONE: "a day off for everyone",
      PAUSE: "paused",
      TRAVEL: "a change of time zone",
    },
    boards: {
      STREAK: "Streak",
      MONTH_DAYS: "Days this month",
      MONTH_POINTS: "Points this month",
    },
    /** @param {number} points */
    points: (points) => counted(points, "point"),
    /** @param {number} freezes */
    freezes: (freezes) => counted(freezes, "freeze"),
    /** @param {number} cards */
    cards: (cards) => counted(cards, "make-up card"),
  },
  {
    looks: {
      SIGNED: "已签到",
      MADE_UP: "已补签",
      FROZEN: "已冻结",
      MISSED: "漏签",
      OPEN: "今日待签",
      EXCUSED: "免签",
      REVOKED: "已撤销",
      PRUNED: "记录已清理",
      DAY_OFF: "未签到",
      CLOSED: "不在活动期内",
      MENDABLE: "可补签",
      BEFORE_FIRST: "首次签到之前",
      FUTURE: "未到",
    },
    excuses: {
      REST_DAY: "休息日",
      EVERYONE: "全员免签",
      PAUSE: "已暂停",
      TRAVEL: "时区变更",
    },
    boards: {
      STREAK: "连签",
      MONTH_DAYS: "本月天数",
      MONTH_POINTS: "本月积分",
    },
    points: (points) => `${formatNumber(points)} 积分`,
    freezes: (freezes) => `${freezes} 张冻结卡`,
    cards: (cards) => `${cards} 张补签卡`,
  },
);

/**
 * Such as ["+55 points", "−1 freeze"]. Empty if nothing changed.
 * @param {Amounts} change
 */
export function describeChange({ points, freezes, makeUpCards }) {
  /** @type {(amount: number, describe: (count: number) => string) => string} */
  const signed = (amount, describe) => (amount < 0 ? "−" : "+") + describe(Math.abs(amount));
  const parts = [];
  if (points !== 0) parts.push(signed(points, terms().points));
  if (freezes !== 0) parts.push(signed(freezes, terms().freezes));
  if (makeUpCards !== 0) parts.push(signed(makeUpCards, terms().cards));
  return parts;
}
