//! What a change reaches, by comparing the whole calendar before it and after it.

use super::{
    Day, Days,
    calendar::Calendar,
    definition::Milestone,
    month_of,
    runs::{Run, longest},
};

/// A milestone's key and, for one that pays once a month, the month's first day.
pub type Reached = (&'static str, Option<Day>);

/// No day before `since` has changed.
pub fn reached(before: Calendar, after: Calendar, since: Day) -> Vec<Reached> {
    let mut reached = Vec::new();
    for milestone in &after.programme.rules.milestones {
        let is_new = |days: &Days| {
            !holds(milestone, before.with_revoked_as_signed(), days)
                && holds(milestone, after.with_revoked_as_signed(), days)
                && holds(milestone, after, days)
        };
        if milestone.repeat {
            let times = multiples_gained(milestone.days, before, after);
            reached.extend(vec![(milestone.key, None); times]);
        } else if matches!(milestone.kind, "streak" | "total") {
            let is_real =
                milestone.kind == "total" || longest(&grown_runs(before, after)) >= milestone.days;
            if is_new(&after.history()) && is_real {
                reached.push((milestone.key, None));
            }
        } else {
            let mut month = month_of(since);
            while *month.start() <= after.today {
                if is_new(&month) {
                    reached.push((milestone.key, Some(*month.start())));
                }
                month = month_of(month.end() + 1);
            }
        }
    }
    reached
}

fn holds(milestone: &Milestone, calendar: Calendar, days: &Days) -> bool {
    match milestone.kind {
        "streak" => longest(&calendar.runs()) >= milestone.days,
        "month_streak" => longest(&calendar.day_runs(days.clone())) >= milestone.days,
        "total" | "month_count" => calendar.count(days.clone()) >= milestone.days,
        _ => {
            let is_done = |day| {
                calendar.is_signed(day)
                    || matches!(calendar.excuse(day), Some("REST_DAY" | "EVERYONE"))
            };
            days.clone().all(is_done) && calendar.count(days.clone()) > 0
        }
    }
}

fn multiples_gained(days: usize, before: Calendar, after: Calendar) -> usize {
    let earlier = before.with_revoked_as_signed().runs();
    let really_signed = grown_runs(before, after);
    let mut gained = 0;
    for run in after.with_revoked_as_signed().runs() {
        let is_part = |part: &&Run| run.days.contains(part.days.start());
        let multiples = |part: &Run| part.length / days;
        let held: usize = earlier.iter().filter(is_part).map(multiples).sum();
        let deserved = really_signed.iter().filter(is_part).map(multiples).max().unwrap_or(0);
        gained += multiples(&run).saturating_sub(held).min(deserved);
    }
    gained
}

/// The runs that the change has made or lengthened.
fn grown_runs(before: Calendar, after: Calendar) -> Vec<Run> {
    let earlier = before.runs();
    let is_old =
        |run: &Run| earlier.iter().any(|old| old.days == run.days && old.length == run.length);
    after.runs().into_iter().filter(|run| !is_old(run)).collect()
}
