//! Runs a batch of reads, or of commits, as one transaction.

use std::sync::Arc;

use tokio::time::Instant;

use super::{cells, disk::Disk, expiry::Sweeper, view::View, writer};
use crate::store::{Commit, Read, Result, Value, Verdict, batcher::Worker};

pub struct ReadWorker(pub Disk);

impl Worker for ReadWorker {
    type Job = Vec<Read>;
    type Reply = Vec<Value>;

    const FULL_WEIGHT: usize = 1_000;
    const MAX_OVERLAP: usize = 4;

    fn weight(reads: &Vec<Read>) -> usize {
        reads.len()
    }

    async fn run(&self, jobs: Vec<Vec<Read>>, deadline: Instant) -> Result<Vec<Vec<Value>>> {
        let read = move |view: &View| jobs.iter().map(|job| cells::read_all(view, job)).collect();
        self.0.read("read", deadline, read).await
    }
}

pub struct CommitWorker {
    pub disk: Disk,
    pub sweeper: Arc<Sweeper>,
}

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
        let sweeper = self.sweeper.clone();
        let write = move |view: &mut View| writer::apply_all(view, &jobs, &sweeper);
        self.disk.write("commit", deadline, write).await
    }
}
