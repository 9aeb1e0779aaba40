//! Sends a batch of commits to commit.lua. A worker has one batch under way at a time, and numbers
//! them, so that Redis can tell a batch that is sent again from a new one.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use deadpool_redis::redis::{self, RedisWrite};
use foldhash::{HashSet, HashSetExt};
use tokio::time::Instant;

use super::{
    Shared,
    link::Request,
    script::{Call, Script},
};
use crate::store::{
    Action, Cell, Commit, Edit, Guard, Partition, Result, StoreError, Verdict, batcher::Worker,
};

/// How long a memo outlives the last moment at which its batch could be sent again.
const MEMO_MARGIN_SECONDS: u64 = 60;

pub struct CommitWorker {
    shared: Shared,
    /// Any partition of the shard. They all have the same consumers.
    partition: Partition,
    script: &'static Script,
    memo_key: String,
    batches_sent: AtomicU64,
    /// As of the last batch. With none, events are left out, and the script checks that they may be.
    has_consumers: AtomicBool,
}

impl CommitWorker {
    pub fn new(shared: Shared, partition: Partition, script: &'static Script) -> Self {
        let memo_key = shared.keys.commit_memo(partition, rand::random());
        Self {
            shared,
            partition,
            script,
            memo_key,
            batches_sent: 0.into(),
            has_consumers: true.into(),
        }
    }

    fn add(&self, call: &mut Call, commit: &Commit, with_events: bool) {
        let (keys, partition) = (&self.shared.keys, Partition::of(&commit.user));
        for Edit { cell, guard, action } in &commit.edits {
            if let (Guard::Is(None), Action::Put(value)) = (guard, action)
                && keys.is_plain(cell)
            {
                keys.write_plain(&mut call.scratch, &commit.user, partition, cell);
                call.shape.push(b'c');
                call.other_keys.write_arg(&call.scratch);
                call.arguments.write_arg(value);
                continue;
            }
            keys.locate(call, &commit.user, partition, cell);
            let mut letter_and_value = |letter: u8, value: Option<&Vec<u8>>| {
                call.shape.push(letter);
                value.inspect(|value| call.arguments.write_arg(value));
            };
            match guard {
                Guard::Any => letter_and_value(b'a', None),
                Guard::Is(None) => letter_and_value(b'n', None),
                Guard::Is(Some(expected)) => letter_and_value(b'e', Some(expected)),
            }
            match action {
                Action::Keep => letter_and_value(b'k', None),
                Action::Put(value) => letter_and_value(b'p', Some(value)),
                Action::Delete => letter_and_value(b'd', None),
            }
            if let (Cell::Receipt(_), Action::Put(_)) = (cell, action) {
                call.arguments.arg(commit.at.unix_seconds());
            }
        }
        for event in commit.events.iter().filter(|_| with_events) {
            call.shape.push(b'v');
            call.other_keys.write_arg(keys.events(partition).as_bytes());
            call.arguments.write_arg(event);
        }
        call.shape.push(b';');
    }

    fn request(&self, commits: &[&Commit], with_events: bool) -> Request {
        let Shared { link, keys, .. } = &self.shared;
        let mut call = Call::with_room(commits.iter().map(|commit| commit.weight()).sum());
        commits.iter().for_each(|commit| self.add(&mut call, commit, with_events));
        call.other_keys.arg(keys.consumers(self.partition)).arg(&self.memo_key);
        call.arguments.arg(with_events).arg(self.batches_sent.fetch_add(1, Ordering::Relaxed) + 1);
        call.arguments.arg(link.timeout.as_secs() + MEMO_MARGIN_SECONDS);
        let request = Request::new(keys.slot(self.partition), call.into_command(self.script));
        request.running(self.script).writing()
    }

    /// A letter for each commit.
    async fn send(&self, commits: &[&Commit], deadline: Instant) -> Result<Vec<u8>> {
        loop {
            let request = self.request(commits, self.has_consumers.load(Ordering::Relaxed));
            let reply = self.shared.meter.time("commit", self.shared.link.send(&request, deadline));
            let redis::Value::BulkString(mut letters) = reply.await? else {
                return Err(StoreError::damaged("a commit's reply has the wrong shape"));
            };
            self.has_consumers.store(letters.pop() == Some(b'y'), Ordering::Relaxed);
            if letters.len() == commits.len() {
                return Ok(letters);
            }
        }
    }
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
        // The script checks every guard before it writes, so a user's second commit that writes
        // would be checked against values that their first is about to replace.
        let mut writers = HashSet::with_capacity(jobs.len());
        let (mut sent, mut is_sent) =
            (Vec::with_capacity(jobs.len()), Vec::with_capacity(jobs.len()));
        for commit in jobs.iter().flatten() {
            let is_first = commit.edits.is_empty() || writers.insert(&commit.user);
            sent.extend(is_first.then_some(commit));
            is_sent.push(is_first);
        }
        let mut letters = self.send(&sent, deadline).await?.into_iter();
        let mut verdicts =
            is_sent.into_iter().map(|is_sent| match is_sent.then(|| letters.next()).flatten() {
                Some(b'S') => Verdict::Stored,
                Some(b'T') => Verdict::WrongType,
                _ => Verdict::Conflict,
            });
        Ok(jobs.iter().map(|job| verdicts.by_ref().take(job.len()).collect()).collect())
    }
}
