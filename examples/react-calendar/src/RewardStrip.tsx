import { shiftDay } from "./dates";
import type { OverviewQuery, StandingFragment } from "./gql/graphql";

const DAYS_SHOWN = 7;

type Props = {
  policy: OverviewQuery["rewardPolicy"];
  next: StandingFragment["nextReward"];
  /** The day of the next check-in. */
  from: string;
  /** The programme's last day, if it has one. */
  to?: string | null;
};

/** Only coming days: the ladder does not say what past ones paid, and imported ones paid nothing. */
export function RewardStrip({ policy, next, from, to }: Props) {
  const rungs = [];
  let { streak, rung } = next;
  for (let date = from; rungs.length < DAYS_SHOWN && date <= (to ?? date) && rung <= policy.ladder.length; ) {
    rungs.push({ day: policy.repeatsAfter ? rung : streak, points: policy.ladder[rung - 1] });
    date = shiftDay(date, 1);
    const startsAgain = policy.resetsMonthly && date.endsWith("-01");
    streak = startsAgain ? 1 : streak + 1;
    rung = startsAgain || rung === policy.repeatsAfter ? 1 : rung + 1;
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
