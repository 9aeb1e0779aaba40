//! A change that is stored whole or not at all.

use smallvec::SmallVec;

use super::{Cell, Name, Owner, StoreError, Value};
use crate::domain::Instant;

#[derive(Clone, Debug)]
pub struct Commit {
    pub owner: Owner,
    /// The catalogue that it was decided under. With none, it holds under any.
    pub catalogue_version: Option<u64>,
    /// Each cell at most once.
    pub edits: Vec<Edit>,
    pub additions: SmallVec<[Addition; 1]>,
    /// Only a user's commit has these.
    pub scores: Vec<Score>,
    /// Added to the partition's log if it has a consumer, and dropped if not.
    pub events: Vec<Vec<u8>>,
    /// The writer's clock. A record is dropped only once this and the store's own clock agree that
    /// its time has passed.
    pub at: Instant,
    /// Whether it may run on a store that is full, as erasing and pruning must.
    pub runs_when_full: bool,
}

impl Commit {
    /// It changes nothing until parts are added.
    pub fn new(owner: Owner, at: Instant) -> Self {
        Self {
            owner,
            catalogue_version: None,
            edits: Vec::new(),
            additions: SmallVec::new(),
            scores: Vec::new(),
            events: Vec::new(),
            at,
            runs_when_full: false,
        }
    }

    /// Roughly, the work that it is for the store.
    pub fn weight(&self) -> usize {
        1 + self.edits.len() + self.scores.len() + self.events.len()
    }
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

/// Adds to one of a named set of counters, which the whole store shares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Addition {
    pub counters: Name,
    pub field: u32,
    pub amount: i64,
}

/// Places the commit's user in a named index, which the whole store shares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Score {
    pub index: Name,
    /// Within 2⁵³ of zero. With none, the user is taken out.
    pub score: Option<i64>,
}

#[derive(Clone, Debug)]
pub enum Verdict {
    Stored,
    /// A guard did not hold, and nothing was written.
    Conflict,
    /// The partition's header names a newer catalogue, and nothing was written.
    Outdated,
    /// A month's key holds another program's list, hash or set, and nothing was written.
    WrongType,
    /// Its partition did not answer, while others did. It may or may not have been stored.
    Failed(StoreError),
}
