//! Sends commits to commit.lua, which stores a whole batch or none of it. So a batch that is refused
//! is sent again, without the commits that were the cause. A worker has one batch under way at a
//! time, and numbers them, so that Redis can tell a batch whose reply was lost from a new one.

mod batch;
mod guards;
mod writes;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use deadpool_redis::redis::Value;
use foldhash::{HashSet, HashSetExt};
use tokio::time::Instant;

use self::batch::{Batch, Events};
use super::{
    script::Script,
    shard::{Shard, parse},
};
use crate::store::{Commit, Result, Verdict, batcher::Worker};

pub struct CommitWorker {
    shard: Shard,
    script: &'static Script,
    /// Random, and part of the key under which Redis remembers this worker's last batch.
    sender: u64,
    batches_sent: AtomicU64,
    /// As of the last batch. With none, events are left out, and the script checks that they may be.
    has_consumers: AtomicBool,
}

impl CommitWorker {
    pub fn new(shard: Shard, script: &'static Script) -> Self {
        let sender = rand::random();
        Self { shard, script, sender, batches_sent: 0.into(), has_consumers: true.into() }
    }

    /// Gives a verdict to some of the commits that have none, unless the batch was built on old news.
    async fn attempt(
        &self,
        commits: &[&Commit],
        verdicts: &mut [Option<Verdict>],
        deadline: Instant,
    ) -> Result<()> {
        let catalogue_version = self.shard.headers.last_version(self.shard.partition);
        let chosen = choose(commits, verdicts, catalogue_version);
        if chosen.is_empty() {
            return Ok(());
        }
        let events = if chosen.iter().all(|&index| commits[index].events.is_empty()) {
            Events::None
        } else if self.has_consumers.load(Ordering::Relaxed) {
            Events::Included
        } else {
            Events::LeftOut
        };
        let mut batch = Batch::new(&self.shard, self.sender, events);
        for &index in &chosen {
            batch.add(index, commits[index])?;
        }
        let number = self.batches_sent.fetch_add(1, Ordering::Relaxed) + 1;
        let request = batch.request(self.script, number, catalogue_version);

        let reply = self.shard.send("commit", &request, deadline).await?;
        let (is_stored, has_consumers, conflicts, misfits): (bool, bool, Vec<usize>, Vec<usize>) =
            parse(Value::Array(reply.collect()))?;
        if events != Events::None {
            self.has_consumers.store(has_consumers, Ordering::Relaxed);
        }
        if is_stored {
            chosen.into_iter().for_each(|index| verdicts[index] = Some(Verdict::Stored));
        }
        for guard in conflicts {
            verdicts[batch.guards.commit_of_guard(guard)?] = Some(Verdict::Conflict);
        }
        for vacancy in misfits {
            verdicts[batch.guards.commit_of_vacancy(vacancy)?] = Some(Verdict::WrongType);
        }
        Ok(())
    }
}

/// The commits for the next batch. Those that are outdated get their verdict here.
fn choose(
    commits: &[&Commit],
    verdicts: &mut [Option<Verdict>],
    catalogue_version: u64,
) -> Vec<usize> {
    let mut chosen = Vec::with_capacity(commits.len());
    // The script checks every guard before it writes, and does not write in the commits' order. So
    // once an owner is changed in a batch, their further commits wait for the next.
    let mut changed = HashSet::with_capacity(commits.len());
    for (index, (commit, verdict)) in commits.iter().zip(verdicts).enumerate() {
        if verdict.is_some() {
            continue;
        }
        if commit.catalogue_version.is_some_and(|version| version < catalogue_version) {
            *verdict = Some(Verdict::Outdated);
            continue;
        }
        let is_free = if commit.edits.is_empty() && commit.scores.is_empty() {
            !changed.contains(&commit.owner)
        } else {
            changed.insert(&commit.owner)
        };
        if is_free {
            chosen.push(index);
        }
    }
    chosen
}

impl Worker for CommitWorker {
    type Job = Vec<Commit>;
    type Reply = Vec<Verdict>;

    const FULL_WEIGHT: usize = 2_000;
    const MAX_OVERLAP: usize = 0;

    fn weight(commits: &Vec<Commit>) -> usize {
        commits.iter().map(Commit::weight).sum()
    }

    async fn run(&self, jobs: Vec<Vec<Commit>>, deadline: Instant) -> Result<Vec<Vec<Verdict>>> {
        self.shard.ensure_set_up()?;
        let commits: Vec<&Commit> = jobs.iter().flatten().collect();
        let mut verdicts = vec![None; commits.len()];
        while verdicts.iter().any(Option::is_none) {
            let Err(failure) = self.attempt(&commits, &mut verdicts, deadline).await else {
                continue;
            };
            if verdicts.iter().all(Option::is_none) {
                return Err(failure);
            }
            for verdict in &mut verdicts {
                verdict.get_or_insert_with(|| Verdict::Failed(failure.clone()));
            }
        }
        let mut verdicts = verdicts.into_iter().flatten();
        Ok(jobs.iter().map(|job| verdicts.by_ref().take(job.len()).collect()).collect())
    }
}
