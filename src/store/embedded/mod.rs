//! The default store: one redb file, which the server and the commands may hold open together.

mod cells;
mod database;
mod journal;
mod log;
mod receipts;
mod scan;
mod upgrade;
mod user_row;
mod users;

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use futures_util::{
    StreamExt,
    stream::{self, BoxStream},
};
use tokio::time::{Instant, timeout_at};

use self::{cells::Writer, database::DiskResult, scan::Scan};
pub use self::{
    database::{Database, create_private_folder},
    users::Writes,
};
use super::{
    Commit, CursorMove, Listed, Loaded, LogEntries, LogRange, LogState, Meter, Name, Partition,
    Read, Result, ShelfPage, ShelfPlace, Sightings, Store, StoreError, Value, Verdict,
    batcher::{Batcher, Worker},
};
use crate::domain::{Month, UserId};

type Bytes = &'static [u8];

fn parse_user(bytes: &[u8]) -> DiskResult<UserId> {
    let user = str::from_utf8(bytes).ok().and_then(|text| text.parse().ok());
    user.ok_or_else(|| redb::Error::Corrupted("a key is not a user id".into()))
}

fn each<T>(count: usize, all: Result<Vec<T>>) -> Vec<Result<T>> {
    match all {
        Ok(all) => all.into_iter().map(Ok).collect(),
        Err(error) => (0..count).map(|_| Err(error.clone())).collect(),
    }
}

pub struct EmbeddedStore {
    disk: Disk,
    reads: Batcher<ReadWorker>,
    commits: Batcher<CommitWorker>,
    timeout: Duration,
}

impl EmbeddedStore {
    pub fn new(database: &Arc<Database>, writes: Writes, timeout: Duration, meter: &Meter) -> Self {
        let disk = Disk { database: database.clone(), meter: meter.clone() };
        let reads = Batcher::spawn(ReadWorker(disk.clone()), timeout);
        let commits = Batcher::spawn(CommitWorker(disk.clone(), writes), timeout);
        Self { disk, reads, commits, timeout }
    }

    fn deadline(&self) -> Instant {
        Instant::now() + self.timeout
    }
}

#[async_trait]
impl Store for EmbeddedStore {
    async fn read(&self, reads: Vec<Read>) -> Result<Loaded> {
        Ok(Loaded { values: self.reads.call(reads).await?, failures: Vec::new() })
    }

    async fn shelves(&self, places: Vec<ShelfPlace>) -> Result<Vec<ShelfPage>> {
        let read = move |database: &Database| {
            database.read(|transaction, _| {
                let table = transaction.open_table(receipts::RECEIPTS)?;
                let page = |place: &ShelfPlace| {
                    Ok(ShelfPage { records: receipts::all(&table, &place.user)?, next: None })
                };
                places.iter().map(page).collect()
            })
        };
        self.disk.run("read", self.deadline(), read).await
    }

    fn catalogue_version(&self) -> u64 {
        0
    }

    async fn raise_headers(&self, _: u64) -> Result<()> {
        todo!()
    }

    async fn counters(&self, _: Vec<Name>) -> Result<Vec<Vec<(u32, i64)>>> {
        todo!()
    }

    async fn first_members(&self, _: Name, _: usize) -> Result<Vec<(UserId, i64)>> {
        todo!()
    }

    async fn due_members(&self, _: Name, _: i64, _: usize) -> Result<Vec<(UserId, i64)>> {
        todo!()
    }

    async fn count_below(&self, _: Vec<(Name, i64)>) -> Result<Vec<u64>> {
        todo!()
    }

    async fn names(&self) -> Result<Vec<Name>> {
        todo!()
    }

    async fn discard(&self, _: Name) -> Result<()> {
        todo!()
    }

    async fn walk(&self, _: Vec<u8>, _: Month) -> Result<Sightings> {
        todo!()
    }

    async fn commit(&self, commits: Vec<Commit>) -> Result<Vec<Verdict>> {
        self.commits.call(commits).await
    }

