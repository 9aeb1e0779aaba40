import { counted, formatNumber, translated } from "../../shared/language.js";

export const words = translated(
  {
    title: "Overview",
    checkIns: "Check-ins",
    yesterday: "Yesterday",
    beingCounted: "This is still being counted.",
    noCheckIns: "Nobody has checked in during these days.",
    consumers: "Connected systems",
    consumersHelp: "These systems are told of check-ins and other events. An event waits until it is received.",
    consumerColumns: ["Name", "Waiting", "Delivery"],
    noConsumers: "No other system is told of events.",
    polled: "Fetches its own",
    webhookWorks: "Webhook has no failures",
    webhookFails: "Webhook is failing",
    /** @param {string} day */
    today: (day) => `Today, ${day}`,
    /** @param {number} days */
    lastDays: (days) => `Last ${days} days`,
    /** @param {number} users */
    boardSize: (users) => `${counted(users, "user")} on this board`,
    /** @param {string} time */
    since: (time) => `Since ${time}`,
  },
  {
    title: "概览",
    checkIns: "签到人数",
    yesterday: "昨天",
    beingCounted: "仍在统计中。",
    noCheckIns: "这段时间还没有人签到。",
    consumers: "对接的系统",
    consumersHelp: "签到等事件会通知这些系统。对方收到之前，事件会一直保留。",
    consumerColumns: ["名称", "积压", "投递情况"],
    noConsumers: "没有接收事件的系统。",
    polled: "由对方拉取",
    webhookWorks: "Webhook 无故障",
    webhookFails: "Webhook 投递失败",
    today: (day) => `今天（${day}）`,
    lastDays: (days) => `最近 ${days} 天`,
    boardSize: (users) => `共 ${formatNumber(users)} 人上榜`,
    since: (time) => `始于 ${time}`,
  },
);
