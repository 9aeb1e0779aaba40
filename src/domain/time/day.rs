use std::{fmt, str::FromStr};

use chrono::{Datelike, NaiveDate, TimeDelta};
use serde::{Deserialize, Serialize};

use super::Month;
use crate::domain::{Invalid, quoted};

/// A calendar date, in no zone. It is stored as a count of days from [`Day::FIRST`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "i32", try_from = "i32")]
pub struct Day(NaiveDate);

impl Day {
    /// Where history starts: earlier days are empty and cannot be written.
    pub const FIRST: Self = Self::new(2010, 1, 1).unwrap();

    /// The date, if it exists and its year has at most four digits.
    pub const fn new(year: i32, month: u32, day: u32) -> Option<Self> {
        match NaiveDate::from_ymd_opt(year, month, day) {
            Some(date) if 0 <= year && year <= 9999 => Some(Self(date)),
            _ => None,
        }
    }

    /// Parses without the cost of a message.
    pub fn read(text: &str) -> Option<Self> {
        let [year, month, day] = date_parts(text)?;
        Self::new(year as i32, month, day)
    }

    pub fn month(self) -> Month {
        Month::new(self.0.year(), self.0.month())
    }

    /// The day of the month, from 1.
    pub fn number(self) -> u32 {
        self.0.day()
    }

    /// Monday is 1.
    pub fn weekday(self) -> u32 {
        self.0.weekday().number_from_monday()
    }

    pub fn next(self) -> Self {
        self.0.succ_opt().map_or(self, Self)
    }

    pub fn previous(self) -> Self {
        self.0.pred_opt().map_or(self, Self)
    }

    /// The date that many days on, if its year has at most four digits.
    pub fn plus(self, days: i32) -> Option<Self> {
        let date = self.0.checked_add_signed(TimeDelta::days(days.into()))?;
        Self::new(date.year(), date.month(), date.day())
    }

    /// That many days on, stopping at the ends of the calendar.
    pub fn shifted(self, days: i32) -> Self {
        let end = if days < 0 { Month::EARLIEST.first_day() } else { Month::LAST.last_day() };
        self.plus(days).unwrap_or(end)
    }

    pub fn days_since(self, earlier: Self) -> i32 {
        self.0.num_days_from_ce() - earlier.0.num_days_from_ce()
    }

    /// `2020-12-05`, without the formatting machinery: a year's calendar prints hundreds.
    pub fn ascii(self) -> [u8; 10] {
        let digit = |value: u32, place: u32| b'0' + (value / place % 10) as u8;
        let (year, month, day) = (self.0.year() as u32, self.0.month(), self.0.day());
        let [y1, y2, y3, y4] = [1000, 100, 10, 1].map(|place| digit(year, place));
        let [m1, m2, d1, d2] = [digit(month, 10), digit(month, 1), digit(day, 10), digit(day, 1)];
        [y1, y2, y3, y4, b'-', m1, m2, b'-', d1, d2]
    }
}

/// Reads a four-digit year and `N - 1` further numbers, written `2020-1-5`, `2020/01/05` or
/// `20200105`.
pub(super) fn date_parts<const N: usize>(text: &str) -> Option<[u32; N]> {
    let number = |digits: &[u8]| {
        let push = |sum: u32, digit: &u8| Some(sum * 10 + char::from(*digit).to_digit(10)?);
        digits.iter().try_fold(0, push)
    };
    let (year, mut rest) = text.as_bytes().split_at_checked(4)?;
    let separator = rest.first().filter(|byte| matches!(byte, b'-' | b'/'));
    let mut parts = [number(year)?; N];
    for part in &mut parts[1..] {
        let mut width = 2;
        if let Some(separator) = separator {
            rest = rest.strip_prefix(&[*separator])?;
            width = if rest.get(1).is_some_and(u8::is_ascii_digit) { 2 } else { 1 };
        }
        let digits;
        (digits, rest) = rest.split_at_checked(width)?;
        *part = number(digits)?;
    }
    rest.is_empty().then_some(parts)
}

impl FromStr for Day {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        Self::read(text).ok_or_else(|| {
            let cause = match date_parts::<3>(text) {
                Some(_) => "is not a date on the calendar",
                None => "is not a date; write it as 2020-12-05, with no time",
            };
            Invalid(format!("{} {cause}", quoted(text)))
        })
    }
}

impl fmt::Display for Day {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&String::from_utf8_lossy(&self.ascii()))
    }
}

impl fmt::Debug for Day {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl From<Day> for i32 {
    fn from(day: Day) -> Self {
        day.days_since(Day::FIRST)
    }
}

impl TryFrom<i32> for Day {
    type Error = &'static str;

    fn try_from(days: i32) -> Result<Self, Self::Error> {
        Self::FIRST.plus(days).ok_or("date out of range")
    }
}
