import type { StandingFragment } from "./gql/graphql";

const RUNGS_SHOWN = 7;

type Props = { ladder: number[]; next: StandingFragment["nextReward"] };

export function RewardStrip({ ladder, next }: Props) {
  const skipped = next.streak - 1 - ((next.streak - 1) % RUNGS_SHOWN);
  return (
    <section>
      <h2>Next check-in: +{next.points}</h2>
      <ol className="ladder">
        {ladder.slice(skipped, skipped + RUNGS_SHOWN).map((points, index) => {
          const day = skipped + index + 1;
          return (
            <li
              key={day}
              className={day < next.streak ? "SIGNED" : undefined}
              aria-current={day === next.streak ? "step" : undefined}
            >
              <small>Day {day}</small> <b>+{points}</b>
            </li>
          );
        })}
      </ol>
    </section>
  );
}
