use serde::{Deserialize, Serialize};

use super::{Day, ProgrammeId, WalletChange};

/// Its names in JSON and TOML are the API's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum EventKind {
    CheckedIn,
    MadeUp,
    FreezeUsed,
    WalletAdjusted,
    UserErased,
    FreezeReturned,
    CheckInRevoked,
    StreakAtRisk,
    StreakEnded,
    SettingsChanged,
}

impl EventKind {
    /// A notice is for consumers, and is not in the ledger.
    pub fn is_notice(self) -> bool {
        matches!(self, Self::StreakAtRisk | Self::StreakEnded)
    }

    /// A change of settings is in the ledger, and is not for consumers.
    pub fn is_for_consumers(self) -> bool {
        self != Self::SettingsChanged
    }

    /// Whether it happens by itself, whichever write comes to store it.
    pub fn is_automatic(self) -> bool {
        self.is_notice() || matches!(self, Self::FreezeUsed | Self::FreezeReturned)
    }
}

/// Something that happened to a user.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub kind: EventKind,
    pub programme: Option<ProgrammeId>,
    pub date: Option<Day>,
    pub change: WalletChange,
    /// The part of `change` that a check-in or make-up earned, apart from any price or refund.
    pub reward: WalletChange,
    /// The day's place on the ladder, before repeating or holding.
    pub place: Option<u32>,
    pub rung: Option<u32>,
    pub milestone_keys: Vec<String>,
    /// Of a notice.
    pub streak_length: Option<u32>,
    pub setting: Option<Setting>,
}

/// What a change of settings changed, by its name in the API, and to what.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub name: String,
    pub value: Option<String>,
}

impl Event {
    pub fn new(kind: EventKind, programme: Option<ProgrammeId>, change: WalletChange) -> Self {
        Self {
            kind,
            programme,
            date: None,
            change,
            reward: WalletChange::NONE,
            place: None,
            rung: None,
            milestone_keys: Vec::new(),
            streak_length: None,
            setting: None,
        }
    }

    pub(super) fn setting(
        programme: Option<ProgrammeId>,
        name: &str,
        value: Option<String>,
    ) -> Self {
        Self {
            setting: Some(Setting { name: name.to_owned(), value }),
            ..Self::new(EventKind::SettingsChanged, programme, WalletChange::NONE)
        }
    }
}
