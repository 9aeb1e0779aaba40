use super::{Day, WEEKDAYS, text};
use crate::support::{Value, json};

pub const MAX_FREEZES: i64 = 2;
pub const MAKE_UP_PRICE: i64 = 15;
pub const PAUSE_DAYS: usize = 12;
pub const BOARDS: [&str; 3] = ["streak", "month_days", "month_points"];

/// The settings of a programme that the simulation varies.
#[derive(Clone, Default)]
pub struct Definition {
    pub from: Option<Day>,
    pub to: Option<Day>,
    pub archived: bool,
    pub goal: i64,
    pub boards: Vec<&'static str>,
    pub rest_weekdays: Vec<usize>,
    pub days_a_week: Option<usize>,
    pub week_starts: usize,
    pub ladder: Vec<i64>,
    pub ladder_repeats: bool,
    pub resets_monthly: bool,
    pub counts_total: bool,
    pub milestones: Vec<Milestone>,
    pub boosts: Vec<Boost>,
    pub at_risk_hours: Option<i64>,
    pub streak_ended: bool,
}

#[derive(Clone)]
pub struct Milestone {
    pub key: &'static str,
    pub kind: &'static str,
    pub days: usize,
    pub repeat: bool,
    /// Points, freezes and cards.
    pub prize: [i64; 3],
}

#[derive(Clone)]
pub struct Boost {
    pub key: &'static str,
    pub percent: i64,
    pub dates: Option<(Day, Day)>,
    pub tier: Option<&'static str>,
}

impl Definition {
    /// As `saveProgramme` takes it.
    pub fn to_json(&self) -> Value {
        let rest_weekdays: Vec<_> = self.rest_weekdays.iter().map(|&day| WEEKDAYS[day]).collect();
        let max_freezes = self.days_a_week.is_none().then_some(json!({ "max": MAX_FREEZES }));
        without_nulls(json!({
            "from": self.from.map(text),
            "to": self.to.map(text),
            "archived": self.archived,
            "user_may": if self.goal > 1 { json!(["make_up", "pause"]) } else { json!(["check_in", "make_up", "pause"]) },
            "goal": self.goal,
            "pause_days": PAUSE_DAYS,
            "boards": self.boards,
            "streak": {
                "rest_weekdays": rest_weekdays,
                "days_a_week": self.days_a_week,
                "week_starts": WEEKDAYS[self.week_starts],
            },
            "rewards": {
                "ladder": self.ladder,
                "after_ladder": if self.ladder_repeats { "repeat" } else { "hold" },
                "reset": if self.resets_monthly { "monthly" } else { "never" },
                "count": if self.counts_total { "total" } else { "streak" },
                "milestones": self.milestones.iter().map(Milestone::to_json).collect::<Value>(),
                "boosts": self.boosts.iter().map(Boost::to_json).collect::<Value>(),
            },
            "freezes": max_freezes,
            "make_up": { "price": MAKE_UP_PRICE },
            "notices": { "at_risk_hours": self.at_risk_hours, "streak_ended": self.streak_ended },
        }))
    }
}

impl Milestone {
    fn to_json(&self) -> Value {
        let [points, freezes, cards] = self.prize;
        without_nulls(json!({
            "key": self.key,
            "kind": self.kind,
            "days": (self.kind != "full_month").then_some(self.days),
            "repeat": self.repeat,
            "points": points,
            "freezes": freezes,
            "make_up_cards": cards,
        }))
    }
}

impl Boost {
    fn to_json(&self) -> Value {
        without_nulls(json!({
            "key": self.key,
            "percent": self.percent,
            "from": self.dates.map(|(from, _)| text(from)),
            "to": self.dates.map(|(_, to)| text(to)),
            "tier": self.tier,
        }))
    }
}

/// TOML has no null: a setting without a value is left out.
fn without_nulls(value: Value) -> Value {
    let Value::Object(table) = value else { return value };
    let settings = table.into_iter().filter(|(_, value)| !value.is_null());
    settings.map(|(name, value)| (name, without_nulls(value))).collect()
}
