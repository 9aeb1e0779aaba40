use std::ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign};

use serde::{Deserialize, Serialize};

use super::{Day, Month};

/// A set of days of one month. Day 1 is the highest bit, as it is for Redis's `SETBIT key 0`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MonthBits(u32);

impl MonthBits {
    pub const NONE: Self = Self(0);

    /// Reads a stored value of any length, leaving out bits past the month's end.
    pub fn from_stored(bytes: &[u8], month: Month) -> Self {
        let byte = |index: usize| bytes.get(index).copied().unwrap_or(0);
        Self(u32::from_be_bytes([byte(0), byte(1), byte(2), byte(3)])) & Self::all(month)
    }

    pub fn to_bytes(self) -> [u8; 4] {
        self.0.to_be_bytes()
    }

    /// A stored value with these as its month's days, and everything else in it left as it is.
    pub fn written_over(self, stored: &[u8], month: Month) -> Vec<u8> {
        let (days, own) = (self.to_bytes(), Self::all(month).to_bytes());
        let mut bytes = stored.to_vec();
        bytes.resize(stored.len().max(4), 0);
        for index in 0..4 {
            bytes[index] = bytes[index] & !own[index] | days[index];
        }
        bytes
    }

    /// The one day that this date is in its month.
    pub fn of(date: Day) -> Self {
        Self::day(date.number())
    }

    /// This day, one of the first seven, and every seventh after it.
    pub fn weekly_from(number: u32) -> Self {
        Self(0x8102_0408 >> (number - 1))
    }

    pub fn day(number: u32) -> Self {
        Self::days(number, number)
    }

    /// The days from `first` to `last`; none if `last` comes before `first`.
    pub fn days(first: u32, last: u32) -> Self {
        Self(u32::MAX.unbounded_shr(first - 1) & !u32::MAX.unbounded_shr(last))
    }

    pub fn all(month: Month) -> Self {
        Self::days(1, month.length())
    }

    pub fn has(self, number: u32) -> bool {
        !(self & Self::day(number)).is_empty()
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    pub fn first(self) -> Option<u32> {
        (!self.is_empty()).then(|| self.0.leading_zeros() + 1)
    }

    pub fn last(self) -> Option<u32> {
        (!self.is_empty()).then(|| 32 - self.0.trailing_zeros())
    }

    /// The unbroken stretch that ends on this day; none if the day is not in the set.
    pub fn stretch_to(self, last: u32) -> Self {
        let length = self.0.unbounded_shr(32 - last).trailing_ones();
        Self::days(last + 1 - length, last)
    }

    /// The unbroken stretch that starts on this day; none if the day is not in the set.
    pub fn stretch_from(self, first: u32) -> Self {
        let length = self.0.unbounded_shl(first - 1).leading_ones();
        Self::days(first, first + length - 1)
    }

    /// Each unbroken stretch, earliest first.
    pub fn stretches(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let stretch = self.stretch_from(self.first()?);
            self -= stretch;
            Some(stretch)
        })
    }

    /// Each day as a date of this month, earliest first.
    pub fn dates(self, month: Month) -> impl Iterator<Item = Day> {
        self.numbers().map(move |number| month.day(number))
    }

    /// The number of each day, earliest first.
    pub fn numbers(mut self) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || {
            let number = self.first()?;
            self -= Self::day(number);
            Some(number)
        })
    }
}

impl BitAnd for MonthBits {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for MonthBits {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for MonthBits {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl SubAssign for MonthBits {
    fn sub_assign(&mut self, other: Self) {
        self.0 &= !other.0;
    }
}

impl Sub for MonthBits {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
