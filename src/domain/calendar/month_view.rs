use std::cmp::Ordering;

use super::Tally;
use crate::domain::{Day, MakeUps, Month, MonthBits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DayStatus {
    Signed,
    MadeUp,
    Frozen,
    Missed,
    Open,
    Future,
    Excused,
    Revoked,
    Closed,
    Pruned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExcuseKind {
    RestDay,
    Everyone,
    Pause,
    Travel,
}

/// One month's bitmaps, made to agree: a made-up day is signed, and a frozen or revoked one is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MonthView {
    pub month: Month,
    pub signed: MonthBits,
    pub made_up: MonthBits,
    pub frozen: MonthBits,
    pub revoked: MonthBits,
    /// For any reason, and whether signed or not.
    pub excused: MonthBits,
    /// Within the programme's dates.
    pub open: MonthBits,
    pub is_pruned: bool,
}

impl MonthView {
    /// The days that hold a run together.
    pub fn covered(self) -> MonthBits {
        self.signed | self.frozen | self.excused
    }

    /// The days of which the user has a record of their own.
    pub fn recorded(self) -> MonthBits {
        self.signed | self.frozen | self.revoked
    }

    /// `date` is a day of this month.
    #[inline]
    pub fn status(self, date: Day, today: Day) -> DayStatus {
        match date.number() {
            number if self.made_up.has(number) => DayStatus::MadeUp,
            number if self.signed.has(number) => DayStatus::Signed,
            number if self.revoked.has(number) => DayStatus::Revoked,
            number if self.frozen.has(number) => DayStatus::Frozen,
            number if !self.open.has(number) => DayStatus::Closed,
            _ if self.is_pruned => DayStatus::Pruned,
            _ if date > today => DayStatus::Future,
            _ if date == today => DayStatus::Open,
            number if self.excused.has(number) => DayStatus::Excused,
            _ => DayStatus::Missed,
        }
    }

    /// Whether today, which is in this month, is still waiting to be signed, and so breaks nothing.
    pub fn is_waiting(self, today: Day) -> bool {
        !(self.covered() | self.revoked).has(today.number())
    }

    /// The streak within this month.
    pub fn streak(self, today: Day) -> u32 {
        let last = match self.month.cmp(&today.month()) {
            Ordering::Less => self.month.length(),
            Ordering::Equal if self.is_waiting(today) => today.number() - 1,
            Ordering::Equal => today.number(),
            Ordering::Greater => 0,
        };
        self.run_to(last)
    }

    /// The length of the run that ends on this day of the month, cut at the 1st.
    pub fn run_to(self, last: u32) -> u32 {
        (self.covered().stretch_to(last) & self.signed).count()
    }

    pub fn tally(self) -> Tally {
        Tally::default().and(self)
    }

    pub fn make_ups_left(self, rules: &MakeUps) -> i32 {
        (rules.per_month - self.made_up.count() as i32).max(0)
    }

    pub(super) fn within(self, days: MonthBits) -> Self {
        Self {
            signed: self.signed & days,
            made_up: self.made_up & days,
            frozen: self.frozen & days,
            revoked: self.revoked & days,
            excused: self.excused & days,
            open: self.open & days,
            ..self
        }
    }
}
