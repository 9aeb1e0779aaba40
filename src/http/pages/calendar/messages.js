// Every sentence of the calendar page. The type checker holds each language to the English keys.

import { counted, translated } from "../shared/language.js";

export const ENGLISH = {
  labels: {
    title: "Daily check-in",
    playground: "Playground",
    forgetToken: "Sign out",
    loading: "Loading your calendar…",
    retry: "Try again",
    tokenHelp: "Print a token where the server runs, and paste it here:",
    token: "Token",
    useToken: "Use this token",
    streak: "Current streak",
    nextDay: "Next day in",
    wallet: "Wallet",
    points: "Points",
    freezes: "Freezes",
    cards: "Make-up cards",
    rewards: "Rewards",
    previousMonth: "Previous month",
    nextMonth: "Next month",
    thisMonth: "Today",
    gridHelp: "Arrow keys move between days. Page Up and Page Down change the month.",
    year: "The past year",
    makeUpTitle: "Make up this day?",
    makeUp: "Make up",
    cancel: "Cancel",
  },
  statuses: {
    SIGNED: "Checked in",
    MADE_UP: "Made up",
    FROZEN: "Frozen",
    MISSED: "Missed",
    OPEN: "Open today",
    FUTURE: "Still to come",
  },
  problems: {
    noToken: ["You need a token", "It tells daybit whose calendar to show."],
    badToken: ["Your token has expired or is not valid", "A new one brings your calendar back."],
    noUser: ["This token names no user", "A calendar needs a user's token, not a service's."],
    down: ["The server is not answering", "Your calendar will be back when it does."],
    subgraph: ["This server is a subgraph", "Its calendars are read through your gateway."],
    refused: ["The server refused the request", "It gave this reason:"],
  },
  refusals: {
    ALREADY_CHECKED_IN: "That day is checked in already. Nothing was spent.",
    DATE_NOT_ALLOWED: "That day can no longer be changed. Nothing was spent.",
    MONTHLY_LIMIT_REACHED: "That month has had all its make-ups. Nothing was spent.",
    CANNOT_PAY: "Your wallet cannot pay for a make-up. Nothing was spent.",
  },
  checkIn: "Check in",
  doneToday: "Checked in today",
  canMakeUp: "Can be made up",
  rungEarned: "earned",
  /** @type {(days: number) => string} */
  streakUnit: (days) => (days === 1 ? "day" : "days"),
  /** @param {number} points */
  points: (points) => counted(points, "point"),
  /** @param {number} freezes */
  freezes: (freezes) => counted(freezes, "freeze"),
  /** @param {number} cards */
  cards: (cards) => counted(cards, "make-up card"),
  /** @param {number} day */
  rung: (day) => `Day ${day}`,
  /** @type {(points: string, tomorrow: boolean) => string} */
  nextReward: (points, tomorrow) => `${tomorrow ? "Tomorrow" : "Today"} pays ${points}.`,
  /** @type {(key: string, prizes: string) => string} */
  milestone: (key, prizes) => `Milestone “${key}”: ${prizes}.`,
  /** @param {string} points */
  checkedIn: (points) => `Checked in. You earned ${points}.`,
  /** @param {string} zone */
  zoneSet: (zone) => `Your days now follow ${zone}.`,
  /** @type {(count: number, longest: number) => string} */
  summary: (count, longest) =>
    `${counted(count, "day")} checked in · longest run ${counted(longest, "day")}`,
  /** @type {(left: number, days: number) => string} */
  makeUpsLeft: (left, days) =>
    `${counted(left, "make-up")} left for this month, up to ${counted(days, "day")} back.`,
  /** @type {(price: string, held: string) => string} */
  price: (price, held) => `It costs ${price}. You have ${held}.`,
  /** @type {(price: string, held: string) => string} */
  tooDear: (price, held) => `It costs a make-up card or ${price}. You have no card and ${held}.`,
  needsCard: "It costs a make-up card, and you have none.",
  /** @type {(day: string, price: string) => string} */
  madeUp: (day, price) => `Made up ${day} for ${price}.`,
};

/** @type {typeof ENGLISH} */
const CHINESE = {
  labels: {
    title: "每日签到",
    playground: "接口调试",
    forgetToken: "退出",
    loading: "正在加载签到日历…",
    retry: "重试",
    tokenHelp: "在运行服务的机器上生成令牌，再粘贴到下方：",
    token: "令牌",
    useToken: "使用此令牌",
    streak: "连续签到",
    nextDay: "距离明天",
    wallet: "钱包",
    points: "积分",
    freezes: "冻结卡",
    cards: "补签卡",
    rewards: "签到奖励",
    previousMonth: "上个月",
    nextMonth: "下个月",
    thisMonth: "今天",
    gridHelp: "用方向键选择日期，用 Page Up 和 Page Down 切换月份。",
    year: "过去一年",
    makeUpTitle: "补签这一天？",
    makeUp: "补签",
    cancel: "取消",
  },
  statuses: {
    SIGNED: "已签到",
    MADE_UP: "已补签",
    FROZEN: "已冻结",
    MISSED: "漏签",
    OPEN: "今日待签",
    FUTURE: "未到",
  },
  problems: {
    noToken: ["需要令牌", "daybit 凭令牌确定显示谁的日历。"],
    badToken: ["令牌已过期或无效", "换一个新令牌即可继续。"],
    noUser: ["此令牌未指定用户", "查看日历需要用户令牌，而不是服务令牌。"],
    down: ["服务器没有响应", "服务恢复后即可查看日历。"],
    subgraph: ["此服务是联邦子图", "请通过网关读取日历。"],
    refused: ["服务器拒绝了请求", "原因如下："],
  },
  refusals: {
    ALREADY_CHECKED_IN: "这一天已经签过了，未扣除任何费用。",
    DATE_NOT_ALLOWED: "这一天已无法更改，未扣除任何费用。",
    MONTHLY_LIMIT_REACHED: "该月的补签次数已用完，未扣除任何费用。",
    CANNOT_PAY: "补签卡和积分不足，未扣除任何费用。",
  },
  checkIn: "签到",
  doneToday: "今日已签到",
  canMakeUp: "可补签",
  rungEarned: "已获得",
  streakUnit: () => "天",
  points: (points) => `${points} 积分`,
  freezes: (freezes) => `${freezes} 张冻结卡`,
  cards: (cards) => `${cards} 张补签卡`,
  rung: (day) => `第${day}天`,
  nextReward: (points, tomorrow) => `${tomorrow ? "明天" : "今天"}签到可得 ${points}。`,
  milestone: (key, prizes) => `里程碑“${key}”：${prizes}。`,
  checkedIn: (points) => `签到成功，获得 ${points}。`,
  zoneSet: (zone) => `你的时区已设为 ${zone}。`,
  summary: (count, longest) => `签到 ${count} 天 · 最长连续 ${longest} 天`,
  makeUpsLeft: (left, days) => `该月还可补签 ${left} 次，限最近 ${days} 天。`,
  price: (price, held) => `需要 ${price}，你有 ${held}。`,
  tooDear: (price, held) => `需要 1 张补签卡或 ${price}。你没有补签卡，只有 ${held}。`,
  needsCard: "需要 1 张补签卡，你还没有。",
  madeUp: (day, price) => `已补签 ${day}，花费 ${price}。`,
};

export const words = translated(ENGLISH, CHINESE);
