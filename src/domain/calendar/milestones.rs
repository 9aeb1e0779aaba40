//! Which milestones a change reaches, found by comparing the calendar before it with the one after.
//!
//! Both take revoked days as signed, so that nothing can be earned again after a revocation. The
//! days that are really signed must then reach the milestone too.

use super::{Calendar, ExcuseKind, Run};
use crate::domain::{Milestone, MilestoneKind, Month, MonthBits, Need, Span};

#[derive(Default)]
pub struct Reached {
    /// A key is there once for each time.
    pub keys: Vec<String>,
    /// The months that became full with the help of excused days.
    pub full_months: Vec<Month>,
}

struct Comparison<'a> {
    before: Calendar<'a>,
    after: Calendar<'a>,
    really: Calendar<'a>,
    /// The days that have changed are all within it.
    changed: Span,
}

impl Reached {
    pub fn between(before: Calendar<'_>, after: Calendar<'_>, changed: Span) -> Result<Self, Need> {
        let comparison = Comparison {
            before: before.with_revoked_as_signed(),
            after: after.with_revoked_as_signed(),
            really: after,
            changed,
        };
        let mut reached = Self::default();
        for milestone in &after.scene.programme.definition.rewards.milestones {
            if milestone.pays_once_ever() && after.standing.paid_once.contains(&milestone.key) {
                continue;
            }
            let days = milestone.days.unwrap_or(1);
            let times = match milestone.kind {
                MilestoneKind::Streak => comparison.streak(milestone, days)?,
                MilestoneKind::Total => comparison.total(days)?,
                kind => comparison.monthly(kind, days, &mut reached.full_months)?,
            };
            reached.keys.extend((0..times).map(|_| milestone.key.clone()));
        }
        Ok(reached)
    }
}

impl Comparison<'_> {
    fn streak(&self, milestone: &Milestone, days: u32) -> Result<u32, Need> {
        let around = self.runs_around_the_change(self.after)?;
        let before = self.before.streaks().runs_back(around)?;
        let after = self.after.streaks().runs_back(around)?;
        let multiples = |runs: &[Run]| runs.iter().map(|run| run.length / days).sum::<u32>();
        let gained = multiples(&after).saturating_sub(multiples(&before));
        if gained == 0 {
            return Ok(0);
        }
        let really = self.really.streaks().runs_back(self.runs_around_the_change(self.really)?)?;
        let times = gained.min(multiples(&really));
        if milestone.repeat || times == 0 {
            return Ok(times);
        }
        let is_first = multiples(&before) == 0 && self.before.streaks().best()? < days;
        Ok(is_first.into())
    }

    /// The days of the runs that the change is part of.
    fn runs_around_the_change(&self, calendar: Calendar<'_>) -> Result<Span, Need> {
        let streaks = calendar.streaks();
        let from = streaks.run_before(self.changed.from)?.span.from.min(self.changed.from);
        let last_changed = streaks.step_of(self.changed.to).to;
        let onward = Span { from: last_changed.next(), to: self.after.today().month().last_day() };
        let end = streaks.first_gap(onward, 0)?.map_or(onward.to, |gap| gap.from.previous());
        // The day before, so that a run of which only a pruned part is left is counted too.
        Ok(Span { from: from.previous(), to: end.max(last_changed) })
    }

    fn total(&self, days: u32) -> Result<u32, Need> {
        let last = self.changed.to.max(self.after.today()).month();
        Ok((self.before.total(last)? < days && days <= self.really.total(last)?).into())
    }

    fn monthly(
        &self,
        kind: MilestoneKind,
        days: u32,
        full_months: &mut Vec<Month>,
    ) -> Result<u32, Need> {
        let mut times = 0;
        for month in self.changed.months() {
            if level(&self.before, kind, month)? >= days || level(&self.really, kind, month)? < days
            {
                continue;
            }
            if kind == MilestoneKind::FullMonth {
                if self.after.standing.marks_in(month).was_full {
                    continue;
                }
                if self.really.month_or_later(month)?.signed != MonthBits::all(month) {
                    full_months.push(month);
                }
            }
            times += 1;
        }
        Ok(times)
    }
}

/// How far a month has come; for a full month, 1 or 0.
fn level(calendar: &Calendar<'_>, kind: MilestoneKind, month: Month) -> Result<u32, Need> {
    let view = calendar.month_or_later(month)?;
    Ok(match kind {
        MilestoneKind::MonthStreak => view.tally().longest_run,
        MilestoneKind::FullMonth => {
            let mut lacking = MonthBits::all(month) - view.signed;
            for (excuse, days) in calendar.excuses_in(month) {
                if matches!(excuse, ExcuseKind::RestDay | ExcuseKind::Everyone) {
                    lacking -= days & view.excused;
                }
            }
            (lacking.is_empty() && !view.signed.is_empty()).into()
        }
        _ => view.signed.count(),
    })
}

#[cfg(test)]
mod tests {
    use crate::domain::example::Example;

    fn with_milestone(settings: &str) -> Example {
        Example::new(&format!(
            "from = 2026-01-01\nrewards.ladder = [0]\nrewards.milestones = [{{ key = 'm', points = 1, {settings} }}]"
        ))
    }

    #[test]
    fn runs_that_an_excuse_joins_are_paid_by_the_next_check_in() {
        let mut user = with_milestone("kind = 'streak', days = 5, repeat = true");
        user.sign("06-01", "06-03");
        user.sign("06-05", "06-07");
        user.at("06-20").excuse("06-04", "06-04");
        assert_eq!(user.sign("06-21", "06-22"), [1, 0]);
    }

    #[test]
    fn a_month_is_full_once_though_its_excuse_is_taken_back() {
        let mut user = with_milestone("kind = 'full_month'");
        user.at("06-01").excuse("06-04", "06-30");
        assert_eq!(user.sign("06-01", "06-03"), [0, 0, 1]);
        user.cancel_excuse("06-30", "06-30");
        assert_eq!(user.sign("06-30", "06-30"), [0]);
    }

    #[test]
    fn a_total_counts_across_gaps_and_pays_once() {
        let mut user = with_milestone("kind = 'total', days = 3");
        assert_eq!(user.sign("03-01", "03-02"), [0, 0]);
        assert_eq!(user.sign("06-01", "06-02"), [1, 0]);
        user.revoke("03-01", "03-02");
        assert_eq!(user.sign("06-03", "06-05"), [0, 0, 0]);
    }

    #[test]
    fn revoked_days_help_to_reach_nothing_and_earn_nothing_twice() {
        let mut user = with_milestone("kind = 'streak', days = 3, repeat = true");
        assert_eq!(user.sign("06-01", "06-04"), [0, 0, 1, 0]);
        user.revoke("06-04", "06-04");
        assert_eq!(user.sign("06-05", "06-09"), [0, 0, 0, 0, 1]);
    }
}
