import type { StandingFragment } from "./gql/graphql";

/** With `maxPoints`, the server refuses a make-up that would cost more than was shown. */
export type Price = { words: string; maxPoints: number };

/** What a make-up costs this user, or null if they cannot pay. A card pays first, as on the server. */
export function priceOfMakeUp(wallet: StandingFragment["wallet"], points?: number | null): Price | null {
  if (wallet.makeUpCards > 0) return { words: "a card", maxPoints: 0 };
  if (typeof points === "number" && wallet.points >= points) return { words: `${points} points`, maxPoints: points };
  return null;
}
