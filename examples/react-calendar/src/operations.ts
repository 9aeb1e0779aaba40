// Each mutation selects the same fragments as the queries, ids included. That is all it takes for
// Apollo's cache to update every component, with no refetch and no update function.

import { graphql } from "./gql";

graphql(`
  fragment Standing on User {
    id
    today
    signed
    blocked
    streak { id length unit }
    standing { id bestStreak }
    wallet { id points freezes makeUpCards }
    nextReward { streak rung points }
    year: signRange(lastDays: 365) { id count }
  }
`);

// A day has one id in a month and in a range, so this updates the heat map too.
graphql(`
  fragment Month on SignMonth {
    id
    count
    days { id date day weekday status canMakeUp }
  }
`);

export const OVERVIEW = graphql(`
  query Overview {
    me {
      ...Standing
      year: signRange(lastDays: 365) { days { id date weekday status } }
    }
    programme { goal to userMay }
    rewardPolicy { ladder(first: 1000) repeatsAfter resetsMonthly makeUpPrice }
  }
`);

export const CALENDAR = graphql(`
  query Calendar($month: YearMonth!) {
    me { id signMonth(month: $month) { ...Month } }
  }
`);

export const CHECK_IN = graphql(`
  mutation CheckIn {
    checkIn { status pointsAwarded user { ...Standing } signMonth { ...Month } }
  }
`);

export const MAKE_UP = graphql(`
  mutation MakeUp($date: Date!, $maxPoints: Int!) {
    makeUp(date: $date, maxPoints: $maxPoints) { status user { ...Standing } signMonth { ...Month } }
  }
`);
