import { useMutation, useQuery } from "@apollo/client/react";
import { type ReactNode, useState } from "react";
import { monthTitle, shiftMonth } from "./dates";
import { DayCell } from "./DayCell";
import { Failure } from "./Failure";
import type { MakeUpStatus } from "./gql/graphql";
import { CALENDAR, MAKE_UP } from "./operations";
import type { Price } from "./price";

const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

// A refusal is a status, not an error.
const OUTCOMES: Record<MakeUpStatus, string> = {
  MADE_UP: "The day is made up.",
  ALREADY_CHECKED_IN: "That day is checked in already.",
  DATE_NOT_ALLOWED: "That day can no longer be made up.",
  MONTHLY_LIMIT_REACHED: "That month has had all its make-ups.",
  CANNOT_PAY: "Your wallet can no longer pay that price.",
  BLOCKED: "Make-ups are blocked for your account.",
};

type Props = { today: string; price: Price | null; say: (message: ReactNode) => void };

export function MonthCalendar({ today, price, say }: Props) {
  const [offset, setOffset] = useState(0);
  const month = shiftMonth(today.slice(0, 7), offset);
  const { data, error } = useQuery(CALENDAR, { variables: { month } });
  const [makeUp, { loading }] = useMutation(MAKE_UP, {
    onCompleted: ({ makeUp }) => say(makeUp && OUTCOMES[makeUp.status]),
    onError: (error) => say(<Failure error={error} />),
  });

  function offerMakeUp(date: string) {
    say(null);
    if (!price || !confirm(`Make up ${date} for ${price.words}?`)) return;
    say("Saving…");
    void makeUp({ variables: { date, maxPoints: price.maxPoints } });
  }

  function turn(by: number) {
    say(null);
    setOffset(offset + by);
  }

  return (
    <section>
      <header>
        <button aria-label="Previous month" onClick={() => turn(-1)}>‹</button>
        <h2 aria-live="polite">{monthTitle(month)}</h2>
        <button aria-label="Next month" onClick={() => turn(1)}>›</button>
      </header>
      <div className="month">
        {WEEKDAYS.map((weekday) => (
          <small key={weekday}>{weekday}</small>
        ))}
        {data?.me?.signMonth.days.map((day) => (
          <DayCell
            key={day.id}
            {...day}
            canMakeUp={day.canMakeUp && price !== null && !loading}
            onMakeUp={offerMakeUp}
          />
        ))}
      </div>
      {error && <Failure error={error} />}
    </section>
  );
}
