// The shapes of the API's answers.

/**
 * @typedef {{me: User, standing: Standing, programme: Programme, policy: Policy}} Overview
 * @typedef {Overview & {board: Leaderboard | null, ledger: Ledger | null}} Calendar
 * @typedef {{points: number, freezes: number, makeUpCards: number}} Amounts
 * @typedef {{key: string, freezes: number, makeUpCards: number}} Milestone
 * @typedef {{count: number, longestStreak: number, days: Day[]}} Days
 * @typedef {{from: string, to: string}} Dates
 * @typedef {"CHECK_IN" | "MAKE_UP" | "PAUSE"} UserAction
 */

/**
 * @typedef {object} Day
 * @property {string} date
 * @property {number} day
 * @property {number} weekday
 * @property {"SIGNED" | "MADE_UP" | "FROZEN" | "MISSED" | "OPEN" | "FUTURE" | "EXCUSED" | "REVOKED" | "CLOSED" | "PRUNED"} status
 * @property {"REST_DAY" | "EVERYONE" | "PAUSE" | "TRAVEL" | null} excuse
 * @property {boolean} [canMakeUp]
 */

/**
 * @typedef {object} User
 * @property {string} id
 * @property {string} timeZone
 * @property {boolean} hasTimeZone
 * @property {string} today
 * @property {string} nextDayStartsAt
 * @property {boolean} blocked
 * @property {boolean} listed
 * @property {{points: number, makeUpCards: number}} wallet
 * @property {{signed: boolean, bestStreak: number, daysThisWeek: number, programme: {key: string, name: string}}[]} standings
 */

/**
 * @typedef {object} Standing
 * @property {boolean} signed
 * @property {number} bestStreak
 * @property {number} freezes
 * @property {number} progress
 * @property {number} daysThisWeek
 * @property {{length: number, unit: "DAYS" | "WEEKS"}} streak
 * @property {Dates[]} pauses
 * @property {{streak: number, rung: number, points: number, boosts: string[], milestones: Milestone[]}} nextReward
 * @property {Days & {month: string, makeUpsLeft: number}} signMonth
 * @property {Days} year
 * @property {{firstSignDate: string | null}} ever
 */

/**
 * @typedef {object} Programme
 * @property {string} key
 * @property {string} name
 * @property {string | null} from
 * @property {string | null} to
 * @property {boolean} archived
 * @property {number} goal
 * @property {number | null} daysAWeek
 * @property {string} weekStarts
 * @property {UserAction[]} userMay
 * @property {BoardKind[]} boards
 * @property {(Dates & {reason: string})[]} excuses
 */

/**
 * @typedef {object} Policy
 * @property {number[]} ladder
 * @property {number | null} repeatsAfter
 * @property {boolean} resetsMonthly
 * @property {number} maxFreezes
 * @property {number} makeUpWindowDays
 * @property {number | null} makeUpPrice
 */

/**
 * @typedef {"STREAK" | "MONTH_DAYS" | "MONTH_POINTS"} BoardKind
 * @typedef {{rank: number, score: number, name: string | null, userId: string | null}} BoardEntry
 * @typedef {{by: BoardKind, own: BoardEntry | null, entries: BoardEntry[], size: number, complete: boolean}} Leaderboard
 * @typedef {{nodes: LedgerEntry[], hasMore: boolean}} Ledger
 */

/**
 * @typedef {object} LedgerEntry
 * @property {"CHECKED_IN" | "MADE_UP" | "FREEZE_USED" | "FREEZE_RETURNED" | "WALLET_ADJUSTED" | "CHECK_IN_REVOKED"} kind
 * @property {string} at
 * @property {string | null} date
 * @property {string | null} programme
 * @property {Amounts} change
 * @property {number} points
 * @property {string[]} milestoneKeys
 */

/**
 * @typedef {{change: Amounts, milestones: {key: string}[]}} Earnings
 * @typedef {"ALREADY_CHECKED_IN" | "DATE_NOT_ALLOWED" | "BLOCKED"} Refusal
 * @typedef {Earnings & {status: "CHECKED_IN" | Refusal | "NOT_OPEN"}} CheckIn
 * @typedef {"MADE_UP" | Refusal | "MONTHLY_LIMIT_REACHED" | "CANNOT_PAY"} MakeUpStatus
 * @typedef {Earnings & {status: MakeUpStatus, pointsSpent: number, cardsSpent: number}} MakeUp
 * @typedef {{status: "SAVED" | "DATE_NOT_ALLOWED" | "LIMIT_REACHED"}} Paused
 */

export {};
