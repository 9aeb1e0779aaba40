//! The days that a programme excuses for everyone.
//!
//! Each addition has a *serial*, which counts up. A standing remembers the last serial that it was
//! settled with, so that its next write can go through the later ones in order, each at its own
//! instant, however long ago that was.

use crate::domain::{Day, Instant, Invalid, Month, MonthBits, Now, Span, Spans, Weekday};

const MOST_DAYS_BACK: i32 = 90;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Excuses {
    pub last_serial: u32,
    /// Earliest first. Each lasts until the next.
    pub rest_periods: Vec<RestPeriod>,
    /// By first day. They may overlap.
    pub everyone: Vec<Excuse>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RestPeriod {
    pub from: Day,
    pub weekdays: Vec<Weekday>,
    pub serial: u32,
    pub at: Instant,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Excuse {
    pub span: Span,
    pub reason: String,
    pub serial: u32,
    pub at: Instant,
}

/// An addition, and the days around which it may have joined runs or completed a month.
pub struct Addition {
    pub serial: u32,
    pub at: Instant,
    pub span: Span,
}

impl Excuses {
    pub const MOST: usize = 1_000;

    pub fn is_empty(&self) -> bool {
        self.rest_periods.is_empty() && self.everyone.is_empty()
    }

    /// As they were when `serial` was the last.
    pub fn rest_days(&self, month: Month, serial: u32) -> MonthBits {
        let mut days = MonthBits::NONE;
        for period in self.rest_periods.iter().filter(|period| period.serial <= serial) {
            let onward = Span { from: period.from, to: month.last_day() }.days_of(month);
            days -= onward;
            for weekday in &period.weekdays {
                days |= weekday.days_of(month) & onward;
            }
        }
        days
    }

    /// As they were when `serial` was the last.
    pub fn everyones_days(&self, month: Month, serial: u32) -> MonthBits {
        // None is longer than a year, so only those that start nearby can reach the month.
        let starting_before =
            |month: Month| self.everyone.partition_point(|excuse| excuse.span.from.month() < month);
        let nearby =
            &self.everyone[starting_before(month.plus(-12))..starting_before(month.plus(1))];
        let known = nearby.iter().filter(|excuse| excuse.serial <= serial);
        known.fold(MonthBits::NONE, |days, excuse| days | excuse.span.days_of(month))
    }

    /// In the order in which they were made.
    pub fn added_after(&self, serial: u32) -> Vec<Addition> {
        let mut additions = Vec::new();
        if serial >= self.last_serial {
            return additions;
        }
        for period in self.rest_periods.iter().filter(|period| period.serial > serial) {
            let span = Span::day(period.from);
            additions.push(Addition { serial: period.serial, at: period.at, span });
        }
        for excuse in self.everyone.iter().filter(|excuse| excuse.serial > serial) {
            additions.push(Addition { serial: excuse.serial, at: excuse.at, span: excuse.span });
        }
        additions.sort_by_key(|addition| addition.serial);
        // A cancellation may have cut one in two.
        additions.dedup_by(|later, earlier| {
            if later.serial == earlier.serial {
                earlier.span.to = later.span.to;
            }
            later.serial == earlier.serial
        });
        additions
    }

    /// Days that are all excused already change nothing, so a retry is harmless.
    pub fn excuse(&mut self, span: Span, reason: &str, now: &Now) -> Result<(), Invalid> {
        let earliest = now.today.date.shifted(-MOST_DAYS_BACK);
        if span.from < earliest {
            return Err(Invalid(format!(
                "from is {}, and an excuse reaches at most {MOST_DAYS_BACK} days back, to {earliest}",
                span.from
            )));
        }
        let excused: Spans = self.everyone.iter().map(|excuse| excuse.span).collect();
        if excused.count_within(span) == span.length() {
            return Ok(());
        }
        self.last_serial += 1;
        let (serial, at) = (self.last_serial, now.instant);
        self.everyone.push(Excuse { span, reason: reason.to_owned(), serial, at });
        self.everyone.sort_by_key(|excuse| excuse.span.from);
        Ok(())
    }

    /// Takes back those of the dates that have begun nowhere.
    pub fn cancel(&mut self, span: Span, now: &Now) {
        let Some(span) = span.within(Span { from: now.first_new_date(), to: span.to }) else {
            return;
        };
        for excuse in std::mem::take(&mut self.everyone) {
            let mut left = Spans::from_iter([excuse.span]);
            left.remove(span);
            let parts = left.as_slice().iter().map(|&span| Excuse { span, ..excuse.clone() });
            self.everyone.extend(parts);
        }
        self.everyone.sort_by_key(|excuse| excuse.span.from);
    }

    /// A first definition's weekdays apply to all of history, and so are news to nobody.
    pub(super) fn rest_from_the_start(&mut self, weekdays: &[Weekday], now: &Now) {
        let (from, weekdays) = (Day::FIRST, weekdays.to_vec());
        self.rest_periods = vec![RestPeriod { from, weekdays, serial: 0, at: now.instant }];
    }

    pub(super) fn rest_from_the_first_new_date(&mut self, weekdays: &[Weekday], now: &Now) {
        let (from, weekdays) = (now.first_new_date(), weekdays.to_vec());
        self.rest_periods.retain(|period| period.from < from);
        self.last_serial += 1;
        let (serial, at) = (self.last_serial, now.instant);
        self.rest_periods.push(RestPeriod { from, weekdays, serial, at });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::example::{date, noon, span};

    #[test]
    fn only_dates_that_have_begun_nowhere_can_be_taken_back() {
        let mut excuses = Excuses::default();
        excuses.excuse(span("06-08", "06-20"), "holiday", &noon("06-01")).unwrap();
        // At noon in UTC, 06-11 has begun in Kiritimati.
        excuses.cancel(span("06-09", "06-18"), &noon("06-10"));
        let days = excuses.everyones_days(date("06-01").month(), u32::MAX);
        assert_eq!(days.numbers().collect::<Vec<_>>(), [8, 9, 10, 11, 19, 20]);
        assert_eq!(excuses.added_after(0).len(), 1);
    }
}
