//! Dates as plain numbers.

use std::ops::RangeInclusive;

use jiff::{
    SignedDuration, Span, Timestamp,
    civil::Date,
    tz::{TimeZone, offset},
};

/// Days since Monday, 2024-01-01.
pub type Day = i64;
pub type Days = RangeInclusive<Day>;

pub const DAY_START_HOUR: i64 = 4;
pub const WEEKDAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
/// Before anything that the simulation does.
pub const LONG_AGO: Day = -1_000;
const DAY_ZERO: Date = Date::constant(2024, 1, 1);

pub fn date(day: Day) -> Date {
    DAY_ZERO + Span::new().days(day)
}

pub fn text(day: Day) -> String {
    date(day).to_string()
}

fn number(date: Date) -> Day {
    date.duration_since(DAY_ZERO).as_hours() / 24
}

pub fn weekday(day: Day) -> usize {
    day.rem_euclid(7) as usize
}

pub fn month_of(day: Day) -> Days {
    number(date(day).first_of_month())..=number(date(day).last_of_month())
}

pub fn day_at(zone: &TimeZone, now: Timestamp) -> Day {
    number((zone.to_datetime(now) - SignedDuration::from_hours(DAY_START_HOUR)).date())
}

/// Looks at the clock every quarter of an hour until it shows a later date.
pub fn end_of(day: Day, zone: &TimeZone) -> Timestamp {
    let early = TimeZone::UTC.to_timestamp(date(day).at(0, 0, 0, 0)).unwrap();
    early.series(Span::new().minutes(15)).find(|&instant| day_at(zone, instant) > day).unwrap()
}

/// The first date that has not begun in any zone.
pub fn first_new_day(now: Timestamp) -> Day {
    day_at(&offset(14).to_time_zone(), now) + 1
}

/// The first date that is not over in every zone.
pub fn first_unfinished_day(now: Timestamp) -> Day {
    day_at(&offset(-12).to_time_zone(), now)
}
