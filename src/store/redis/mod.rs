//! The Redis store: a single server, Sentinel or Cluster.

mod address;
mod call;
mod cluster;
mod commands;
mod commit;
mod dialer;
mod discovery;
mod headers;
mod home;
mod info;
mod keys;
mod link;
mod list;
mod log;
mod miss;
mod node;
mod other_months;
mod packed;
mod pile;
mod placement;
mod queues;
mod read;
mod record;
mod replicas;
mod scan;
mod script;
mod sentinel;
mod set_up;
mod shard;
mod shards;
mod shelves;
mod survey;
mod tallies;
mod template;
mod tls_names;
mod walk;

use std::{path::PathBuf, sync::Arc};

use async_trait::async_trait;
use futures_util::stream::BoxStream;
use serde::Deserialize;

pub use self::{
    address::Address, link::Link, shards::Shards, survey::Survey, template::KeyTemplate,
};
use self::{queues::Queues, shard::Shard, shards::some_answered};
use super::{
    Commit, CursorMove, Listed, Loaded, LogEntries, LogRange, LogState, Name, Partition, Read,
    Result, ShelfPage, ShelfPlace, Sightings, Store, Verdict,
};
use crate::domain::{Month, UserId};

/// The `[redis]` table of the configuration.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RedisOptions {
    pub replicas: Option<u32>,
    pub ca_file: Option<PathBuf>,
    pub client_cert_file: Option<PathBuf>,
    pub client_key_file: Option<PathBuf>,
    pub sentinel_username: Option<String>,
    pub sentinel_password: Option<String>,
}

pub struct RedisStore {
    shards: Arc<Shards>,
    /// One for each shard.
    queues: Vec<Queues>,
}

impl RedisStore {
    pub fn new(shards: &Arc<Shards>) -> Self {
        Self { shards: shards.clone(), queues: shards.all.iter().map(Queues::spawn).collect() }
    }

    fn queues(&self, shard: &Shard) -> &Queues {
        &self.queues[shard.partition.index()]
    }

    async fn read_from_several_shards(&self, reads: Vec<Read>) -> Result<Loaded> {
        let partition = |read: &Read| read.owner.partition();
        let asked: Vec<_> = reads.iter().map(|read| (partition(read), read.cells.len())).collect();
        let call = |shard, reads| self.queues(shard).read_each(reads);
        let replies = some_answered(self.shards.spread(reads, partition, call).await)?;
        let mut loaded = Loaded::default();
        for ((partition, width), reply) in asked.into_iter().zip(replies) {
            match reply {
                Ok(values) => loaded.values.extend(values),
                Err(failure) => {
                    loaded.values.resize(loaded.values.len() + width, None);
                    if loaded.failures.iter().all(|(failed, _)| *failed != partition) {
                        loaded.failures.push((partition, failure));
                    }
                }
            }
        }
        Ok(loaded)
    }

    async fn commit_to_several_shards(&self, commits: Vec<Commit>) -> Result<Vec<Verdict>> {
        let call = |shard, commits| self.queues(shard).commit(commits);
        let replies = self.shards.spread(commits, |commit| commit.owner.partition(), call).await;
        let verdict = |reply: Result<Verdict>| reply.unwrap_or_else(Verdict::Failed);
        Ok(some_answered(replies)?.into_iter().map(verdict).collect())
    }
}

#[async_trait]
impl Store for RedisStore {
    async fn read(&self, reads: Vec<Read>) -> Result<Loaded> {
        let Some(shard) = self.shards.common(reads.iter().map(|read| &read.owner)) else {
            return Box::pin(self.read_from_several_shards(reads)).await;
        };
        Ok(Loaded { values: self.queues(shard).reads.call(reads).await?, failures: Vec::new() })
    }

    async fn commit(&self, commits: Vec<Commit>) -> Result<Vec<Verdict>> {
        let Some(shard) = self.shards.common(commits.iter().map(|commit| &commit.owner)) else {
            return Box::pin(self.commit_to_several_shards(commits)).await;
        };
        self.queues(shard).commit(commits).await
    }

    fn reads_ahead_of_durability(&self) -> bool {
        self.shards.first().link.waits_for_replicas()
    }

    fn catalogue_version(&self) -> u64 {
        self.shards.first().headers.highest_version()
    }

    async fn raise_headers(&self, catalogue_version: u64) -> Result<()> {
        self.shards.first().ensure_set_up()?;
        self.shards.each(|shard| shard.raise_header(catalogue_version)).await.map(drop)
    }

    async fn shelves(&self, places: Vec<ShelfPlace>) -> Result<Vec<ShelfPage>> {
        let partition = |place: &ShelfPlace| Partition::of(&place.user);
        self.shards.spread(places, partition, Shard::shelves).await.into_iter().collect()
    }

    async fn counters(&self, names: Vec<Name>) -> Result<Vec<Vec<(u32, i64)>>> {
        self.shards.counters(&names).await
    }

    async fn first_members(&self, index: Name, most: usize) -> Result<Vec<(UserId, i64)>> {
        self.shards.first_members(&index, most).await
    }

    async fn due_members(
        &self,
        index: Name,
        up_to: i64,
        most: usize,
    ) -> Result<Vec<(UserId, i64)>> {
        self.shards.due_members(&index, up_to, most).await
    }

    async fn count_below(&self, questions: Vec<(Name, i64)>) -> Result<Vec<u64>> {
        self.shards.count_below(&questions).await
    }

    async fn names(&self) -> Result<Vec<Name>> {
        self.shards.names().await
    }

    async fn discard(&self, name: Name) -> Result<()> {
        self.shards.discard(&name).await
    }

    fn scan(&self) -> BoxStream<'_, Result<Vec<Listed>>> {
        self.shards.scan()
    }

    async fn walk(&self, checkpoint: Vec<u8>, since: Month) -> Result<Sightings> {
        self.shards.walk(&checkpoint, since).await
    }

    async fn log_states(&self, partitions: Vec<Partition>) -> Vec<Result<LogState>> {
        self.shards.spread(partitions, |&partition| partition, Shard::log_states).await
    }

    async fn log_entries(&self, ranges: Vec<LogRange>) -> Vec<Result<LogEntries>> {
        self.shards.spread(ranges, |range| range.partition, Shard::log_entries).await
    }

    async fn move_cursors(
        &self,
        consumer: &str,
        moves: Vec<(Partition, CursorMove)>,
    ) -> Result<()> {
        let call = |shard, moves| Shard::move_cursors(shard, consumer, moves);
        let moved = self.shards.spread(moves, |&(partition, _)| partition, call).await;
        moved.into_iter().try_for_each(|result| result.map(drop))
    }

    async fn ping(&self) -> Result<()> {
        self.shards.ping().await
    }
}
