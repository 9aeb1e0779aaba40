//! A programme's settings, in the shape that they have in TOML and in the API's JSON.

use serde::{Deserialize, Serialize};

use super::{Count, Rewards, date_text, faults, rewards::Reset};
use crate::domain::{Day, Invalid, Month, Span, Weekday};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Definition {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(with = "date_text", skip_serializing_if = "Option::is_none")]
    pub from: Option<Day>,
    #[serde(with = "date_text", skip_serializing_if = "Option::is_none")]
    pub to: Option<Day>,
    pub archived: bool,
    pub user_may: Vec<UserAction>,
    pub goal: i32,
    pub pause_days: i32,
    pub boards: Vec<Board>,
    pub boards_show_ids: bool,
    pub streak: StreakRules,
    pub rewards: Rewards,
    pub freezes: Freezes,
    pub make_up: MakeUps,
    pub notices: Notices,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum UserAction {
    CheckIn,
    MakeUp,
    Pause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Board {
    Streak,
    MonthDays,
    MonthPoints,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StreakRules {
    pub rest_weekdays: Vec<Weekday>,
    /// With none, the streak is daily.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub days_a_week: Option<u8>,
    pub week_starts: Weekday,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Freezes {
    /// Its default depends on whether the programme is weekly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<i32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MakeUps {
    pub window_days: i32,
    pub per_month: i32,
    /// With none, only a card pays for a make-up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub price: Option<i32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Notices {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_risk_hours: Option<u8>,
    pub streak_ended: bool,
}

impl Default for Definition {
    fn default() -> Self {
        Self {
            name: None,
            from: None,
            to: None,
            archived: false,
            user_may: vec![UserAction::CheckIn, UserAction::MakeUp],
            goal: 1,
            pause_days: 30,
            boards: Vec::new(),
            boards_show_ids: false,
            streak: StreakRules::default(),
            rewards: Rewards::default(),
            freezes: Freezes::default(),
            make_up: MakeUps::default(),
            notices: Notices::default(),
        }
    }
}

impl Default for MakeUps {
    fn default() -> Self {
        Self { window_days: 30, per_month: 3, price: None }
    }
}

impl Definition {
    /// As JSON, with its defaults written out.
    pub const MAX_BYTES: usize = 64 << 10;
    const USUAL_MAX_FREEZES: i32 = 2;

    /// An error names the setting.
    pub fn from_json(json: &serde_json::Value) -> Result<Self, Invalid> {
        if !json.is_object() {
            return Err(Invalid("a definition is an object with a programme's settings".into()));
        }
        serde_path_to_error::deserialize(json).map_err(|error| {
            const MAX_MESSAGE_BYTES: usize = 400;
            let message = error.to_string();
            Invalid(message[..message.floor_char_boundary(MAX_MESSAGE_BYTES)].to_owned())
        })
    }

    pub fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(self).expect("a definition is plain data")
    }

    /// With every default filled in and every set in order, so that two which mean the same are equal.
    pub fn completed(mut self, key: &str) -> Self {
        fn as_set<T: Ord>(items: &mut Vec<T>) {
            items.sort();
            items.dedup();
        }
        as_set(&mut self.user_may);
        as_set(&mut self.boards);
        as_set(&mut self.streak.rest_weekdays);
        self.name.get_or_insert_with(|| key.to_owned());
        let is_weekly = self.is_weekly();
        self.freezes.max.get_or_insert(if is_weekly { 0 } else { Self::USUAL_MAX_FREEZES });
        let counts_weeks = is_weekly && self.rewards.count == Count::Streak;
        self.rewards.reset.get_or_insert(if counts_weeks { Reset::Never } else { Reset::Monthly });
        self
    }

    /// Everything that makes no sense, each starting with the name of its setting.
    pub fn faults(&self, key: &str) -> Vec<String> {
        faults::of(&self.clone().completed(key), key)
    }

    pub fn is_weekly(&self) -> bool {
        self.streak.days_a_week.is_some()
    }

    pub fn has_notices(&self) -> bool {
        self.notices.at_risk_hours.is_some() || self.notices.streak_ended
    }

    pub fn open_dates(&self) -> Span {
        const ALWAYS: Span =
            Span { from: Day::new(0, 1, 1).unwrap(), to: Day::new(9999, 12, 31).unwrap() };
        Span { from: self.from.unwrap_or(ALWAYS.from), to: self.to.unwrap_or(ALWAYS.to) }
    }

    /// The first month that can have a day of the programme's.
    pub fn first_month(&self) -> Month {
        self.from.map_or(Month::FIRST, Day::month)
    }
}
