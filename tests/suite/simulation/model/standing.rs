use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::{Day, milestones::Reached};

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Signed,
    MadeUp,
    Frozen,
    Revoked,
}

impl Mark {
    pub fn status(self) -> &'static str {
        match self {
            Self::Signed => "SIGNED",
            Self::MadeUp => "MADE_UP",
            Self::Frozen => "FROZEN",
            Self::Revoked => "REVOKED",
        }
    }
}

/// What a day's check-in or make-up really gained.
#[derive(Clone)]
pub struct Payment {
    pub gain: [i64; 3],
    pub milestones: Vec<&'static str>,
    pub at: Timestamp,
}

/// A user in one programme.
#[derive(Clone, Default)]
pub struct Standing {
    /// Pruning takes nothing out of it, since no streak or total may notice.
    pub days: BTreeMap<Day, Mark>,
    pub pruned_before: Option<Day>,
    pub freezes: i64,
    pub paused: BTreeSet<Day>,
    pub progress: BTreeMap<Day, i64>,
    /// Those that have not been taken back.
    pub payments: BTreeMap<Day, Payment>,
    /// The milestones that excuses have reached, for the next check-in to pay.
    pub owed: Vec<Reached>,
    pub paid_milestones: BTreeSet<Reached>,
}
