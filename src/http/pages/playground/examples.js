// The playground's first tabs. Each runs as it is, with a user's token.

/**
 * @param {string | null} token
 * @param {boolean} isSubgraph
 */
export function examples(token, isSubgraph) {
  /** @param {string} fields */
  const user = (fields) => (isSubgraph ? asEntity(userOf(token), fields) : `me {${fields}\n  }`);
  return [
    `# Ctrl-Enter runs this.
# Your token is under Headers.
# For another: daybit token --user ID
query Calendar {
  ${user(`
    id
    today
    streak { length startDate }
    wallet { points freezes makeUpCards }
    signMonth {
      month
      count
      days { date status }
    }`)}
}
`,
    `# Run it twice: a repeat pays nothing.
mutation CheckIn {
  checkIn {
    status
    date
    pointsAwarded
    user {
      streak { length }
      wallet { points }
    }
  }
}
`,
    `query LastWeek {
  ${user(`
    signRange(lastDays: 7) {
      count
      longestStreak
      days { date status canMakeUp }
    }`)}
}
`,
    `query Rewards {
  rewardPolicy {
    ladder
    makeUpPrice
    milestones { key kind days points }
  }
  ${user(`
    nextReward { streak rung points boosts }`)}
}
`,
    `query Programmes {
  programmes {
    key
    name
    goal
    daysAWeek
    userMay
    boards
    # Where boards has STREAK:
    # leaderboard(by: STREAK) { entries { rank name score } }
  }
  ${user(`
    standings {
      programme { key }
      streak { length unit endsAt }
      bestStreak
      progress
      daysThisWeek
      pauses { from to }
    }`)}
}
`,
    `# The server keeps this unless ledger.enabled is false.
query History {
  ${user(`
    ledger(first: 10) {
      nodes {
        kind
        date
        change { points freezes makeUpCards }
        points
      }
      hasMore
      cursor
    }`)}
}
`,
  ];
}

/**
 * A subgraph has no `me`, so this asks for the user as a gateway would.
 * @param {string} id
 * @param {string} fields
 */
function asEntity(id, fields) {
  return `_entities(representations: [{ __typename: "User", id: ${JSON.stringify(id)} }]) {
    ... on User {${fields.replaceAll("\n", "\n  ")}
    }
  }`;
}

/** @param {string | null} token */
function userOf(token) {
  try {
    const base64 = (token?.split(".")[1] ?? "").replaceAll("-", "+").replaceAll("_", "/");
    const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
    return String(JSON.parse(new TextDecoder().decode(bytes)).sub ?? "USER_ID");
  } catch {
    return "USER_ID";
  }
}
