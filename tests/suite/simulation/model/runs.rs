//! Streaks, found by walking through the whole history a day or a week at a time.

use super::{Day, Days, Mark, calendar::Calendar};

/// What a day or a week does to a streak.
enum Effect {
    Adds,
    Joins,
    Breaks,
}

#[derive(Clone)]
pub struct Run {
    /// From the start of the first day or week that counts to the end of the last.
    pub days: Days,
    pub length: usize,
    pub broken_on: Option<Day>,
}

impl Calendar<'_> {
    /// Every streak that the user has had, in the programme's unit.
    pub fn runs(&self) -> Vec<Run> {
        let (first, today) = self.history().into_inner();
        let last = self.programme.rules.to.map_or(today, |to| to.min(today));
        if self.programme.is_weekly() {
            self.week_runs(first..=last)
        } else {
            self.day_runs(first..=last)
        }
    }

    pub fn streak(&self) -> Option<Run> {
        self.runs().pop().filter(|run| run.broken_on.is_none())
    }

    pub fn streak_length(&self) -> usize {
        self.streak().map_or(0, |run| run.length)
    }

    pub fn day_runs(&self, days: Days) -> Vec<Run> {
        join(days.map(|day| (day..=day, self.effect_of_day(day))))
    }

    pub fn week_runs(&self, days: Days) -> Vec<Run> {
        let starts = (*self.programme.week_of(*days.start()).start()..=*days.end()).step_by(7);
        join(starts.map(|first| {
            let last = self.programme.rules.to.map_or(first + 6, |to| to.min(first + 6));
            (first..=last, self.effect_of_week(first, last))
        }))
    }

    /// The signed days with which a week that is not met still joins a streak.
    pub fn days_to_join(&self, week: &Days) -> usize {
        let is_due = |&day: &Day| !self.programme.is_closed(day) && self.excuse(day).is_none();
        let share = week.clone().filter(is_due).count() as f64 / 7.0;
        (self.programme.days_needed(week) as f64 * share).round() as usize
    }

    fn effect_of_day(&self, day: Day) -> Effect {
        match self.mark(day) {
            _ if self.is_signed(day) => Effect::Adds,
            Some(Mark::Frozen) => Effect::Joins,
            None if day >= self.today || self.excuse(day).is_some() => Effect::Joins,
            _ => Effect::Breaks,
        }
    }

    fn effect_of_week(&self, first: Day, last: Day) -> Effect {
        let week = self.programme.week_of(first);
        let signed = self.count(week.clone());
        if signed >= self.programme.days_needed(&week) {
            Effect::Adds
        } else if last >= self.today || signed >= self.days_to_join(&week) {
            Effect::Joins
        } else {
            Effect::Breaks
        }
    }
}

pub fn longest(runs: &[Run]) -> usize {
    runs.iter().map(|run| run.length).max().unwrap_or(0)
}

/// The length of the last run, unless it is broken.
pub fn unbroken_length(runs: &[Run]) -> usize {
    runs.last().filter(|run| run.broken_on.is_none()).map_or(0, |run| run.length)
}

fn join(periods: impl Iterator<Item = (Days, Effect)>) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for (days, effect) in periods {
        match (effect, runs.last_mut().filter(|run| run.broken_on.is_none())) {
            (Effect::Adds, Some(run)) => {
                run.days = *run.days.start()..=*days.end();
                run.length += 1;
            }
            (Effect::Adds, None) => runs.push(Run { days, length: 1, broken_on: None }),
            (Effect::Breaks, Some(run)) => run.broken_on = Some(*days.end()),
            (Effect::Breaks, None) | (Effect::Joins, _) => {}
        }
    }
    runs
}
