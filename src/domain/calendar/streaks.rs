//! Runs, across months and years. A run is made of *steps*: days, or in a weekly programme weeks.
//! `daily` and `weekly` say what one step is worth, and the rest is the same for both.

use super::{Calendar, daily, weekly};
use crate::domain::{Day, Instant, Month, Need, PrunedDays, Span};

/// How far ahead the end of a streak is looked for.
const CENTURY_DAYS: i32 = 36_525;

/// Steps in a row. Those that are frozen or excused join a run and add nothing to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub length: u32,
    /// All of its days but pruned ones. It runs backwards if there are none.
    pub span: Span,
    pub first_signed: Option<Day>,
    pub last_signed: Option<Day>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StreakBreak {
    /// The missed day, or the last day of the week that fell short.
    pub date: Day,
    pub length: u32,
}

#[derive(Clone, Copy)]
pub struct Streaks<'a>(pub(super) Calendar<'a>);

impl Streaks<'_> {
    /// The run that ends today or, while today is unsigned, yesterday. Once the programme is over,
    /// it is the run that ends on its last date.
    pub fn live(&self) -> Result<Run, Need> {
        let today = self.0.today();
        if today > self.last_date() {
            return self.run_to(self.last_date());
        }
        if !self.is_weekly() && self.0.month(today.month())?.is_waiting(today) {
            return self.run_to(today.previous());
        }
        self.run_to(today)
    }

    /// The run that ends with this day's step.
    pub fn run_to(&self, last: Day) -> Result<Run, Need> {
        let span = Span { from: last.next(), to: last };
        let mut run = Run { length: 0, span, first_signed: None, last_signed: None };
        let floor = self.floor();
        while run.span.from > floor {
            let Some(piece) = self.piece_to(run.span.from.previous())? else {
                return Ok(run);
            };
            run.length += piece.length;
            run.span = Span { from: piece.span.from, to: piece.span.to.max(run.span.to) };
            run.first_signed = piece.first_signed.or(run.first_signed);
            run.last_signed = run.last_signed.or(piece.last_signed);
        }
        if run.span.from == floor {
            run.length += self.0.pruned_days().last_run;
        }
        Ok(run)
    }

    /// The run that ends with the step before this day's.
    pub fn run_before(&self, date: Day) -> Result<Run, Need> {
        self.run_to(self.step_of(date).from.previous())
    }

    /// The streak as it stood when this day ended, or the live one if it has not.
    pub fn as_of(&self, date: Day) -> Result<Run, Need> {
        if date >= self.0.today() || date >= self.last_date() {
            return self.live();
        }
        let run = self.run_to(date)?;
        let is_mid_step = date < self.step_of(date).to;
        if is_mid_step && run.length == 0 {
            return self.run_before(date);
        }
        Ok(run)
    }

    /// The longest ever, pruned or not.
    pub fn best(&self) -> Result<u32, Need> {
        Ok(self.summary(self.0.today().month().last_day())?.longest_run)
    }

    /// The latest streak that has ended, within the last 12 months.
    pub fn last_break(&self) -> Result<Option<StreakBreak>, Need> {
        let today = self.0.today();
        let since = today.month().plus(-12).day(today.number());
        let last = self.live()?.span.from.previous();
        let within = Span { from: self.step_of(since).from.previous(), to: last };
        self.0.months.require(within.from.month(), today.month())?;
        for run in self.runs_back(within)? {
            let next = run.span.to.next();
            if self.0.scene.programme.definition.open_dates().contains(next) {
                return Ok(Some(StreakBreak { date: self.step_of(next).to, length: run.length }));
            }
        }
        Ok(None)
    }

    /// When the live streak ends if the user does nothing more.
    pub fn ends_at(&self) -> Result<Option<Instant>, Need> {
        let gap = self.next_gap(self.0.standing.freezes.max(0) as u32)?;
        Ok(gap.map(|step| self.0.scene.end_of(step.to)))
    }

    /// The first day, from today on, that the live streak cannot do without but for freezes.
    pub fn next_day_at_risk(&self) -> Result<Option<Day>, Need> {
        match self.next_gap(0)? {
            Some(week) if self.is_weekly() => {
                weekly::Week::of(&self.0, week.from)?.first_day_needed(&self.0)
            }
            day => Ok(day.map(|day| day.from)),
        }
    }

    /// Whether the end of this day, which is over, broke a streak.
    pub(in crate::domain) fn was_broken_by(&self, date: Day) -> Result<bool, Need> {
        if self.is_weekly() {
            let ends_short = self.step_of(date).to == date && self.piece_to(date)?.is_none();
            return Ok(ends_short && self.run_before(date)?.length > 0);
        }
        let view = self.0.month(date.month())?;
        let is_missed = view.is_waiting(date) && view.open.has(date.number());
        Ok(is_missed && daily::is_live_before(&self.0, date)?)
    }

    /// Whether a streak was live when this day began.
    pub(in crate::domain) fn was_live_on(&self, date: Day) -> Result<bool, Need> {
        if self.is_weekly() {
            return Ok(self.run_before(date)?.length > 0 || self.run_to(date)?.length > 0);
        }
        daily::is_live_before(&self.0, date)
    }

    /// The first step with a day in the span that would break a run, once `freezes` have not.
    pub(in crate::domain) fn first_gap(
        &self,
        span: Span,
        freezes: u32,
    ) -> Result<Option<Span>, Need> {
        let gap = if self.is_weekly() {
            weekly::first_gap(&self.0, span)?
        } else {
            daily::first_gap(&self.0, span, freezes)?
        };
        Ok(gap.map(|date| self.step_of(date)))
    }

    /// Each run of some length that has a day in the span, latest first. The span cuts off their
    /// ends, and not their starts.
    pub(super) fn runs_back(&self, span: Span) -> Result<Vec<Run>, Need> {
        let mut first = span.from.max(self.floor().previous());
        if self.0.standing.pruned.is_none() {
            first = first.max(self.0.first_possible_month().first_day());
        }
        let (mut runs, mut last) = (Vec::new(), span.to);
        while last >= first {
            let run = self.run_to(last)?;
            if run.length > 0 {
                runs.push(run);
            }
            last = run.span.from.previous();
            if last < self.floor() {
                break;
            }
            // That step is a gap, since the run stopped there.
            last = match self.is_weekly() {
                true => self.step_of(last).from.previous(),
                false => daily::skip_back(&self.0, last)?,
            };
        }
        Ok(runs)
    }

    /// What to remember of all runs up to this day, which is the last of a step.
    pub(in crate::domain) fn summary(&self, last: Day) -> Result<PrunedDays, Need> {
        let all = Span { from: self.floor(), to: last };
        self.0.months.require(all.from.month(), last.month())?;
        let earlier = self.0.pruned_days();
        let lengths = self.runs_back(all)?.into_iter().map(|run| run.length);
        let longest_run = lengths.fold(earlier.longest_run, u32::max);
        Ok(PrunedDays { longest_run, last_run: self.run_to(last)?.length, ..earlier })
    }

    /// The first day of the first step that starts in this month or later.
    pub(in crate::domain) fn first_step_from(&self, month: Month) -> Day {
        if !self.is_weekly() {
            return month.first_day();
        }
        self.0.scene.programme.definition.streak.week_starts.on_or_after(month.first_day())
    }

    /// The day itself, or its week as far as the programme goes.
    pub(in crate::domain) fn step_of(&self, date: Day) -> Span {
        if !self.is_weekly() {
            return Span::day(date);
        }
        let week = self.0.scene.programme.definition.streak.week_starts.week_of(date);
        Span { from: week.from, to: week.to.min(self.last_date()) }
    }

    /// The first day that runs are worked out from. Of earlier ones there is at most a summary.
    pub(super) fn floor(&self) -> Day {
        let mut floor = self.0.kept_from().map_or(Day::FIRST, |month| self.first_step_from(month));
        if self.is_weekly() {
            // A week that is closed throughout would join a streak.
            let first_date = self.0.scene.programme.definition.from.unwrap_or(Day::FIRST);
            floor = self.step_of(floor.max(first_date)).from;
        }
        floor
    }

    /// The step that breaks the live streak, if there is one and the programme lasts that long.
    fn next_gap(&self, freezes: u32) -> Result<Option<Span>, Need> {
        let today = self.0.today();
        let ahead = Span { from: today, to: today.shifted(CENTURY_DAYS).min(self.last_date()) };
        if ahead.length() == 0 || self.live()?.length == 0 {
            return Ok(None);
        }
        self.first_gap(ahead, freezes)
    }

    fn piece_to(&self, last: Day) -> Result<Option<Run>, Need> {
        if self.is_weekly() {
            weekly::piece_to(&self.0, last)
        } else {
            daily::piece_to(&self.0, last)
        }
    }

    fn last_date(&self) -> Day {
        self.0.scene.programme.definition.open_dates().to
    }

    fn is_weekly(&self) -> bool {
        self.0.scene.programme.is_weekly()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::example::{Example, date, midnight};

    #[test]
    fn rest_days_and_freezes_put_off_the_end() {
        let mut user = Example::new("streak.rest_weekdays = ['sat', 'sun']");
        user.sign("06-01", "06-05");
        user.give_freezes(1);
        assert_eq!(user.streaks(|streaks| streaks.ends_at()), Some(midnight("06-10")));
        assert_eq!(user.at("06-08").check_in().reward.points(), 6);
        assert_eq!((user.calendar("06-05", "06-08").as_str(), user.freezes()), ("SEES", 1));
    }

    #[test]
    fn a_week_breaks_nothing_until_it_ends() {
        let mut user = Example::new("streak.days_a_week = 3\nrewards.ladder = [1, 2, 3]");
        let days = ["06-01", "06-02", "06-07", "06-08", "06-09"];
        assert_eq!(days.map(|day| user.at(day).check_in().reward.points()), [1, 1, 1, 2, 2]);
        assert_eq!(user.streaks(|streaks| streaks.ends_at()), Some(midnight("06-15")));
        assert_eq!(user.streaks(|streaks| streaks.next_day_at_risk()), Some(date("06-14")));
        assert_eq!(user.at("06-14").streak(), 1);
        assert_eq!(user.at("06-15").streak(), 0);
        let broken = StreakBreak { date: date("06-14"), length: 1 };
        assert_eq!(user.streaks(|streaks| streaks.last_break()), Some(broken));
    }

    #[test]
    fn a_short_week_joins_if_enough_of_it_is_excused() {
        let mut user = Example::new("streak.days_a_week = 3");
        user.sign("06-05", "06-08");
        user.sign("06-15", "06-17");
        assert_eq!(user.streak(), 1);
        // With three days left, one is enough: 3 × 3 ÷ 7 rounds to 1.
        user.excuse("06-11", "06-14");
        assert_eq!(user.streak(), 2);
    }

    #[test]
    fn after_the_last_date_the_streak_stays() {
        let mut user = Example::new("from = 2026-06-02\nto = 2026-06-05");
        user.sign("06-03", "06-05");
        assert_eq!(user.streaks(|streaks| streaks.ends_at()), None);
        assert_eq!(user.at("08-01").streak(), 3);
        assert_eq!(user.streaks(|streaks| streaks.last_break()), None);
        assert_eq!(user.calendar("06-01", "06-06"), "-.SSS-");
    }
}
