use super::{Day, Month, MonthBits};
use crate::domain::Invalid;

/// The days from one date to another, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub from: Day,
    pub to: Day,
}

impl Span {
    /// The most days that one call may excuse, revoke or count.
    const MOST_DAYS_AT_ONCE: i32 = 366;

    pub fn day(date: Day) -> Self {
        Self { from: date, to: date }
    }

    pub fn whole_months(first: Month, last: Month) -> Self {
        Self { from: first.first_day(), to: last.last_day() }
    }

    /// `last_days` days that end on `to`.
    pub fn ending(to: Day, last_days: i32) -> Result<Self, Invalid> {
        if last_days > 0
            && let Some(from) = to.plus(1 - last_days)
        {
            return Ok(Self { from, to });
        }
        Err(Invalid(format!(
            "lastDays must be 1 or more, and stay on the calendar; it is {last_days}"
        )))
    }

    pub fn between(from: Day, to: Day) -> Result<Self, Invalid> {
        if from > to {
            return Err(Invalid(format!("the range is backwards: from {from} is after to {to}")));
        }
        Ok(Self { from, to })
    }

    pub fn up_to_a_year(from: Day, to: Day) -> Result<Self, Invalid> {
        let span = Self::between(from, to)?;
        if span.length() > Self::MOST_DAYS_AT_ONCE {
            return Err(Invalid(format!(
                "the range from {from} to {to} has {} days, and the most is {}",
                span.length(),
                Self::MOST_DAYS_AT_ONCE
            )));
        }
        Ok(span)
    }

    pub fn length(self) -> i32 {
        (self.to.days_since(self.from) + 1).max(0)
    }

    pub fn contains(self, date: Day) -> bool {
        self.from <= date && date <= self.to
    }

    /// The days that both have, if any.
    pub fn within(self, other: Self) -> Option<Self> {
        let shared = Self { from: self.from.max(other.from), to: self.to.min(other.to) };
        (shared.from <= shared.to).then_some(shared)
    }

    pub fn dates(self) -> impl Iterator<Item = Day> {
        std::iter::successors(Some(self.from), |date| Some(date.next()))
            .take(self.length() as usize)
    }

    /// Each month that it has a day in.
    pub fn months(self) -> impl DoubleEndedIterator<Item = Month> + Clone {
        self.from.month().through(self.to.month())
    }

    /// Those of a month's days that are in the span.
    pub fn days_of(self, month: Month) -> MonthBits {
        let (first_month, last_month) = (self.from.month(), self.to.month());
        if month < first_month || month > last_month {
            return MonthBits::NONE;
        }
        let first = if month == first_month { self.from.number() } else { 1 };
        let last = if month == last_month { self.to.number() } else { month.length() };
        MonthBits::days(first, last)
    }
}
