use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{Day, day::date_parts};
use crate::domain::{Invalid, quoted};

/// A calendar month, counted from [`Month::FIRST`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "i32", try_from = "i32")]
pub struct Month(i32);

const FIRST_YEAR: i32 = 2010;

impl Month {
    /// The month of [`Day::FIRST`].
    pub const FIRST: Self = Self(0);
    pub(super) const EARLIEST: Self = Self::new(0, 1);
    pub const LAST: Self = Self::new(9999, 12);

    pub(super) const fn new(year: i32, number: u32) -> Self {
        Self((year - FIRST_YEAR) * 12 + number as i32 - 1)
    }

    pub fn from_parts(year: u32, number: u32) -> Option<Self> {
        (year <= 9999 && (1..=12).contains(&number)).then(|| Self::new(year as i32, number))
    }

    pub fn year(self) -> i32 {
        FIRST_YEAR + self.0.div_euclid(12)
    }

    /// January is 1.
    pub fn number(self) -> u32 {
        self.0.rem_euclid(12) as u32 + 1
    }

    pub fn length(self) -> u32 {
        match self.number() {
            2 if Day::new(self.year(), 2, 29).is_some() => 29,
            2 => 28,
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        }
    }

    /// The day with this number, which is held to the month's length.
    pub fn day(self, number: u32) -> Day {
        Day::new(self.year(), self.number(), number.clamp(1, self.length()))
            .expect("a month's year has at most four digits")
    }

    pub fn first_day(self) -> Day {
        self.day(1)
    }

    pub fn last_day(self) -> Day {
        self.day(31)
    }

    /// `2020-12`.
    pub fn ascii(self) -> [u8; 7] {
        let [month @ .., _, _, _] = self.first_day().ascii();
        month
    }

    /// That many months on, stopping at the ends of the calendar.
    pub fn plus(self, months: i32) -> Self {
        Self(self.0.saturating_add(months).clamp(Self::EARLIEST.0, Self::LAST.0))
    }

    /// This month and each one up to `last`.
    pub fn through(self, last: Self) -> impl DoubleEndedIterator<Item = Self> + Clone + use<> {
        (self.0..=last.0).map(Self)
    }
}

impl FromStr for Month {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        date_parts(text)
            .and_then(|[year, number]| Self::from_parts(year, number))
            .ok_or_else(|| Invalid(format!("{} is not a month; write it as 2020-12", quoted(text))))
    }
}

impl fmt::Display for Month {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&String::from_utf8_lossy(&self.ascii()))
    }
}

impl fmt::Debug for Month {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl From<Month> for i32 {
    fn from(month: Month) -> Self {
        month.0
    }
}

impl TryFrom<i32> for Month {
    type Error = &'static str;

    fn try_from(index: i32) -> Result<Self, Self::Error> {
        let exists = (Self::EARLIEST.0..=Self::LAST.0).contains(&index);
        exists.then_some(Self(index)).ok_or("month out of range")
    }
}
