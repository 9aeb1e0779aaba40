//! The units that a store reads and writes.

use smallvec::SmallVec;

use super::Partition;
use crate::domain::{Instant, Month, UserId};

/// One value of a user's.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cell {
    Account,
    Month(Month),
    /// The first month that may still be written. A partition's users share it.
    Horizon,
    /// The result under an idempotency key. Its value starts with the instant after which the
    /// store may drop it, as 8 big-endian bytes of Unix seconds.
    Receipt(Box<[u8]>),
    /// All of the user's receipts, end to end. It can be read and deleted.
    Receipts,
    /// The position of the partition's latest event, as 8 big-endian bytes. It can only be read.
    LogHead,
}

pub type Value = Option<Vec<u8>>;

#[derive(Clone, Debug)]
pub struct Read {
    pub user: UserId,
    pub cells: SmallVec<[Cell; 3]>,
}

#[derive(Clone, Debug)]
pub enum Guard {
    Any,
    Is(Value),
}

#[derive(Clone, Debug)]
pub enum Action {
    Keep,
    Put(Vec<u8>),
    Delete,
}

#[derive(Clone, Debug)]
pub struct Edit {
    pub cell: Cell,
    pub guard: Guard,
    pub action: Action,
}

impl Edit {
    pub fn unguarded(cell: Cell, action: Action) -> Self {
        Self { cell, guard: Guard::Any, action }
    }
}

/// One user's change. It names each cell at most once.
#[derive(Clone, Debug)]
pub struct Commit {
    pub user: UserId,
    pub edits: Vec<Edit>,
    /// Added to the partition's log if it has a consumer, and dropped if not.
    pub events: Vec<Vec<u8>>,
    /// What receipts' expiry is judged against.
    pub at: Instant,
}

impl Commit {
    /// The start of one that is for a partition, and for no user in particular.
    pub fn empty(partition: Partition, at: Instant) -> Self {
        Self { user: partition.any_user(), edits: Vec::new(), events: Vec::new(), at }
    }

    pub(super) fn weight(&self) -> usize {
        1 + self.edits.len() + self.events.len()
    }

    /// Whether it is part of erasing or pruning, or writes nothing, and so may run on a store that is full.
    pub(super) fn needs_no_room(&self) -> bool {
        let makes_room = |edit: &Edit| {
            matches!(
                (&edit.cell, &edit.action),
                (Cell::Month(_), Action::Delete) | (Cell::Horizon, Action::Put(_))
            )
        };
        let keeps = |edit: &Edit| matches!(edit.action, Action::Keep);
        self.edits.iter().any(makes_room)
            || (self.events.is_empty() && self.edits.iter().all(keeps))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Stored,
    /// A guard did not hold, and nothing was written.
    Conflict,
    /// A month's key holds another program's list, hash or set, and nothing was written.
    WrongType,
}
