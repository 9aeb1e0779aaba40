// Dates from the API are calendar dates. Reading and writing them as UTC keeps the browser's own
// zone from shifting them.

import { language } from "./language.js";

/** @type {Map<string, Intl.DateTimeFormat>} */
const formatters = new Map();

/**
 * @param {string} date 2020-12-05, or 2020-12 for its first day.
 * @param {Intl.DateTimeFormatOptions} options
 */
export function formatDate(date, options) {
  const key = language + JSON.stringify(options);
  // A heat map formats hundreds of dates, and a formatter is slow to make.
  const formatter =
    formatters.get(key) ?? new Intl.DateTimeFormat(language, { ...options, timeZone: "UTC" });
  formatters.set(key, formatter);
  return formatter.format(new Date(date));
}

/** @param {string} date */
export function formatDay(date) {
  return formatDate(date, { dateStyle: "full" });
}

/** @param {string} date */
export function formatShortDay(date) {
  return formatDate(date, { dateStyle: "medium" });
}

/** @type {(from: string, to: string) => string} */
export function formatDays(from, to) {
  return from === to ? formatShortDay(from) : `${formatShortDay(from)} – ${formatShortDay(to)}`;
}

/**
 * Unlike a date, an instant is shown in the browser's zone.
 * @param {string} instant
 */
export function formatInstant(instant) {
  return new Date(instant).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
}

/** @param {string} month */
export function formatMonth(month) {
  return formatDate(month, { year: "numeric", month: "long" });
}

/** @param {string} date */
export function monthName(date) {
  return formatDate(date, { month: "short" });
}

/** @param {number} [first] The weekday to start on. Monday is 1, and 2024 began on one. */
export function weekdayNames(first = 1) {
  const start = `2024-01-0${first}`;
  return [0, 1, 2, 3, 4, 5, 6].map((day) => formatDate(shiftDay(start, day), { weekday: "short" }));
}

/**
 * @param {string} month
 * @param {number} by
 */
export function shiftMonth(month, by) {
  const first = new Date(month);
  first.setUTCMonth(first.getUTCMonth() + by);
  return first.toISOString().slice(0, 7);
}

/**
 * @param {string} date
 * @param {number} by
 */
export function shiftDay(date, by) {
  const day = new Date(date);
  day.setUTCDate(day.getUTCDate() + by);
  return day.toISOString().slice(0, 10);
}

/**
 * Rows of seven, with null where a week sticks out.
 * @template {{weekday: number}} T
 * @param {T[]} days
 * @param {number} [first] The weekday that starts a row. Monday is 1.
 * @returns {(T | null)[][]}
 */
export function intoWeeks(days, first = 1) {
  const lead = ((days[0]?.weekday ?? first) - first + 7) % 7;
  return Array.from({ length: Math.ceil((lead + days.length) / 7) }, (_, week) =>
    Array.from({ length: 7 }, (_, weekday) => days[week * 7 + weekday - lead] ?? null),
  );
}
