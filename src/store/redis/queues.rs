//! Where one shard's reads and commits wait for their batch.

use super::{commit::CommitWorker, read::ReadWorker, script, shard::Shard};
use crate::store::{Commit, Read, Result, Value, Verdict, batcher::Batcher};

pub struct Queues {
    pub reads: Batcher<ReadWorker>,
    commits: Batcher<CommitWorker>,
    /// Apart, since Redis refuses a whole script that may need memory when it has none.
    commits_when_full: Batcher<CommitWorker>,
}

impl Queues {
    pub fn spawn(shard: &Shard) -> Self {
        let timeout = shard.link.timeout;
        let commits = |script| Batcher::spawn(CommitWorker::new(shard.clone(), script), timeout);
        Self {
            reads: Batcher::spawn(ReadWorker::new(shard.clone()), timeout),
            commits: commits(&script::COMMIT),
            commits_when_full: commits(&script::COMMIT_WHEN_FULL),
        }
    }

    /// The values of each read.
    pub async fn read_each(&self, reads: Vec<Read>) -> Result<Vec<Vec<Value>>> {
        let widths: Vec<usize> = reads.iter().map(|read| read.cells.len()).collect();
        let mut values = self.reads.call(reads).await?.into_iter();
        Ok(widths.into_iter().map(|width| values.by_ref().take(width).collect()).collect())
    }

    pub fn commit(&self, commits: Vec<Commit>) -> impl Future<Output = Result<Vec<Verdict>>> {
        let runs_when_full = commits.iter().all(|commit| commit.runs_when_full);
        let queue = if runs_when_full { &self.commits_when_full } else { &self.commits };
        queue.call(commits)
    }
}
