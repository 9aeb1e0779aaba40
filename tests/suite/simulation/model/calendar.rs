use std::collections::BTreeSet;

use super::{Day, Days, Mark, Programme, month_of, standing::Standing};

/// How each of a user's days stands in one programme.
#[derive(Clone, Copy)]
pub struct Calendar<'a> {
    pub programme: &'a Programme,
    pub standing: &'a Standing,
    pub travel_days: &'a BTreeSet<Day>,
    pub today: Day,
    pub counts_revoked: bool,
}

impl Calendar<'_> {
    pub fn with_revoked_as_signed(self) -> Self {
        Self { counts_revoked: true, ..self }
    }

    pub fn mark(&self, day: Day) -> Option<Mark> {
        self.standing.days.get(&day).copied()
    }

    pub fn is_signed(&self, day: Day) -> bool {
        match self.mark(day) {
            Some(Mark::Signed | Mark::MadeUp) => true,
            Some(Mark::Revoked) => self.counts_revoked,
            Some(Mark::Frozen) | None => false,
        }
    }

    pub fn count(&self, days: Days) -> usize {
        days.filter(|&day| self.is_signed(day)).count()
    }

    /// From the first day that has a mark to today.
    pub fn history(&self) -> Days {
        self.standing.days.keys().next().copied().unwrap_or(self.today)..=self.today
    }

    /// Why the day is excused, whether or not it is signed.
    pub fn excuse(&self, day: Day) -> Option<&'static str> {
        let is_revoked = self.mark(day) == Some(Mark::Revoked) && !self.counts_revoked;
        if is_revoked || self.programme.is_closed(day) {
            None
        } else if self.programme.is_rest_day(day) {
            Some("REST_DAY")
        } else if self.programme.excused.contains(&day) {
            Some("EVERYONE")
        } else if self.standing.paused.contains(&day) {
            Some("PAUSE")
        } else if self.travel_days.contains(&day) {
            Some("TRAVEL")
        } else {
            None
        }
    }

    pub fn status(&self, day: Day) -> &'static str {
        match self.mark(day) {
            _ if self.standing.pruned_before.is_some_and(|kept| day < kept) => "PRUNED",
            Some(mark) => mark.status(),
            None if self.programme.is_closed(day) => "CLOSED",
            None if day > self.today => "FUTURE",
            None if day == self.today => "OPEN",
            None if self.excuse(day).is_some() => "EXCUSED",
            None => "MISSED",
        }
    }

    /// Why the day cannot be made up, whatever the wallet holds.
    pub fn make_up_refusal(&self, day: Day, free: bool) -> Option<&'static str> {
        let status = self.status(day);
        let is_mendable = match status {
            "MISSED" => free || day >= self.today - 30,
            "REVOKED" => free,
            _ => false,
        };
        let made_up = month_of(day).filter(|&day| self.mark(day) == Some(Mark::MadeUp));
        if matches!(status, "SIGNED" | "MADE_UP") {
            Some("ALREADY_CHECKED_IN")
        } else if !is_mendable || day < self.programme.horizon || self.programme.rules.archived {
            Some("DATE_NOT_ALLOWED")
        } else if !free && made_up.count() >= 3 {
            Some("MONTHLY_LIMIT_REACHED")
        } else {
            None
        }
    }
}
