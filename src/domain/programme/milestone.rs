use serde::{Deserialize, Serialize};

use crate::domain::WalletChange;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MilestoneKind {
    Streak,
    MonthStreak,
    MonthCount,
    FullMonth,
    Total,
}

/// A prize for reaching a number of days or, for a weekly streak, of weeks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Milestone {
    pub key: String,
    pub kind: MilestoneKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub days: Option<u32>,
    #[serde(default)]
    pub repeat: bool,
    #[serde(default)]
    pub points: i32,
    #[serde(default)]
    pub freezes: i32,
    #[serde(default)]
    pub make_up_cards: i32,
}

impl Milestone {
    pub fn prize(&self) -> WalletChange {
        let Self { points, freezes, make_up_cards, .. } = *self;
        WalletChange { points, freezes, make_up_cards }
    }

    pub fn pays_once_ever(&self) -> bool {
        self.kind == MilestoneKind::Total || (self.kind == MilestoneKind::Streak && !self.repeat)
    }
}
