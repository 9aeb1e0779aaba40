// Dates and months are read and written as UTC, so that the browser's zone never shifts them.

export function shiftMonth(month: string, by: number) {
  const [year = 0, number = 1] = month.split("-").map(Number);
  return new Date(Date.UTC(year, number - 1 + by)).toISOString().slice(0, 7);
}

export function shiftDay(date: string, by: number) {
  return new Date(Date.parse(date) + by * 86_400_000).toISOString().slice(0, 10);
}

export function monthTitle(month: string) {
  return new Date(month).toLocaleDateString("en", { month: "long", year: "numeric", timeZone: "UTC" });
}
