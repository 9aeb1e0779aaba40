use serde::{Deserialize, Serialize};

use super::{Day, WalletChange};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EventKind {
    CheckedIn,
    MadeUp,
    FreezeUsed,
    WalletAdjusted,
    UserErased,
}

/// One line of a user's ledger.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub kind: EventKind,
    pub date: Option<Day>,
    pub streak: Option<u32>,
    pub milestone_keys: Vec<String>,
    pub change: WalletChange,
}

impl Event {
    pub(super) fn new(kind: EventKind, date: Option<Day>, change: WalletChange) -> Self {
        Self { kind, date, streak: None, milestone_keys: Vec::new(), change }
    }
}
