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
  const { me, programme, rewardPolicy } = data;
  if (!me) return <p role="alert">This token names no user.</p>;

  const allowed = me.blocked ? [] : (programme?.userMay ?? []);
  const isOpen = me.year.days.at(-1)?.status !== "CLOSED";
  // With a goal above 1, only your backend checks a user in.
  const mayCheckIn = allowed.includes("CHECK_IN") && programme?.goal === 1 && isOpen;
  const price = allowed.includes("MAKE_UP") ? priceOfMakeUp(me.wallet, rewardPolicy.makeUpPrice) : null;
  const nextDate = shiftDay(me.today, me.signed ? 1 : 0);
  return (
    <>
      <section className="standing">
        <StreakBadge {...me} />
        <Wallet {...me.wallet} />
        {mayCheckIn && <CheckInButton signed={me.signed} say={say} />}
      </section>
      {isOpen && me.streak.unit === "DAYS" && (
        <RewardStrip policy={rewardPolicy} next={me.nextReward} from={nextDate} to={programme?.to} />
      )}
      <MonthCalendar today={me.today} price={price} say={say} />
      <div role="status" className="message">{message}</div>
      <HeatMap {...me.year} />
    </>
  );
}
