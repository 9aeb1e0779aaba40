import type { OverviewQuery } from "./gql/graphql";

export function HeatMap({ count, days }: NonNullable<OverviewQuery["me"]>["year"]) {
  const blanks = (days[0]?.weekday ?? 1) - 1;
  return (
    <section>
      <h2 id="year">
        {count} {count === 1 ? "day" : "days"} in the past year
      </h2>
      <div className="heat-map" role="img" aria-labelledby="year">
        {days.map(({ id, date, weekday, status }, index) => (
          <i
            key={id}
            className={status}
            title={date}
            style={{ gridRow: weekday, gridColumn: Math.floor((blanks + index) / 7) + 1 }}
          />
        ))}
      </div>
    </section>
  );
}
