// Every sentence of the calendar page, in English.

import { counted } from "../shared/language.js";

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
    rewards: "If you come every day",
    keepZone: "Not now",
    previousMonth: "Previous month",
    nextMonth: "Next month",
    thisMonth: "Today",
    gridHelp: "Arrow keys move between days. Page Up and Page Down change the month.",
    year: "The past year",
    makeUpTitle: "Make up this day?",
    makeUp: "Make up",
    cancel: "Cancel",
  },
  looks: {
    SIGNED: "Checked in",
    MADE_UP: "Made up",
    FROZEN: "Frozen",
    MISSED: "Missed",
    OPEN: "Open today",
    MENDABLE: "Can be made up",
    BEFORE_FIRST: "Before your first check-in",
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
  checkInRefusals: {
    ALREADY_CHECKED_IN: "You had already checked in today.",
    DATE_NOT_ALLOWED: "That day can no longer be checked in to.",
  },
  makeUpRefusals: {
    ALREADY_CHECKED_IN: "That day is checked in already. Nothing was spent.",
    DATE_NOT_ALLOWED: "That day can no longer be changed. Nothing was spent.",
    MONTHLY_LIMIT_REACHED: "That month has had all its make-ups. Nothing was spent.",
    CANNOT_PAY: "Your wallet cannot pay for a make-up. Nothing was spent.",
  },
  checkIn: "Check in",
  doneToday: "Checked in today",
  checkingIn: "Checking in…",
  checkedIn: "Checked in.",
  saving: "Saving…",
  stillTrying: "No answer yet, so this may or may not be saved. Trying again…",
  refused: "The server refused:",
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
  /** @param {string} key */
  willReach: (key) => `It reaches the milestone “${key}”.`,
  /** @param {string} key */
  reached: (key) => `You reached the milestone “${key}”.`,
  /** @param {string} amounts */
  earned: (amounts) => `You earned ${amounts}.`,
  /** @type {(kept: string, browser: string) => string} */
  zoneQuestion: (kept, browser) => `Your days follow ${kept}, but this device is on ${browser} time.`,
  /** @param {string} zone */
  useZone: (zone) => `Use ${zone}`,
  zoneRefused: "Your time zone cannot be changed to this one here.",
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
  tooDear: (price, held) => `A make-up costs a card or ${price}. You have no card and ${held}.`,
  needsCard: "A make-up costs a card, and you have none.",
  noMakeUpsLeft: "No make-ups are left for this month.",
  /** @type {(day: string, price: string) => string} */
  madeUp: (day, price) => `Made up ${day} for ${price}.`,
};
