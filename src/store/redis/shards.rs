//! All of a store's shards, and the spreading of a call over them.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use futures_util::{StreamExt, future::join_all, stream::FuturesUnordered};
use tokio::time::timeout;

use super::{
    keys::Keys,
    link::Link,
    shard::{Shard, wrong_shape},
};
use crate::store::{Meter, Owner, Partition, Record, Result};

/// How long a ping that has had one answer waits for another.
const PING_PATIENCE: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub struct Shards {
    pub all: Vec<Shard>,
}

impl Shards {
    pub fn new(link: &Arc<Link>, record: &Record, meter: &Meter) -> Self {
        let first = Shard {
            link: link.clone(),
            keys: Arc::new(Keys::new(record)),
            headers: Arc::default(),
            meter: meter.clone(),
            partition: Partition::FIRST,
        };
        let count = if link.is_cluster() { Partition::COUNT } else { 1 };
        let all =
            Partition::all().take(count).map(|partition| Shard { partition, ..first.clone() });
        Self { all: all.collect() }
    }

    /// Any shard will do for what they all share.
    pub fn first(&self) -> &Shard {
        &self.all[0]
    }

    pub fn of(&self, partition: Partition) -> &Shard {
        self.all.get(partition.index()).unwrap_or(self.first())
    }

    /// The shard that has all these owners, if one has.
    pub fn common<'a>(&self, owners: impl Iterator<Item = &'a Owner>) -> Option<&Shard> {
        let mut partitions = owners.map(Owner::partition);
        let shard = self.of(partitions.next()?);
        let has_all = self.all.len() == 1 || partitions.all(|other| other == shard.partition);
        has_all.then_some(shard)
    }

    /// Makes a call of every shard. One that fails does not cut the others short.
    pub async fn each<'a, T, F: Future<Output = Result<T>>>(
        &'a self,
        call: impl Fn(&'a Shard) -> F,
    ) -> Result<Vec<T>> {
        let calls: Vec<F> = self.all.iter().map(call).collect();
        join_all(calls).await.into_iter().collect()
    }

    /// Calls each shard with its own items, and returns each item's reply or its shard's failure.
    pub async fn spread<'a, T, R, F: Future<Output = Result<Vec<R>>>>(
        &'a self,
        items: Vec<T>,
        partition: impl Fn(&T) -> Partition,
        call: impl Fn(&'a Shard, Vec<T>) -> F,
    ) -> Vec<Result<R>> {
        let order: Vec<Partition> =
            items.iter().map(|item| self.of(partition(item)).partition).collect();
        let mut groups: BTreeMap<Partition, Vec<T>> = BTreeMap::new();
        for (item, &shard) in items.into_iter().zip(&order) {
            groups.entry(shard).or_default().push(item);
        }
        let shards: Vec<Partition> = groups.keys().copied().collect();
        let calls: Vec<F> =
            groups.into_iter().map(|(shard, items)| call(self.of(shard), items)).collect();
        let replies = join_all(calls).await.into_iter().map(|reply| reply.map(Vec::into_iter));
        let mut replies: BTreeMap<_, _> = shards.into_iter().zip(replies).collect();
        let next_reply = |shard| match replies.get_mut(shard).expect("each shard was called") {
            Ok(replies) => replies.next().ok_or_else(wrong_shape),
            Err(failure) => Err(failure.clone()),
        };
        order.iter().map(next_reply).collect()
    }

    pub async fn ping(&self) -> Result<()> {
        // Unlike PING, a key is refused by a node that has lost its slot or its cluster.
        let mut checks: FuturesUnordered<_> = self.all.iter().map(Shard::check).collect();
        let (mut answered, mut last_failure) = (0, None);
        loop {
            let next = match answered {
                0 => checks.next().await,
                _ => timeout(PING_PATIENCE, checks.next()).await.unwrap_or(None),
            };
            match next {
                Some(Ok(())) => answered += 1,
                Some(Err(failure)) if failure.is_emptied() => return Err(failure),
                Some(Err(failure)) => last_failure = Some(failure),
                None => break,
            }
        }
        if answered == self.all.len() {
            self.first().headers.note_all_found();
        }
        match last_failure {
            Some(failure) if answered == 0 => Err(failure),
            _ => Ok(()),
        }
    }
}

/// Fails if no shard answered.
pub fn some_answered<R>(replies: Vec<Result<R>>) -> Result<Vec<Result<R>>> {
    match replies.first() {
        Some(Err(failure)) if replies.iter().all(Result::is_err) => Err(failure.clone()),
        _ => Ok(replies),
    }
}
