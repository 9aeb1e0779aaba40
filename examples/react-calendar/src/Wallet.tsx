import type { StandingFragment } from "./gql/graphql";

export function Wallet({ points, freezes, makeUpCards }: StandingFragment["wallet"]) {
  return (
    <dl>
      {Object.entries({ Points: points, Freezes: freezes, Cards: makeUpCards }).map(([name, held]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{held}</dd>
        </div>
      ))}
    </dl>
  );
}
