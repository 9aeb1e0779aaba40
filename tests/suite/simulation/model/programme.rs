use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::{Day, Days, Definition, LONG_AGO, first_new_day, weekday};

#[derive(Clone)]
pub struct Programme {
    pub key: String,
    pub version: u32,
    pub rules: Definition,
    /// The dates that are excused for everyone.
    pub excused: BTreeSet<Day>,
    /// Days before it can no longer be written.
    pub horizon: Day,
    pub points_board_since: Timestamp,
    /// Every definition, by the first new date when it was saved.
    past: BTreeMap<Day, Definition>,
}

impl Programme {
    pub fn new(key: &str, rules: Definition, horizon: Day, now: Timestamp) -> Self {
        Self {
            key: key.to_owned(),
            version: 1,
            past: BTreeMap::from([(LONG_AGO, rules.clone())]),
            rules,
            excused: BTreeSet::new(),
            horizon,
            points_board_since: now,
        }
    }

    pub fn edit(&mut self, rules: Definition, now: Timestamp) {
        if !self.rules.boards.contains(&"month_points") {
            self.points_board_since = now;
        }
        self.version += 1;
        self.past.insert(first_new_day(now), rules.clone());
        self.rules = rules;
    }

    pub fn is_weekly(&self) -> bool {
        self.rules.days_a_week.is_some()
    }

    pub fn is_closed(&self, day: Day) -> bool {
        self.rules.from.is_some_and(|from| day < from) || self.rules.to.is_some_and(|to| day > to)
    }

    pub fn is_open(&self, day: Day) -> bool {
        !self.rules.archived && !self.is_closed(day)
    }

    pub fn is_rest_day(&self, day: Day) -> bool {
        self.rules_on(day).rest_weekdays.contains(&weekday(day))
    }

    pub fn week_of(&self, day: Day) -> Days {
        let first = day - weekday(day - self.rules.week_starts as Day) as Day;
        first..=first + 6
    }

    pub fn days_needed(&self, week: &Days) -> usize {
        self.rules_on(*week.start()).days_a_week.unwrap()
    }

    fn rules_on(&self, day: Day) -> &Definition {
        self.past.range(..=day).next_back().unwrap().1
    }
}
