import type { StandingFragment } from "./gql/graphql";

export function StreakBadge({ streak: { length, unit }, standing }: StandingFragment) {
  const noun = unit === "WEEKS" ? "week" : "day";
  return (
    <p className="badge">
      <b>{length}</b> {length === 1 ? noun : `${noun}s`} in a row <small>(best: {standing?.bestStreak})</small>
    </p>
  );
}
