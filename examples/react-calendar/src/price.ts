import type { StandingFragment } from "./gql/graphql";

export type Price = { words: string };

/** What a make-up costs this user, or null if they cannot pay. A card pays first, as on the server. */
export function priceOfMakeUp(wallet: StandingFragment["wallet"], points?: number | null): Price | null {
  if (wallet.makeUpCards > 0) return { words: "a card" };
  if (typeof points === "number" && wallet.points >= points) return { words: `${points} points` };
  return null;
}
