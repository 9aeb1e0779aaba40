import { useQuery } from "@apollo/client/react";
import { type ReactNode, useState } from "react";
import { CheckInButton } from "./CheckInButton";
import { shiftDay } from "./dates";
import { Failure } from "./Failure";
import { HeatMap } from "./HeatMap";
import { MonthCalendar } from "./MonthCalendar";
import { OVERVIEW } from "./operations";
import { priceOfMakeUp } from "./price";
import { RewardStrip } from "./RewardStrip";
import { StreakBadge } from "./StreakBadge";
import { Wallet } from "./Wallet";

export function App() {
  const { data, error } = useQuery(OVERVIEW);
  // One message for the whole page, so that each action clears the one before.
  const [message, say] = useState<ReactNode>();
  if (error) return <Failure error={error} />;
  if (!data) return <p role="status">Loading…</p>;
  const { me, rewardPolicy } = data;
  if (!me) return <p role="alert">This token names no user.</p>;

  const price = priceOfMakeUp(me.wallet, rewardPolicy.makeUpPrice);
  return (
    <>
      <section className="standing">
        <StreakBadge length={me.streak.length} />
        <Wallet {...me.wallet} />
        <CheckInButton signed={me.signed} say={say} />
      </section>
      <RewardStrip policy={rewardPolicy} next={me.nextReward} date={shiftDay(me.today, me.signed ? 1 : 0)} />
      <MonthCalendar today={me.today} price={price} say={say} />
      <div role="status" className="message">{message}</div>
      <HeatMap {...me.year} />
    </>
  );
}
