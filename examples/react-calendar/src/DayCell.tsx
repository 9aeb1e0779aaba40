import type { DayStatus, MonthFragment } from "./gql/graphql";

const LOOKS: Record<DayStatus, { mark: string; words: string }> = {
  SIGNED: { mark: "✓", words: "checked in" },
  MADE_UP: { mark: "↺", words: "made up" },
  FROZEN: { mark: "❄\uFE0E", words: "frozen" },
  MISSED: { mark: "×", words: "missed" },
  EXCUSED: { mark: "–", words: "excused" },
  REVOKED: { mark: "⊘", words: "revoked" },
  CLOSED: { mark: "", words: "outside the programme" },
  PRUNED: { mark: "?", words: "no longer kept" },
  OPEN: { mark: "○", words: "today" },
  FUTURE: { mark: "", words: "still to come" },
};

type Props = MonthFragment["days"][number] & { onMakeUp: (date: string) => void };

export function DayCell({ date, day, weekday, status, canMakeUp, onMakeUp }: Props) {
  const { mark, words } = LOOKS[status];
  return (
    <button
      className={status}
      style={{ gridColumn: weekday }}
      data-date={date}
      data-status={status}
      aria-label={`${day}, ${words}${canMakeUp ? ", make up" : ""}`}
      disabled={!canMakeUp}
      onClick={() => onMakeUp(date)}
    >
      {day} <small>{canMakeUp ? "+" : mark}</small>
    </button>
  );
}