    fn reads_ahead_of_durability(&self) -> bool {
        false
    }

    fn scan(&self) -> BoxStream<'_, Result<Vec<Listed>>> {
        let page = move |scan: Option<Scan>| {
            let list = move |database: &Database| {
                database.read(|transaction, journal| {
                    let mut scan = scan.unwrap_or_else(|| Scan::new(journal));
                    Ok(scan.next_page(transaction, journal)?.map(|users| (users, Some(scan))))
                })
            };
            self.disk.run("scan", self.deadline(), list)
        };
        stream::try_unfold(None, page).boxed()
    }

    async fn log_states(&self, partitions: Vec<Partition>) -> Vec<Result<LogState>> {
        let count = partitions.len();
        let read = move |database: &Database| {
            database.read(|transaction, _| log::states(transaction, &partitions))
        };
        each(count, self.disk.run("log", self.deadline(), read).await)
    }

    async fn log_entries(&self, ranges: Vec<LogRange>) -> Vec<Result<LogEntries>> {
        let count = ranges.len();
        let read = move |database: &Database| {
            database.read(|transaction, _| log::entries(transaction, &ranges))
        };
        each(count, self.disk.run("log", self.deadline(), read).await)
    }

    async fn move_cursors(
        &self,
        consumer: &str,
        moves: Vec<(Partition, CursorMove)>,
    ) -> Result<()> {
        let consumer = consumer.to_owned();
        let write = move |database: &Database| {
            database.write(|transaction, _| log::move_cursors(transaction, &consumer, &moves))
        };
        self.disk.run("log", self.deadline(), write).await
    }

    async fn ping(&self) -> Result<()> {
        self.disk.run("ping", self.deadline(), |database| database.record().map(drop)).await
    }
}

/// Runs blocking work on the database, off the threads that serve requests.
#[derive(Clone)]
struct Disk {
    database: Arc<Database>,
    meter: Meter,
}

impl Disk {
    async fn run<T: Send + 'static>(
        &self,
        operation: &'static str,
        deadline: Instant,
        work: impl FnOnce(&Database) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let database = self.database.clone();
        let call = async {
            let task = tokio::task::spawn_blocking(move || work(&database));
            let joined = timeout_at(deadline, task).await.map_err(StoreError::timed_out)?;
            joined.map_err(|panic| StoreError::new("the store failed", panic))?
        };
        self.meter.time(operation, call).await
    }
}

struct ReadWorker(Disk);

impl Worker for ReadWorker {
    type Job = Vec<Read>;
    type Reply = Vec<Value>;

    const FULL_WEIGHT: usize = 1_000;
    const MAX_OVERLAP: usize = 4;

    fn weight(reads: &Vec<Read>) -> usize {
        reads.len()
    }

    async fn run(&self, jobs: Vec<Vec<Read>>, deadline: Instant) -> Result<Vec<Vec<Value>>> {
        let read = move |database: &Database| {
            database.read(|transaction, journal| cells::read_all(transaction, journal, &jobs))
        };

        self.0.run("read", deadline, read).await
    }
}

struct CommitWorker(Disk, Writes);

impl Worker for CommitWorker {
    type Job = Vec<Commit>;
    type Reply = Vec<Verdict>;

    const FULL_WEIGHT: usize = 50_000;
    const MAX_OVERLAP: usize = 0;
    /// A transaction's own work, and its syncs, cost as much as some twenty commits.
    const TURNS_TO_FILL: usize = 5;

    fn weight(commits: &Vec<Commit>) -> usize {
        commits.iter().map(Commit::weight).sum()
    }

    async fn run(&self, jobs: Vec<Vec<Commit>>, deadline: Instant) -> Result<Vec<Vec<Verdict>>> {
        let writes = self.1;
        let write = move |database: &Database| {
            database.write(|transaction, journal| {
                Writer::open(transaction, journal, writes)?.apply_all(&jobs)
            })
        };
        self.0.run("commit", deadline, write).await
    }
}
