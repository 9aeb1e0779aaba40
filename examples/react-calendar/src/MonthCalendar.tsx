import { useMutation, useQuery } from "@apollo/client/react";
import { useState } from "react";
import { DayCell } from "./DayCell";
import { Failure } from "./Failure";
import type { MakeUpStatus } from "./gql/graphql";
import { monthTitle, shiftMonth } from "./months";
import { CALENDAR, MAKE_UP } from "./operations";

const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

// A refusal is a status, not an error.
const OUTCOMES: Record<MakeUpStatus, string> = {
  MADE_UP: "The day is made up.",
  ALREADY_CHECKED_IN: "That day is checked in already.",
  DATE_NOT_ALLOWED: "That day can no longer be made up.",
  MONTHLY_LIMIT_REACHED: "That month has had all its make-ups.",
  CANNOT_PAY: "Your wallet cannot pay for a make-up.",
};

export function MonthCalendar({ today, price }: { today: string; price: string }) {
  const [offset, setOffset] = useState(0);
  const month = shiftMonth(today.slice(0, 7), offset);
  const { data, error } = useQuery(CALENDAR, { variables: { month } });
  const [makeUp, madeUp] = useMutation(MAKE_UP);
  const failure = error ?? madeUp.error;

  function offerMakeUp(date: string) {
    if (confirm(`Make up ${date} for ${price}?`)) void makeUp({ variables: { date } });
  }

  return (
    <section>
      <header>
        <button aria-label="Previous month" onClick={() => setOffset(offset - 1)}>‹</button>
        <h2 aria-live="polite">{monthTitle(month)}</h2>
        <button aria-label="Next month" onClick={() => setOffset(offset + 1)}>›</button>
      </header>
      <div className="month">
        {WEEKDAYS.map((weekday) => (
          <small key={weekday}>{weekday}</small>
        ))}
        {data?.me?.signMonth.days.map((day) => (
          <DayCell key={day.id} {...day} onMakeUp={offerMakeUp} />
        ))}
      </div>
      <p role="status">{madeUp.data?.makeUp && OUTCOMES[madeUp.data.makeUp.status]}</p>
      {failure && <Failure error={failure} />}
    </section>
  );
}
