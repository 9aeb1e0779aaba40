// Every sentence of the calendar page, in English.

import { counted, formatNumber } from "../shared/language.js";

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
    rewards: "Coming rewards",
    keepZone: "Not now",
    previousMonth: "Previous month",
    nextMonth: "Next month",
    thisMonth: "Today",
    gridHelp: "Arrow keys move between days. Page Up and Page Down change the month.",
    year: "The past year",
    makeUpTitle: "Make up this day?",
    makeUp: "Make up",
    programmes: "Programmes",
    bestStreak: "Best",
    ladderNote: "If you come every day, before boosts and milestones.",
    pauses: "Pauses",
    pauseHelp: "Your streak waits for you on paused days.",
    addPause: "Pause…",
    resume: "Resume",
    pauseTitle: "Pause your streak?",
    pauseFrom: "First day",
    pauseTo: "Last day",
    pause: "Pause",
    board: "Board",
    history: "Points history",
    noHistory: "Nothing yet.",
    moreHistory: "Show more",
    cancel: "Cancel",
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
    NOT_OPEN: "This programme is not open today.",
    BLOCKED: "Check-ins are blocked for your account.",
  },
  makeUpRefusals: {
    ALREADY_CHECKED_IN: "That day is checked in already. Nothing was spent.",
    DATE_NOT_ALLOWED: "That day can no longer be changed. Nothing was spent.",
    MONTHLY_LIMIT_REACHED: "That month has had all its make-ups. Nothing was spent.",
    BLOCKED: "Make-ups are blocked for your account. Nothing was spent.",
    CANNOT_PAY: "Your wallet can no longer pay the price shown. Nothing was spent.",
  },
  pauseRefusals: {
    DATE_NOT_ALLOWED: "A pause cannot start on that day.",
    LIMIT_REACHED: "That is more paused days than a year allows. Nothing was paused.",
  },
  entries: {
    CHECKED_IN: "Check-in",
    MADE_UP: "Make-up",
    FREEZE_USED: "Freeze used",
    FREEZE_RETURNED: "Freeze returned",
    WALLET_ADJUSTED: "Adjustment",
    CHECK_IN_REVOKED: "Check-in revoked",
  },
  checkIn: "Check in",
  doneToday: "Checked in today",
  checkingIn: "Checking in…",
  checkedIn: "Checked in.",
  checkedInByGoal: "Reaching the goal checks you in.",
  checkedInElsewhere: "Your check-ins are recorded for you.",
  resumed: "Your pauses after today are cancelled.",
  you: "You",
  someone: "Someone",
  leaveBoards: "Hide me",
  joinBoards: "Show me",
  nowListed: "You are shown on boards.",
  notListed: "You are hidden from boards.",
  notOnBoard: "You are not on this board yet.",
  boardIncomplete: "This board is still being counted.",
  saving: "Saving…",
  stillTrying: "No answer yet, so this may or may not be saved. Trying again…",
  refused: "The server refused:",
  /** @type {(length: number, unit: "DAYS" | "WEEKS") => string} */
  streakUnit: (length, unit) => (unit === "DAYS" ? "day" : "week") + (length === 1 ? "" : "s"),
  /** @type {(amount: number, goal: number) => string} */
  goalProgress: (amount, goal) => `Today's goal: ${formatNumber(amount)} of ${formatNumber(goal)}`,
  /** @type {(days: number, needed: number) => string} */
  weekProgress: (days, needed) =>
    days < needed ? `This week: ${days} of ${counted(needed, "day")}` : `This week is met: ${counted(days, "day")}`,
  /** @param {string} why */
  excusedToday: (why) => `Today is excused (${why}), so missing it breaks nothing.`,
  /** @type {(days: string, reason: string) => string} */
  excusedForAll: (days, reason) => `Everyone is excused on ${days}: ${reason}`,
  /** @param {string} day */
  openUntil: (day) => `Open until ${day}.`,
  /** @param {string} days */
  paused: (days) => `Paused: ${days}.`,
  /** @type {(rank: number, size: number) => string} */
  place: (rank, size) => `You are number ${formatNumber(rank)} of ${formatNumber(size)}.`,
  /** @param {number} points */
  balance: (points) => `Balance ${formatNumber(points)}`,
  /** @param {string} key */
  boosted: (key) => `That includes the boost “${key}”.`,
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
