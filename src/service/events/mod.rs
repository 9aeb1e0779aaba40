//! Consumers, and the pages of events that they read and acknowledge.

mod consumers;
mod pages;

use compact_str::CompactString;

pub use self::{
    consumers::Consumer,
    pages::{EventPage, Worker},
};
use crate::domain::{Day, EventKind, Instant, UserId, WalletChange};

/// An event as the log keeps it.
#[derive(Clone, Debug, PartialEq)]
pub struct LoggedEvent {
    /// Random, so that it survives a move to another store and never repeats.
    pub id: [u8; 16],
    pub user: UserId,
    pub at: Instant,
    pub kind: EventKind,
    /// Its key.
    pub programme: Option<CompactString>,
    pub date: Option<Day>,
    pub place: Option<u32>,
    pub rung: Option<u32>,
    pub streak_length: Option<u32>,
    pub milestone_keys: Vec<String>,
    pub change: WalletChange,
    pub reason: Option<String>,
    pub idempotency_key: Option<String>,
}
