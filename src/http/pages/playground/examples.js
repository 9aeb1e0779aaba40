// The playground's first tabs. Each runs as it is, with a user's token.

export const EXAMPLES = [
  `# Ctrl-Enter runs this.
# Your token is under Headers.
# For another: daybit token --user ID
query Calendar {
  me {
    id
    today
    streak { length startDate }
    wallet { points freezes makeUpCards }
    signMonth {
      month
      count
      days { date status }
    }
  }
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
  me {
    signRange(lastDays: 7) {
      count
      longestStreak
      days { date status canMakeUp }
    }
  }
}
`,
  `query Rewards {
  rewardPolicy {
    ladder
    makeUpPrice
    milestones { key kind days points }
  }
  me {
    nextReward { streak points }
  }
}
`,
];
