//! The default store: one redb file, which the server and the commands may hold open together.

mod database;
mod log;
mod tables;
mod user_row;

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use futures_util::{
    StreamExt,
    stream::{self, BoxStream},
};
use tokio::time::{Instant, timeout_at};

pub use self::database::{Database, create_private_folder};
use self::tables::{Reader, Writer};
use super::{
    Commit, CursorMove, Listed, LogEntries, LogRange, LogState, Meter, Partition, Read, Result,
    Store, StoreError, Value, Verdict,
    batcher::{Batcher, Worker},
};
use crate::domain::UserId;

pub struct EmbeddedStore {
    disk: Disk,
    reads: Batcher<ReadWorker>,
    commits: Batcher<CommitWorker>,
    timeout: Duration,
}

impl EmbeddedStore {
    pub fn new(database: &Arc<Database>, timeout: Duration, meter: &Meter) -> Self {
        let disk = Disk { database: database.clone(), meter: meter.clone() };
        let reads = Batcher::spawn(ReadWorker(disk.clone()), timeout);
        let commits = Batcher::spawn(CommitWorker(disk.clone()), timeout);
        Self { disk, reads, commits, timeout }
    }

    fn deadline(&self) -> Instant {
        Instant::now() + self.timeout
    }
}

#[async_trait]
impl Store for EmbeddedStore {
    async fn read(&self, reads: Vec<Read>) -> Result<Vec<Value>> {
        self.reads.call(reads).await
    }

    async fn commit(&self, commits: Vec<Commit>) -> Result<Vec<Verdict>> {
        self.commits.call(commits).await
    }

    fn reads_ahead_of_durability(&self) -> bool {
        false
    }

    fn scan(&self) -> BoxStream<'_, Result<Vec<Listed>>> {
        let page = move |after: Option<UserId>| async move {
            let list = move |database: &Database| {
                database.read(|transaction| Reader::open(transaction)?.users_after(after.as_ref()))
            };
            let users = self.disk.run("scan", self.deadline(), list).await?;
            let last = users.last().map(|listed| listed.user.clone());
            Ok(last.map(|last| (users, Some(last))))
        };
        stream::try_unfold(None, page).boxed()
    }

    async fn log_states(&self, partitions: Vec<Partition>) -> Result<Vec<LogState>> {
        let read = move |database: &Database| {
            database.read(|transaction| log::states(transaction, &partitions))
        };
        self.disk.run("log", self.deadline(), read).await
    }

    async fn log_entries(&self, ranges: Vec<LogRange>) -> Result<Vec<LogEntries>> {
        let read = move |database: &Database| {
            database.read(|transaction| log::entries(transaction, &ranges))
        };
        self.disk.run("log", self.deadline(), read).await
    }

    async fn move_cursors(
        &self,
        consumer: &str,
        moves: Vec<(Partition, CursorMove)>,
    ) -> Result<()> {
        let consumer = consumer.to_owned();
        let write = move |database: &Database| {
            database.write(|transaction| log::move_cursors(transaction, &consumer, &moves))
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
            database.read(|transaction| {
                let reader = Reader::open(transaction)?;
                jobs.iter().map(|reads| reader.read(reads)).collect()
            })
        };
        self.0.run("read", deadline, read).await
    }
}

struct CommitWorker(Disk);

impl Worker for CommitWorker {
    type Job = Vec<Commit>;
    type Reply = Vec<Verdict>;

    const FULL_WEIGHT: usize = 50_000;
    const MAX_OVERLAP: usize = 0;

    fn weight(commits: &Vec<Commit>) -> usize {
        commits.iter().map(Commit::weight).sum()
    }

    async fn run(&self, jobs: Vec<Vec<Commit>>, deadline: Instant) -> Result<Vec<Vec<Verdict>>> {
        let write = move |database: &Database| {
            database.write(|transaction| Writer::open(transaction)?.apply_all(&jobs))
        };
        self.0.run("commit", deadline, write).await
    }
}
