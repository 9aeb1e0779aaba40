//! Where bytes are kept. A store reads cells, commits a user's change if the cells that it rested
//! on are unchanged, lists its users and keeps the event log. It knows no business rule.

mod batcher;
mod cell;
mod embedded;
mod error;
mod log;
mod meter;
mod open;
mod partition;
mod record;
mod redis;

use async_trait::async_trait;
use futures_util::stream::BoxStream;
use smallvec::SmallVec;

pub use self::{
    cell::{Action, Cell, Commit, Edit, Guard, Read, Value, Verdict},
    embedded::create_private_folder,
    error::StoreError,
    log::{CursorMove, LogEntries, LogRange, LogState},
    meter::Meter,
    open::{Location, Opened, Purpose, StoreOptions, open},
    partition::Partition,
    record::{Layout, Record},
    redis::{KeyTemplate, RedisOptions},
};
use crate::domain::{Month, UserId};

pub type Result<T> = std::result::Result<T, StoreError>;

/// A user who has something stored, and the months that they have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listed {
    pub user: UserId,
    /// Earliest first.
    pub months: SmallVec<[Month; 4]>,
}

#[async_trait]
pub trait Store: Send + Sync + 'static {
    /// The value of every cell, in order. Each user's cells are one snapshot.
    async fn read(&self, reads: Vec<Read>) -> Result<Vec<Value>>;

    /// Applies each commit whole or not at all, and answers once they are durable.
    async fn commit(&self, commits: Vec<Commit>) -> Result<Vec<Verdict>>;

    /// Whether a read can show a write that is not durable yet. If so, an answer that rests on
    /// such a read must wait for a commit, even an empty one.
    fn reads_ahead_of_durability(&self) -> bool;

    /// Every user, once, a few at a time. What is first stored during the scan may be left out.
    fn scan(&self) -> BoxStream<'_, Result<Vec<Listed>>>;

    async fn log_states(&self, partitions: Vec<Partition>) -> Result<Vec<LogState>>;

    /// The events of each range. Those already trimmed are left out.
    async fn log_entries(&self, ranges: Vec<LogRange>) -> Result<Vec<LogEntries>>;

    /// Moves a consumer's cursors, and deletes the events that no consumer still waits for.
    async fn move_cursors(&self, consumer: &str, moves: Vec<(Partition, CursorMove)>)
    -> Result<()>;

    /// Succeeds if every part of the store answers.
    async fn ping(&self) -> Result<()>;
}
