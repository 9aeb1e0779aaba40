//! How one definition may follow another. Nothing re-judges a date that has begun.

use super::{Board, Definition, Programme};
use crate::domain::{Day, Invalid, Now, Span};

/// The programme as it is, if the definition changes nothing.
pub fn amend(old: &Programme, definition: Definition, now: &Now) -> Result<Programme, Invalid> {
    let definition = definition.completed(&old.key);
    let is_new = old.version == 0 && !old.is_default();
    if definition == old.definition && !is_new {
        return Ok(old.clone());
    }
    let mut faults = definition.faults(&old.key);
    if old.version > 0 {
        faults.extend(faults_of_change(&old.definition, &definition, now));
    }
    if definition.archived && !old.definition.archived && !may_be_archived(&definition, now) {
        faults.push(
            "archived needs a programme that is over everywhere, or whose from has begun nowhere"
                .into(),
        );
    }
    if !faults.is_empty() {
        return Err(Invalid(faults.join("; ")));
    }

    let mut new = Programme { version: old.version + 1, definition, ..old.clone() };
    schedule_rest(old, &mut new, now);
    schedule_weeks(old, &mut new, now);
    let since = |board| (board, old.board_since(board).unwrap_or(new.version));
    new.boards = new.definition.boards.iter().copied().map(since).collect();
    new.timers_since = None;
    if new.definition.has_notices() || new.definition.boards.contains(&Board::Streak) {
        new.timers_since = old.timers_since.or(Some(new.version));
    }
    new.ended_notices_since = None;
    if new.definition.notices.streak_ended {
        new.ended_notices_since = old.ended_notices_since.or(Some(now.instant));
    }
    Ok(new)
}

fn faults_of_change(old: &Definition, new: &Definition, now: &Now) -> Vec<String> {
    let mut faults = Vec::new();
    if old.streak.week_starts != new.streak.week_starts {
        faults.push("streak.week_starts is fixed once a programme is saved".into());
    }
    if old.is_weekly() != new.is_weekly() {
        faults
            .push("streak.days_a_week cannot be added or removed once a programme is saved".into());
    }

    let first_new = now.first_new_date();
    let begun = Span { from: Day::FIRST, to: first_new.previous() };
    let mut before = old.open_dates();
    if let (None, Some(from)) = (old.from, new.from)
        && from < first_new
    {
        before.from = from;
    }
    let after = new.open_dates();
    if before.within(begun) != after.within(begun) {
        let from_is_at_fault =
            before.from.clamp(Day::FIRST, first_new) != after.from.clamp(Day::FIRST, first_new);
        let setting = if from_is_at_fault { "from" } else { "to" };
        faults.push(format!(
            "{setting} may open or close only dates that have begun nowhere, from {first_new} on"
        ));
    }
    faults
}

fn may_be_archived(definition: &Definition, now: &Now) -> bool {
    let open = definition.open_dates();
    open.to < now.rule.earliest_date(now.instant) || open.from >= now.first_new_date()
}

fn schedule_rest(old: &Programme, new: &mut Programme, now: &Now) {
    let weekdays = &new.definition.streak.rest_weekdays;
    if *weekdays == old.definition.streak.rest_weekdays {
        return;
    }
    if old.version == 0 {
        new.excuses.rest_from_the_start(weekdays, now);
    } else {
        new.excuses.rest_from_the_first_new_date(weekdays, now);
    }
}

fn schedule_weeks(old: &Programme, new: &mut Programme, now: &Now) {
    let streak = &new.definition.streak;
    let Some(days) = streak.days_a_week else { return };
    if old.version == 0 {
        new.weekly_targets = vec![(Day::FIRST, days)];
    } else if old.definition.streak.days_a_week != Some(days) {
        let from = streak.week_starts.on_or_after(now.first_new_date());
        new.weekly_targets.retain(|&(since, _)| since < from);
        new.weekly_targets.push((from, days));
    }
}

#[cfg(test)]
mod tests {
    use crate::domain::example::{Example, definition, noon, span};

    #[test]
    fn dates_that_have_begun_stay_open_or_closed() {
        let spring = Example::new("from = 2026-06-05\nto = 2026-06-15").programme;
        let amend = |text: &str| spring.amended(definition(text), &noon("06-10")).map_err(|e| e.0);
        assert!(amend("from = 2026-06-05\nto = 2026-06-11").is_ok());
        assert!(amend("from = 2026-06-05").is_ok());
        assert!(amend("from = 2026-06-05\nto = 2026-06-10").unwrap_err().starts_with("to "));
        assert!(amend("from = 2026-06-04\nto = 2026-06-15").unwrap_err().starts_with("from "));

        let always = Example::new("goal = 2").programme;
        assert!(always.amended(definition("from = 2026-06-01"), &noon("06-10")).is_ok());
        assert!(always.amended(definition("from = 2026-07-01"), &noon("06-10")).is_err());
    }

    #[test]
    fn new_rest_days_and_weekly_targets_start_on_new_dates() {
        let mut user = Example::new("streak.rest_weekdays = ['sat']");
        user.at("06-06").amend("streak.rest_weekdays = ['sun']");
        assert_eq!(user.at("06-16").calendar("06-06", "06-14"), "E.......E");

        let mut gym = Example::new("streak.days_a_week = 3");
        gym.at("06-07").amend("streak.days_a_week = 5");
        assert_eq!(gym.programme.target_for(span("06-08", "06-14")), 3);
        assert_eq!(gym.programme.target_for(span("06-15", "06-21")), 5);
    }
}
