//! The default store: one redb file, which the server and the commands may hold open together.
//!
//! All that it holds is values under sorted keys (`key`). A call works on a `view` of them, and a
//! write leaves a `draft`, which reaches the tables by way of the `journal`.

mod cells;
mod database;
mod disk;
mod draft;
mod earlier;
mod expiry;
mod fault;
mod file;
mod header;
mod identity;
mod indexes;
mod journal;
mod key;
mod log;
mod names;
mod scan;
mod shelves;
mod sums;
mod suspend;
mod table_writer;
mod tables;
mod unwritten;
mod upgrade;
mod user_row;
mod view;
mod workers;
mod writer;

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use futures_util::{
    StreamExt,
    stream::{self, BoxStream},
};
use tokio::time::Instant;

pub use self::{database::Database, file::create_private_folder};
use self::{
    disk::Disk,
    fault::DiskResult,
    view::View,
    workers::{CommitWorker, ReadWorker},
};
use super::{
    Commit, CursorMove, Listed, Loaded, LogEntries, LogRange, LogState, Meter, Name, Partition,
    Read, Result, ShelfPage, ShelfPlace, Sightings, Store, Verdict, batcher::Batcher,
};
use crate::domain::{Month, UserId};

type Bytes = &'static [u8];

const AS_GOOD_AS_NEVER: Duration = Duration::from_hours(365 * 24);

pub struct EmbeddedStore {
    disk: Disk,
    reads: Batcher<ReadWorker>,
    commits: Batcher<CommitWorker>,
    timeout: Duration,
}

impl EmbeddedStore {
    pub fn new(database: &Arc<Database>, timeout: Duration, meter: &Meter) -> Self {
        let disk = Disk::new(database, timeout, meter);
        let timeout = if disk.has_deadlines() { timeout } else { AS_GOOD_AS_NEVER };
        let reads = Batcher::spawn(ReadWorker(disk.clone()), timeout);
        let worker = CommitWorker { disk: disk.clone(), sweeper: Arc::default() };
        Self { disk, reads, commits: Batcher::spawn(worker, timeout), timeout }
    }

    fn deadline(&self) -> Instant {
        Instant::now() + self.timeout
    }

    /// One answer for each question, all as of one moment.
    async fn read_each<Q: Send + 'static, T: Send + 'static>(
        &self,
        operation: &'static str,
        questions: Vec<Q>,
        answer: fn(&View, &Q) -> DiskResult<T>,
    ) -> Result<Vec<T>> {
        let read = move |view: &View| questions.iter().map(|each| answer(view, each)).collect();
        self.disk.read(operation, self.deadline(), read).await
    }

    /// The partitions are in one file, so they fail together.
    async fn read_log<Q: Send + 'static, T: Send + 'static>(
        &self,
        questions: Vec<Q>,
        answer: fn(&View, &Q) -> DiskResult<T>,
    ) -> Vec<Result<T>> {
        let count = questions.len();
        match self.read_each("log", questions, answer).await {
            Ok(answers) => answers.into_iter().map(Ok).collect(),
            Err(error) => (0..count).map(|_| Err(error.clone())).collect(),
        }
    }
}

#[async_trait]
impl Store for EmbeddedStore {
    async fn read(&self, reads: Vec<Read>) -> Result<Loaded> {
        Ok(Loaded { values: self.reads.call(reads).await?, failures: Vec::new() })
    }

    async fn commit(&self, commits: Vec<Commit>) -> Result<Vec<Verdict>> {
        self.commits.call(commits).await
    }

    fn reads_ahead_of_durability(&self) -> bool {
        false
    }

    fn catalogue_version(&self) -> u64 {
        self.disk.database.catalogue_version()
    }

    async fn raise_headers(&self, catalogue_version: u64) -> Result<()> {
        let raise = move |view: &mut View| {
            view.header.catalogue_version = view.header.catalogue_version.max(catalogue_version);
            Ok(())
        };
        self.disk.write("headers", self.deadline(), raise).await
    }

    async fn shelves(&self, places: Vec<ShelfPlace>) -> Result<Vec<ShelfPage>> {
        self.read_each("shelves", places, shelves::page).await
    }

    async fn counters(&self, names: Vec<Name>) -> Result<Vec<Vec<(u32, i64)>>> {
        self.read_each("counters", names, sums::counters).await
    }

    async fn first_members(&self, index: Name, most: usize) -> Result<Vec<(UserId, i64)>> {
        self.due_members(index, i64::MAX, most).await
    }

    async fn due_members(
        &self,
        index: Name,
        up_to: i64,
        most: usize,
    ) -> Result<Vec<(UserId, i64)>> {
        let read = move |view: &View| indexes::first_members(view, &index, up_to, most);
        self.disk.read("index", self.deadline(), read).await
    }

    async fn count_below(&self, questions: Vec<(Name, i64)>) -> Result<Vec<u64>> {
        let count = |view: &View, (index, score): &_| indexes::count_below(view, index, *score);
        self.read_each("index", questions, count).await
    }

    async fn names(&self) -> Result<Vec<Name>> {
        self.disk.read("names", self.deadline(), names::all).await
    }

    async fn discard(&self, name: Name) -> Result<()> {
        let discard = move |view: &mut View| names::discard(view, &name);
        self.disk.write("discard", self.deadline(), discard).await?;
        while !self.disk.write("discard", self.deadline(), names::delete_discarded).await? {}
        Ok(())
    }

    fn scan(&self) -> BoxStream<'_, Result<Vec<Listed>>> {
        let next_page = move |start: Option<Vec<u8>>| async move {
            let Some(start) = start else { return Ok(None) };
            let read = move |view: &View| scan::page(view, &start);
            let page = self.disk.read("scan", self.deadline(), read).await?;
            Ok(Some((page.users, page.next)))
        };
        stream::try_unfold(Some(Vec::new()), next_page).boxed()
    }

    async fn walk(&self, checkpoint: Vec<u8>, _since: Month) -> Result<Sightings> {
        self.disk.read("scan", self.deadline(), move |view| scan::walk(view, &checkpoint)).await
    }

    async fn log_states(&self, partitions: Vec<Partition>) -> Vec<Result<LogState>> {
        self.read_log(partitions, |view, partition| log::state(view, *partition)).await
    }

    async fn log_entries(&self, ranges: Vec<LogRange>) -> Vec<Result<LogEntries>> {
        self.read_log(ranges, log::entries).await
    }

    async fn move_cursors(
        &self,
        consumer: &str,
        moves: Vec<(Partition, CursorMove)>,
    ) -> Result<()> {
        let consumer = consumer.to_owned();
        let write = move |view: &mut View| {
            for (partition, movement) in &moves {
                log::move_cursor(view, &consumer, *partition, movement)?;
            }
            Ok(())
        };
        self.disk.write("log", self.deadline(), write).await
    }

    async fn ping(&self) -> Result<()> {
        self.disk.ping(self.deadline()).await
    }
}
