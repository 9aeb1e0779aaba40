//! Pauses, excuses and imports, and the freezes that they free.

use super::{
    Day, Days, Mark, Programme, User, calendar::Calendar, date, definition::PAUSE_DAYS, milestones,
    runs::unbroken_length, text,
};
use crate::support::{Value, json};

impl User {
    pub fn pause(&mut self, programme: &Programme, days: Days, is_own: bool) -> Value {
        let mut paused = self.standing(programme).paused.clone();
        paused.extend(days.clone());
        let in_year_of =
            |day| paused.iter().filter(|&&other| date(other).year() == date(day).year()).count();
        let is_new = paused != self.standing(programme).paused;
        if is_own && *days.start() < self.today {
            return json!({ "status": "DATE_NOT_ALLOWED" });
        } else if is_own && is_new && days.clone().any(|day| in_year_of(day) > PAUSE_DAYS) {
            return json!({ "status": "LIMIT_REACHED" });
        }
        if is_new {
            let before = self.clone();
            self.standing(programme).paused = paused;
            self.book_pause(
                programme,
                format!("{}/{}", text(*days.start()), text(*days.end())).into(),
            );
            self.take_excuse(programme, before.calendar(programme), days);
        }
        json!({ "status": "SAVED" })
    }

    pub fn resume(&mut self, programme: &Programme) -> Value {
        let tomorrow = self.today + 1;
        if !self.standing(programme).paused.split_off(&tomorrow).is_empty() {
            self.book_pause(programme, Value::Null);
        }
        json!({ "status": "SAVED" })
    }

    /// The days have just been excused, and `before` is the calendar without that.
    pub fn take_excuse(&mut self, programme: &Programme, before: Calendar, days: Days) {
        let frozen: Vec<Day> =
            days.clone().filter(|&day| before.mark(day) == Some(Mark::Frozen)).collect();
        self.standing(programme).days.retain(|day, _| !frozen.contains(day));
        for day in frozen {
            self.return_freeze(programme, day);
        }
        let reached = milestones::reached(before, self.calendar(programme), *days.start());
        self.standing(programme).owed.extend(reached);
    }

    pub fn import(&mut self, programme: &Programme, rows: &[(Day, Mark)]) {
        let mut freed = Vec::new();
        for &(day, mark) in rows {
            let calendar = self.calendar(programme);
            match (calendar.mark(day), mark) {
                (None, Mark::Frozen) if calendar.excuse(day).is_some() => continue,
                (None, _) => {}
                (Some(Mark::Frozen), Mark::Signed | Mark::MadeUp) => freed.push(day),
                (Some(_), _) => continue,
            }
            self.standing(programme).days.insert(day, mark);
        }
        for day in freed {
            self.return_freeze(programme, day);
        }
    }

    fn return_freeze(&mut self, programme: &Programme, day: Day) {
        if !self.move_freeze_on(programme, day) {
            let change = self.pay(programme, [0, 1, 0]);
            self.book("FREEZE_RETURNED", programme, Some(day), change, &[]);
        }
    }

    /// Puts the day's freeze on the missed day that ended its streak, if there is one.
    pub(super) fn move_freeze_on(&mut self, programme: &Programme, day: Day) -> bool {
        let calendar = self.calendar(programme);
        let keeps_alive = |&day: &Day| {
            matches!(calendar.status(day), "SIGNED" | "MADE_UP" | "FROZEN" | "EXCUSED")
        };
        let end = (day..).find(|day| !keeps_alive(day)).unwrap();
        let streak = unbroken_length(&calendar.day_runs(*calendar.history().start()..=end - 1));
        if streak == 0 || calendar.status(end) != "MISSED" {
            return false;
        }
        self.book("FREEZE_RETURNED", programme, Some(day), [0, 1, 0], &[]);
        self.freeze(programme, end);
        true
    }

    fn book_pause(&mut self, programme: &Programme, value: Value) {
        self.ledger.push(json!({ "kind": "SETTINGS_CHANGED", "programme": programme.key, "setting": "pause", "value": value }));
    }
}
