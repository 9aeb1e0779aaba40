//! What happens to a user who does nothing.

use jiff::{SignedDuration, Timestamp};

use super::{Day, Mark, Programme, User, calendar::Calendar, end_of, text};

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub programme: String,
    pub date: String,
    pub streak_length: usize,
}

impl User {
    pub fn run_midnight_jobs(&mut self, now: Timestamp, programmes: &[Programme]) {
        self.now = now;
        while self.today_ends_at <= now {
            let today = self.today;
            for programme in programmes.iter().filter(|programme| !programme.is_closed(today)) {
                self.end_today(programme);
            }
            self.today += 1;
            self.today_ends_at = self.end_of(self.today);
        }
    }

    /// When the live streak ends if the user does nothing more.
    pub fn streak_ends_at(&self, programme: &Programme) -> Option<Timestamp> {
        self.calendar(programme).streak()?;
        let mut idle = self.clone();
        while !programme.is_closed(idle.today) {
            if idle.end_today(programme) {
                return Some(self.end_of(idle.today));
            }
            idle.today += 1;
        }
        None
    }

    /// The STREAK_AT_RISK that is due at this moment, if one is.
    pub fn at_risk(&self, programme: &Programme) -> Option<Notice> {
        let warning = SignedDuration::from_hours(programme.rules.at_risk_hours?);
        let calendar = self.calendar(programme);
        if self.now < self.today_ends_at - warning
            || self.is_blocked()
            || !programme.is_open(self.today)
            || calendar.mark(self.today).is_some()
        {
            return None;
        }
        let is_needed = if programme.is_weekly() {
            let week = programme.week_of(self.today);
            let chances = (self.today..=*week.end()).filter(|&day| programme.is_open(day)).count();
            calendar.count(week.clone()) + chances == calendar.days_to_join(&week)
        } else {
            calendar.excuse(self.today).is_none()
        };
        let streak = calendar.streak().filter(|_| is_needed)?;
        Some(self.notice(programme, streak.length))
    }

    /// Returns whether a streak ended with the day.
    fn end_today(&mut self, programme: &Programme) -> bool {
        let calendar = self.calendar(programme);
        let tomorrow = Calendar { today: self.today + 1, ..calendar };
        let last_run = tomorrow.runs().pop();
        if last_run.is_none_or(|run| run.broken_on != Some(self.today)) {
            return false;
        }
        // A revocation has ended it already.
        let Some(streak) = calendar.streak() else { return false };
        if !programme.is_weekly() && calendar.standing.freezes > 0 {
            self.standing(programme).freezes -= 1;
            self.freeze(programme, self.today);
            return false;
        }
        if programme.rules.streak_ended && !self.is_blocked() {
            self.ended.push(self.notice(programme, streak.length));
        }
        true
    }

    pub(super) fn freeze(&mut self, programme: &Programme, day: Day) {
        self.standing(programme).days.insert(day, Mark::Frozen);
        self.book("FREEZE_USED", programme, Some(day), [0, -1, 0], &[]);
    }

    /// Of today or a later day. One that a change of zone skips ends with today.
    fn end_of(&self, day: Day) -> Timestamp {
        end_of(day, &self.zone).max(self.today_ends_at)
    }

    fn notice(&self, programme: &Programme, streak_length: usize) -> Notice {
        Notice { programme: programme.key.clone(), date: text(self.today), streak_length }
    }
}
