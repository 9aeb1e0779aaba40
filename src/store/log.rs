//! The event log. Each partition has its own, whose positions count up from 1 and never repeat.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Partition;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogState {
    /// The position of the latest event.
    pub head: u64,
    /// The last position that each consumer has acknowledged.
    pub cursors: BTreeMap<String, u64>,
}

impl LogState {
    /// The position up to which every consumer is done.
    pub fn tail(&self) -> u64 {
        self.cursors.values().copied().min().unwrap_or(self.head)
    }
}

/// Events, each with its position.
pub type LogEntries = Vec<(u64, Vec<u8>)>;

/// The positions after `after`, up to and including `last`.
#[derive(Clone, Copy, Debug)]
pub struct LogRange {
    pub partition: Partition,
    pub after: u64,
    pub last: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CursorMove {
    /// Starts at the head, unless the consumer already exists.
    Create,
    /// Moves forward only, and only if the event at that position starts with these bytes. After a
    /// failover, a position that was read may belong to another event.
    Advance {
        position: u64,
        event_start: Vec<u8>,
    },
    Delete,
}
