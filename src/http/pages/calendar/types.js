// The shapes of the API's answers.

/**
 * @typedef {"SIGNED" | "MADE_UP" | "FROZEN" | "MISSED" | "OPEN" | "FUTURE"} DayStatus
 * @typedef {{date: string, day: number, weekday: number, status: DayStatus, canMakeUp?: boolean}} Day
 * @typedef {{count: number, longestStreak: number, days: Day[]}} Days
 * @typedef {{points: number, freezes: number, makeUpCards: number}} Amounts
 * @typedef {{key: string, freezes: number, makeUpCards: number}} Milestone
 * @typedef {{me: User, standing: Standing, policy: Policy}} Calendar
 */

/**
 * @typedef {object} User
 * @property {string} id
 * @property {string} timeZone
 * @property {boolean} hasTimeZone
 * @property {string} today
 * @property {string} nextDayStartsAt
 * @property {Amounts} wallet
 */

/**
 * @typedef {object} Standing
 * @property {boolean} signed
 * @property {{length: number}} streak
 * @property {{streak: number, points: number, milestones: Milestone[]}} nextReward
 * @property {Days & {month: string, makeUpsLeft: number}} signMonth
 * @property {Days} year
 * @property {{firstSignDate: string | null}} ever
 */

/**
 * @typedef {object} Policy
 * @property {number[]} ladder
 * @property {boolean} resetsMonthly
 * @property {number} maxFreezes
 * @property {number} makeUpWindowDays
 * @property {number | null} makeUpPrice
 */

/**
 * @typedef {object} CheckIn
 * @property {"CHECKED_IN" | "ALREADY_CHECKED_IN" | "DATE_NOT_ALLOWED"} status
 * @property {Amounts} change
 * @property {{key: string}[]} milestones
 */

/**
 * @typedef {object} MakeUp
 * @property {"MADE_UP" | "ALREADY_CHECKED_IN" | "DATE_NOT_ALLOWED" | "MONTHLY_LIMIT_REACHED" | "CANNOT_PAY"} status
 * @property {number} pointsSpent
 * @property {number} cardsSpent
 * @property {Amounts} change
 * @property {{key: string}[]} milestones
 */

export {};
