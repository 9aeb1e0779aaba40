import { shiftDay } from "./dates";
import type { OverviewQuery, StandingFragment } from "./gql/graphql";

const DAYS_SHOWN = 7;

type Props = {
  policy: OverviewQuery["rewardPolicy"];
  next: StandingFragment["nextReward"];
  /** The day of the next check-in. */
  date: string;
};

/** Only coming days: the ladder does not say what past ones paid, and imported ones paid nothing. */
export function RewardStrip({ policy, next, date }: Props) {
  const rungs = [];
  let day = next.streak;
  for (let ahead = 1; ahead <= DAYS_SHOWN && day <= policy.ladder.length; ahead++) {
    rungs.push({ day, points: policy.ladder[day - 1] });
    day = policy.resetsMonthly && shiftDay(date, ahead).endsWith("-01") ? 1 : day + 1;
  }
  return (
    <section>
      <h2>Next check-in: +{next.points}</h2>
      <ol className="ladder">
        {rungs.map(({ day, points }, index) => (
          <li key={index} aria-current={index === 0 ? "step" : undefined}>
            <small>Day {day}</small> <b>+{points}</b>
          </li>
        ))}
      </ol>
    </section>
  );
}
