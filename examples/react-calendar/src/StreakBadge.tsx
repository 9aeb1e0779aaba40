export function StreakBadge({ length }: { length: number }) {
  return (
    <p className="badge">
      <b>{length}</b> {length === 1 ? "day" : "days"} in a row
    </p>
  );
}
