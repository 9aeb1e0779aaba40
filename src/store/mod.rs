//! Where bytes are kept. A store reads cells, commits a change if the cells that it rested on are
//! unchanged, keeps counters, indexes and the event log, and lists its users. It knows no business
//! rule.
//!
//! Each part of a store that can be lost or written alone has a *header*, with the store's id and
//! the catalogue's version. Every batch of reads or commits looks at it. So a store that has been
//! emptied fails every call, and a server that is behind the catalogue cannot write.

mod batcher;
mod cell;
mod commit;
mod embedded;
mod error;
mod log;
mod meter;
mod open;
mod partition;
mod record;
mod redis;
mod scan;

use async_trait::async_trait;
use futures_util::stream::BoxStream;

pub use self::{
    cell::{
        Cell, KEPT_FOR_EVER, Loaded, Name, NamedRecord, Owner, Read, Shelf, ShelfPage, ShelfPlace,
        Value,
    },
    commit::{Action, Addition, Commit, Edit, Guard, Score, Verdict},
    embedded::create_private_folder,
    error::StoreError,
    log::{CursorMove, LogEntries, LogRange, LogState},
    meter::Meter,
    open::{Location, Opened, Purpose, StoreOptions, open},
    partition::Partition,
    record::{Layout, Record},
    redis::{KeyTemplate, RedisOptions},
    scan::{Listed, Sightings},
};
use crate::domain::{Month, UserId};

pub type Result<T> = std::result::Result<T, StoreError>;

#[async_trait]
pub trait Store: Send + Sync + 'static {
    /// Each owner's cells are one snapshot.
    async fn read(&self, reads: Vec<Read>) -> Result<Loaded>;

    /// Applies each commit whole or not at all, and answers once they are durable.
    async fn commit(&self, commits: Vec<Commit>) -> Result<Vec<Verdict>>;

    /// Whether a read can show a write that is not durable yet. If so, an answer that rests on
    /// such a read must wait for a commit, even an empty one.
    fn reads_ahead_of_durability(&self) -> bool;

    /// The highest catalogue version that any call has found in a header, before it answered.
    fn catalogue_version(&self) -> u64;

    /// Raises every header to this catalogue version, durably. It runs on a store that is full.
    async fn raise_headers(&self, catalogue_version: u64) -> Result<()>;

    /// The next page from each place.
    async fn shelves(&self, places: Vec<ShelfPlace>) -> Result<Vec<ShelfPage>>;

    /// The fields and sums of each set of counters, in no order. A set that is not there is empty.
    async fn counters(&self, names: Vec<Name>) -> Result<Vec<Vec<(u32, i64)>>>;

    /// The first members of an index: lowest score first, and then by the bytes of their ids.
    async fn first_members(&self, index: Name, most: usize) -> Result<Vec<(UserId, i64)>>;

    /// Some members whose score is at most `up_to`, and none only if the partitions that answer
    /// have none. Low scores tend to come first.
    async fn due_members(&self, index: Name, up_to: i64, most: usize)
    -> Result<Vec<(UserId, i64)>>;

    /// How many members of each index have a score below this one; `i64::MAX` counts them all. The
    /// cost does not grow with the members, though it may with the distinct scores.
    async fn count_below(&self, questions: Vec<(Name, i64)>) -> Result<Vec<u64>>;

    /// Every index and set of counters. One that has become empty may be among them.
    async fn names(&self) -> Result<Vec<Name>>;

    /// Deletes an index or a set of counters, of any size, without holding up other calls.
    async fn discard(&self, name: Name) -> Result<()>;

    /// Every user, once, a few at a time, in bounded memory. What is first stored during the scan
    /// may be left out.
    fn scan(&self) -> BoxStream<'_, Result<Vec<Listed>>>;

    /// The next step of a walk, which starts from an empty checkpoint. It meets every user who has,
    /// from its start to its end, an account or a month from `since` on, whatever fails over.
    async fn walk(&self, checkpoint: Vec<u8>, since: Month) -> Result<Sightings>;

    /// One result for each partition, so that one which is down does not hide the others.
    async fn log_states(&self, partitions: Vec<Partition>) -> Vec<Result<LogState>>;

    /// The events of each range, once no failover can undo them. Those already trimmed are left out.
    async fn log_entries(&self, ranges: Vec<LogRange>) -> Vec<Result<LogEntries>>;

    /// Moves a consumer's cursors, and deletes the events that no consumer still waits for.
    /// A consumer is created or deleted in all partitions by one call.
    async fn move_cursors(&self, consumer: &str, moves: Vec<(Partition, CursorMove)>)
    -> Result<()>;

    /// Succeeds if the store has not been emptied and can serve at least some users.
    async fn ping(&self) -> Result<()>;
}
