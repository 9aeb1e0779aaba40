//! Changing zone.

use jiff::{SignedDuration, tz::TimeZone};

use super::{Programme, User, calendar::Calendar, day_at, end_of};

impl User {
    pub fn set_zone(&mut self, name: &str, programmes: &[Programme]) {
        if self.settings["timeZone"] == name {
            return;
        }
        self.set("timeZone", name.into());
        self.zone = TimeZone::get(name).unwrap();
        if programmes.iter().all(|programme| self.is_idle(programme)) {
            self.today = day_at(&self.zone, self.now);
            self.today_ends_at = end_of(self.today, &self.zone);
            return;
        }
        let end_there = end_of(self.today, &self.zone);
        self.today_ends_at = self.today_ends_at.max(end_there);

        // Zones are too close together for the day after tomorrow to lose three hours.
        let tomorrow = self.today + 1;
        let lost = self.today_ends_at.duration_since(end_there);
        let fortnight_ago = self.now - SignedDuration::from_hours(14 * 24);
        if lost <= SignedDuration::from_hours(3) {
            if self.travel_days.remove(&tomorrow) {
                self.travelled_at = None;
            }
        } else if self.travelled_at.is_none_or(|at| at <= fortnight_ago) {
            self.travel_days.insert(tomorrow);
            self.travelled_at = Some(self.now);
        }
    }

    fn is_idle(&self, programme: &Programme) -> bool {
        let calendar = self.calendar(programme);
        let week_ago = Calendar { today: self.today - 7, ..calendar };
        let was_live = programme.is_open(self.today) && week_ago.streak().is_some();
        !was_live && calendar.standing.days.range(week_ago.today..).next().is_none()
    }
}
