//! What makes a definition senseless in itself.

use foldhash::HashSet;

use super::{Count, Definition, Milestone, MilestoneKind, Programme, rewards::Boost};
use crate::domain::{Day, Profile, check_name, quoted};

const MAX_NAME_BYTES: usize = 128;
const MAX_BOOSTS: usize = 100;

/// The definition is a completed one.
pub fn of(definition: &Definition, key: &str) -> Vec<String> {
    let mut faults = Vec::new();
    let name = definition.name.as_deref().unwrap_or(key);
    if let Err(invalid) = check_name("name", name, MAX_NAME_BYTES) {
        faults.push(invalid.0);
    }
    for (fails, fault) in checks(definition, key) {
        if fails {
            faults.push(fault.to_owned());
        }
    }

    let mut keys = HashSet::default();
    for milestone in &definition.rewards.milestones {
        let is_repeated = !keys.insert(&milestone.key);
        if let Some(fault) = milestone_fault(milestone, is_repeated, definition) {
            faults.push(format!("rewards.milestones {}: {fault}", quoted(&milestone.key)));
        }
    }
    keys.clear();
    for boost in &definition.rewards.boosts {
        if let Some(fault) = boost_fault(boost, !keys.insert(&boost.key)) {
            faults.push(format!("rewards.boosts {}: {fault}", quoted(&boost.key)));
        }
    }
    faults
}

fn checks(definition: &Definition, key: &str) -> Vec<(bool, &'static str)> {
    let Definition { from, to, streak, rewards, make_up, notices, .. } = definition;
    let is_weekly = definition.is_weekly();
    let max_freezes = definition.freezes.max.unwrap_or(0);
    let rungs = rewards.ladder.as_deref().unwrap_or(&[0]);
    vec![
        (from.is_some_and(|from| from < Day::FIRST), "from must be 2010-01-01 or later"),
        (to.is_some_and(|to| to < from.unwrap_or(Day::FIRST)), "to must not be before from"),
        (
            definition.archived && key == Programme::DEFAULT_KEY,
            "archived cannot be set on the default programme",
        ),
        (definition.goal < 1, "goal must be 1 or more"),
        (!(0..=366).contains(&definition.pause_days), "pause_days must be from 0 to 366"),
        (streak.rest_weekdays.len() > 6, "streak.rest_weekdays can have at most six days"),
        (
            streak.days_a_week.is_some_and(|days| !(1..=7).contains(&days)),
            "streak.days_a_week must be from 1 to 7",
        ),
        (
            is_weekly && !streak.rest_weekdays.is_empty(),
            "streak.rest_weekdays must be empty in a weekly programme",
        ),
        (is_weekly && max_freezes > 0, "freezes.max must be 0 in a weekly programme"),
        (
            is_weekly && rewards.count == Count::Streak && rewards.resets_monthly(),
            "rewards.reset must be \"never\" where the ladder counts a weekly streak",
        ),
        (
            rewards.count == Count::Total && !rewards.resets_monthly() && from.is_none(),
            "rewards.count = \"total\" with rewards.reset = \"never\" needs from",
        ),
        (rungs.is_empty(), "rewards.ladder must have a rung; leave it out for 1, 2, 3, …"),
        (rungs.iter().any(|&points| points < 0), "rewards.ladder must not pay negative points"),
        (
            rewards.ladder.is_none() && rewards.repeats(),
            "rewards.after_ladder = \"repeat\" needs a rewards.ladder to repeat",
        ),
        (rewards.boosts.len() > MAX_BOOSTS, "rewards.boosts can have at most 100"),
        (max_freezes < 0, "freezes.max must not be negative"),
        (make_up.window_days < 0, "make_up.window_days must not be negative"),
        (make_up.per_month < 0, "make_up.per_month must not be negative"),
        (make_up.price.is_some_and(|price| price < 0), "make_up.price must not be negative"),
        (
            notices.at_risk_hours.is_some_and(|hours| !(1..=23).contains(&hours)),
            "notices.at_risk_hours must be from 1 to 23",
        ),
    ]
}

fn milestone_fault(
    milestone: &Milestone,
    is_repeated: bool,
    definition: &Definition,
) -> Option<&'static str> {
    use MilestoneKind::{FullMonth, MonthCount, MonthStreak, Streak, Total};
    Some(match (milestone.kind, milestone.days) {
        _ if milestone.key.is_empty() => "key must not be empty",
        (FullMonth, Some(_)) => "days must be left out of a full_month milestone",
        (Streak | MonthStreak | MonthCount | Total, None) => "days is missing",
        (_, Some(0)) => "days must be 1 or more",
        (MonthStreak | MonthCount, Some(32..)) => "days can never be reached in a month",
        (Streak | Total, Some(36_601..)) => "days can never be reached in a lifetime",
        (kind, _) if kind != Streak && milestone.repeat => "repeat is only for streak milestones",
        (Total, _) if definition.from.is_none() => "a total needs the programme's from",
        _ if milestone.points < 0 => "points must not be negative",
        _ if milestone.freezes < 0 => "freezes must not be negative",
        _ if milestone.freezes > 0 && definition.is_weekly() => {
            "freezes must be 0 in a weekly programme"
        }
        _ if milestone.make_up_cards < 0 => "make_up_cards must not be negative",
        _ if is_repeated => "key is used twice",
        _ => return None,
    })
}

fn boost_fault(boost: &Boost, is_repeated: bool) -> Option<String> {
    if let Some(tier) = &boost.tier
        && let Err(invalid) = check_name("tier", tier, Profile::MAX_TEXT_BYTES)
    {
        return Some(invalid.0);
    }
    let fault = match (boost.from, boost.to) {
        _ if boost.key.is_empty() => "key must not be empty",
        _ if !(0..=10_000).contains(&boost.percent) => "percent must be from 0 to 10000",
        (Some(from), Some(to)) if to < from => "to must not be before from",
        _ if is_repeated => "key is used twice",
        _ => return None,
    };
    Some(fault.to_owned())
}

#[cfg(test)]
mod tests {
    use crate::domain::example::definition;

    #[test]
    fn a_fault_names_its_setting() {
        for (text, setting) in [
            ("goal = 0", "goal"),
            ("from = 2026-06-02\nto = 2026-06-01", "to"),
            ("streak.days_a_week = 3\nfreezes.max = 1", "freezes.max"),
            ("streak = { days_a_week = 3, rest_weekdays = ['sun'] }", "streak.rest_weekdays"),
            ("rewards = { count = 'total', reset = 'never' }", "rewards.count"),
            (
                "rewards.milestones = [{ key = 'a', kind = 'total', days = 3 }]",
                "rewards.milestones",
            ),
            ("rewards.boosts = [{ key = 'a', percent = 10001 }]", "rewards.boosts"),
            ("notices.at_risk_hours = 24", "notices.at_risk_hours"),
        ] {
            let faults = definition(text).faults("spring");
            assert!(faults.len() == 1 && faults[0].starts_with(setting), "{text}: {faults:?}");
        }
        assert_eq!(definition("streak.days_a_week = 3").faults("gym"), [""; 0]);
    }
}
