import { useQuery } from "@apollo/client/react";
import { CheckInButton } from "./CheckInButton";
import { Failure } from "./Failure";
import { HeatMap } from "./HeatMap";
import { MonthCalendar } from "./MonthCalendar";
import { OVERVIEW } from "./operations";
import { RewardStrip } from "./RewardStrip";
import { StreakBadge } from "./StreakBadge";
import { Wallet } from "./Wallet";

export function App() {
  const { data, error } = useQuery(OVERVIEW);
  if (error) return <Failure error={error} />;
  if (!data) return <p role="status">Loading…</p>;
  const { me, rewardPolicy } = data;
  if (!me) return <p role="alert">This token names no user.</p>;

  const price = me.wallet.makeUpCards > 0 ? null : rewardPolicy.makeUpPrice;
  return (
    <>
      <section className="standing">
        <StreakBadge length={me.streak.length} />
        <Wallet {...me.wallet} />
        <CheckInButton signed={me.signed} />
      </section>
      <RewardStrip ladder={rewardPolicy.ladder} next={me.nextReward} />
      <MonthCalendar today={me.today} price={typeof price === "number" ? `${price} points` : "a card"} />
      <HeatMap {...me.year} />
    </>
  );
}
