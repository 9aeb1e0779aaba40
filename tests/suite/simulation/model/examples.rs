//! The programmes that a run starts with. Their milestones are near, so that all are reached.

use super::{
    BOARDS, Day,
    definition::{Boost, Definition, Milestone},
};

fn once(key: &'static str, kind: &'static str, days: usize, prize: [i64; 3]) -> Milestone {
    Milestone { key, kind, days, repeat: false, prize }
}

fn every(days: usize, prize: [i64; 3]) -> Milestone {
    Milestone { key: "again", kind: "streak", days, repeat: true, prize }
}

pub fn daily(resets_monthly: bool) -> Definition {
    Definition {
        goal: 1,
        boards: BOARDS.into(),
        rest_weekdays: vec![6],
        ladder: vec![1, 2, 3, 8],
        resets_monthly,
        milestones: vec![
            once("first", "streak", 6, [40, 0, 1]),
            every(4, [5, 1, 0]),
            once("month-run", "month_streak", 5, [7, 0, 0]),
            once("month-count", "month_count", 12, [9, 0, 1]),
            once("full", "full_month", 0, [100, 0, 0]),
        ],
        at_risk_hours: Some(9),
        streak_ended: true,
        ..Definition::default()
    }
}

pub fn weekly(week_starts: usize) -> Definition {
    Definition {
        goal: 1,
        boards: vec!["streak"],
        days_a_week: Some(4),
        week_starts,
        ladder: vec![2, 4, 6],
        milestones: vec![
            once("first", "streak", 3, [30, 0, 0]),
            every(2, [11, 0, 1]),
            once("month-count", "month_count", 8, [3, 0, 0]),
        ],
        at_risk_hours: Some(20),
        streak_ended: true,
        ..Definition::default()
    }
}

/// Nothing but its users' own writes stores its freezes, until an edit turns a board on.
pub fn goal() -> Definition {
    Definition {
        goal: 10,
        ladder: vec![1, 5, 9],
        ladder_repeats: true,
        milestones: vec![once("first", "streak", 4, [20, 1, 0]), every(3, [2, 1, 0])],
        ..Definition::default()
    }
}

pub fn campaign(from: Day) -> Definition {
    Definition {
        from: Some(from),
        to: Some(from + 20),
        goal: 1,
        boards: vec!["streak", "month_points"],
        ladder: vec![10, 20, 33, 5],
        counts_total: true,
        milestones: vec![once("first", "total", 5, [50, 2, 0]), every(5, [4, 0, 0])],
        boosts: vec![
            Boost { key: "vip", percent: 150, dates: None, tier: Some("vip") },
            Boost { key: "feast", percent: 125, dates: Some((from + 3, from + 9)), tier: None },
        ],
        ..Definition::default()
    }
}
