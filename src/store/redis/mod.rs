//! The Redis store: a single server, Sentinel or Cluster.

mod address;
mod cluster;
mod commit;
mod dialer;
mod discovery;
mod info;
mod keys;
mod link;
mod log;
mod miss;
mod node;
mod other_months;
mod read;
mod record;
mod replicas;
mod scan;
mod script;
mod sentinel;
mod survey;
mod template;
mod tls_names;

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use async_trait::async_trait;
use deadpool_redis::redis::cmd;
use futures_util::{future::try_join_all, stream::BoxStream};
use serde::Deserialize;

pub use self::{address::Address, link::Link, survey::Survey, template::KeyTemplate};
use self::{commit::CommitWorker, keys::Keys, link::Request, read::ReadWorker};
use super::{
    Commit, CursorMove, Listed, Loaded, LogEntries, LogRange, LogState, Meter, Name, Owner,
    Partition, Read, Record, Result, ShelfPage, ShelfPlace, Sightings, Store, Verdict,
    batcher::Batcher,
};
use crate::domain::{Month, UserId};

fn each<T>(count: usize, all: Result<Vec<T>>) -> Vec<Result<T>> {
    match all {
        Ok(all) => all.into_iter().map(Ok).collect(),
        Err(error) => (0..count).map(|_| Err(error.clone())).collect(),
    }
}

fn user_of(owner: &Owner) -> UserId {
    match owner {
        Owner::User(user) => user.clone(),
        Owner::Partition(partition) => partition.user_in_row(0),
    }
}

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

/// What every call needs.
#[derive(Clone)]
struct Shared {
    link: Arc<Link>,
    keys: Arc<Keys>,
    meter: Meter,
}

/// The partitions that one command can reach: all of them or, on Cluster, one.
struct Shard {
    reads: Batcher<ReadWorker>,
    commits: Batcher<CommitWorker>,
    /// Apart, since Redis refuses a whole script that may need memory when it has none.
    commits_when_full: Batcher<CommitWorker>,
}

pub struct RedisStore {
    shared: Shared,
    shards: Vec<Shard>,
}

impl RedisStore {
    pub fn new(link: &Arc<Link>, record: &Record, meter: &Meter) -> Self {
        let keys = Arc::new(Keys::new(record));
        let shared = Shared { link: link.clone(), keys, meter: meter.clone() };
        let shard = |partition| {
            let commits = |script| CommitWorker::new(shared.clone(), partition, script);
            Shard {
                reads: Batcher::spawn(
                    ReadWorker { shared: shared.clone(), partition },
                    link.timeout,
                ),
                commits: Batcher::spawn(commits(&script::COMMIT), link.timeout),
                commits_when_full: Batcher::spawn(commits(&script::COMMIT_WHEN_FULL), link.timeout),
            }
        };
        let count = if link.is_cluster() { Partition::COUNT } else { 1 };
        let shards = Partition::all().take(count).map(shard).collect();
        Self { shared, shards }
    }

    /// Calls each shard with its own items, and puts the replies, `width` to an item, back in order.
    async fn per_shard<'a, T, R, F: Future<Output = Result<Vec<R>>>>(
        &'a self,
        items: Vec<T>,
        partition: impl Fn(&T) -> Partition,
        width: impl Fn(&T) -> usize,
        call: impl Fn(&'a Shard, Vec<T>) -> F,
    ) -> Result<Vec<R>> {
        if items.is_empty() {
            return Ok(Vec::new());
        }
        if let [only] = &self.shards[..] {
            return call(only, items).await;
        }
        let order: Vec<_> = items.iter().map(|item| (partition(item), width(item))).collect();
        let mut groups: BTreeMap<Partition, Vec<T>> = BTreeMap::new();
        for (item, &(partition, _)) in items.into_iter().zip(&order) {
            groups.entry(partition).or_default().push(item);
        }
        let partitions: Vec<Partition> = groups.keys().copied().collect();
        let calls: Vec<F> = groups
            .into_iter()
            .map(|(partition, items)| call(&self.shards[partition.index()], items))
            .collect();
        let replies = try_join_all(calls).await?.into_iter().map(Vec::into_iter);
        let mut replies: BTreeMap<_, _> = partitions.into_iter().zip(replies).collect();
        let mut ordered = Vec::with_capacity(order.len());
        for (partition, width) in order {
            ordered.extend(replies.get_mut(&partition).into_iter().flatten().take(width));
        }
        Ok(ordered)
    }
}

#[async_trait]
impl Store for RedisStore {
    async fn read(&self, reads: Vec<Read>) -> Result<Loaded> {
        let (partition, width) =
            (|read: &Read| read.owner.partition(), |read: &Read| read.cells.len());
        let values =
            self.per_shard(reads, partition, width, |shard, reads| shard.reads.call(reads)).await?;
        Ok(Loaded { values, failures: Vec::new() })
    }

    async fn shelves(&self, places: Vec<ShelfPlace>) -> Result<Vec<ShelfPage>> {
        let mut pages = Vec::new();
        for place in places {
            let (partition, Shared { link, keys, .. }) = (Partition::of(&place.user), &self.shared);
            let all = cmd("HGETALL").arg(keys.receipts(&place.user)).take();
            let all: Vec<(Vec<u8>, Vec<u8>)> =
                link.ask(Request::new(keys.slot(partition), all)).await?;
            pages.push(ShelfPage {
                records: all.into_iter().map(|(name, value)| (name.into(), value)).collect(),
                next: None,
            });
        }
        Ok(pages)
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
        let partition = |commit: &Commit| commit.owner.partition();
        self.per_shard(
            commits,
            partition,
            |_| 1,
            |shard, commits| {
                let needs_no_room = commits.iter().all(|commit| commit.runs_when_full);
                if needs_no_room { &shard.commits_when_full } else { &shard.commits }.call(commits)
            },
        )
        .await
    }

    fn reads_ahead_of_durability(&self) -> bool {
        self.shared.link.waits_for_replicas()
    }

    fn scan(&self) -> BoxStream<'_, Result<Vec<Listed>>> {
        scan::users(&self.shared)
    }

    async fn log_states(&self, partitions: Vec<Partition>) -> Vec<Result<LogState>> {
        let call = |_, partitions| log::states(&self.shared, partitions);
        each(
            partitions.len(),
            self.per_shard(partitions, |&partition| partition, |_| 1, call).await,
        )
    }

    async fn log_entries(&self, ranges: Vec<LogRange>) -> Vec<Result<LogEntries>> {
        let call = |_, ranges| log::entries(&self.shared, ranges);
        each(ranges.len(), self.per_shard(ranges, |range| range.partition, |_| 1, call).await)
    }

    async fn move_cursors(
        &self,
        consumer: &str,
        moves: Vec<(Partition, CursorMove)>,
    ) -> Result<()> {
        let call = |_, moves| log::move_cursors(&self.shared, consumer, moves);
        self.per_shard(moves, |&(partition, _)| partition, |_| 0, call).await.map(drop::<Vec<()>>)
    }

    async fn ping(&self) -> Result<()> {
        let Shared { link, keys, .. } = &self.shared;
        // Unlike PING, a key is refused by a node that has lost its slot or its cluster.
        let ping = |partition| async move {
            let mut exists = cmd("EXISTS");
            exists.arg(keys.consumers(partition));
            link.ask::<u8>(Request::new(keys.slot(partition), exists)).await
        };
        try_join_all(Partition::all().take(self.shards.len()).map(ping)).await.map(drop)
    }
}
