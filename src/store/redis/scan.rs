//! Lists each user in Redis once. SCAN gives a user's keys in no order, so they are piled up first.

use std::{collections::BTreeMap, io};

use futures_util::{
    StreamExt, TryStreamExt,
    future::try_join_all,
    stream::{self, BoxStream},
};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{
    keys::Found,
    packed::{BUCKET_ROWS, PAGE_ROWS},
    pile::Pile,
    placement::{ALL_PARTITIONS, Placement, scan_page},
    shard::Shard,
    shards::Shards,
};
use crate::{
    domain::{Month, UserId},
    store::{Listed, Partition, Result, StoreError},
};

const KEYS_PER_SCAN: usize = 1_000;
const USERS_PER_CHUNK: usize = 1_000;

/// Those who are listed together: one user or, in the packed layout, the users of one page.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
enum Group {
    User(UserId),
    Page(u64, Partition),
}

/// What one key shows a group to have.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Holding {
    Month(Month),
    Bucket(u64),
    /// Any other key, of the user in this row.
    Other(u64),
}

impl Shards {
    pub fn scan(&self) -> BoxStream<'_, Result<Vec<Listed>>> {
        let parts = |mut pile: Pile<Group, Holding>| {
            let parts = std::iter::from_fn(move || pile.take_part().transpose());
            stream::iter(parts).map_err(cannot_spill)
        };
        let users = |part: Vec<(Group, Holding)>| {
            if self.first().keys.is_packed() {
                self.packed_users(&part)
            } else {
                keyed_users(&part)
            }
        };
        stream::once(self.pile_up()).map_ok(parts).try_flatten().map_ok(users).try_flatten().boxed()
    }

    async fn pile_up(&self) -> Result<Pile<Group, Holding>> {
        let Shard { link, keys, .. } = self.first();
        let (mut read_key, mut pile) = (keys.reader(), Pile::new());
        let before = self.placements().await?;
        for &(slot, _) in &before {
            let mut page = Some(scan_page(link, slot, 0, KEYS_PER_SCAN).await?);
            while let Some((cursor, names)) = page {
                // Redis finds the next page while this one is sorted out.
                let next = async {
                    match cursor {
                        0 => Ok(None),
                        _ => scan_page(link, slot, cursor, KEYS_PER_SCAN).await.map(Some),
                    }
                };
                let sort_out = async {
                    tokio::task::yield_now().await;
                    for found in names.iter().filter_map(|name| read_key(name)) {
                        let (group, holding) = entry(found, keys.is_packed());
                        pile.add(group, holding).map_err(cannot_spill)?;
                    }
                    Ok(())
                };
                (page, ()) = tokio::try_join!(next, sort_out)?;
            }
        }
        if self.placements().await? != before {
            return Err(moved());
        }
        self.each(Shard::check).await?;
        Ok(pile)
    }

    /// Each primary, by one of its slots.
    async fn placements(&self) -> Result<Vec<(u16, Placement)>> {
        let (mut placements, mut held) = (Vec::new(), 0);
        for slot in self.first().link.primaries().await? {
            let placement = Placement::of(self.first(), slot).await?;
            held |= placement.partitions;
            placements.push((slot, placement));
        }
        placements.sort();
        if held == ALL_PARTITIONS { Ok(placements) } else { Err(moved()) }
    }

    fn packed_users(&self, part: &[(Group, Holding)]) -> BoxStream<'_, Result<Vec<Listed>>> {
        let mut pages = Vec::new();
        for (group, holdings) in groups(part) {
            if let Group::Page(page, partition) = *group {
                pages.push((partition, page, holdings.collect()));
            }
        }
        let users =
            |(partition, page, holdings)| self.of(partition).page_users(partition, page, holdings);
        stream::iter(pages).then(users).boxed()
    }
}

impl Shard {
    async fn page_users(
        &self,
        partition: Partition,
        page: u64,
        holdings: Vec<Holding>,
    ) -> Result<Vec<Listed>> {
        let rows_of = async |holding: Holding| match holding {
            Holding::Month(month) => self.page_rows(partition, page, month).await,
            Holding::Bucket(bucket) => self.bucket_rows(partition, bucket).await,
            Holding::Other(row) => Ok(vec![row]),
        };
        let calls: Vec<_> = holdings.iter().copied().map(rows_of).collect();
        let mut users: BTreeMap<u64, SmallVec<[Month; 4]>> = BTreeMap::new();
        for (holding, rows) in holdings.iter().zip(try_join_all(calls).await?) {
            for row in rows {
                users.entry(row).or_default().extend(holding.month());
            }
        }
        self.check().await?;
        let listed = |(row, months)| Listed { user: partition.user_in_row(row), months };
        Ok(users.into_iter().map(listed).collect())
    }
}

impl Holding {
    fn month(self) -> Option<Month> {
        match self {
            Self::Month(month) => Some(month),
            Self::Bucket(_) | Self::Other(_) => None,
        }
    }
}

fn entry(found: Found, is_packed: bool) -> (Group, Holding) {
    match found {
        Found::Month(user, month) => (Group::User(user), Holding::Month(month)),
        Found::Account(user) | Found::Shelf(user) => {
            let row = Partition::row_of(&user);
            let group = match is_packed {
                true => Group::Page(row / PAGE_ROWS, Partition::of(&user)),
                false => Group::User(user),
            };
            (group, Holding::Other(row))
        }
        Found::Page(partition, page, month) => {
            (Group::Page(page, partition), Holding::Month(month))
        }
        Found::Bucket(partition, bucket) => {
            (Group::Page(bucket * BUCKET_ROWS / PAGE_ROWS, partition), Holding::Bucket(bucket))
        }
    }
}

fn groups(
    part: &[(Group, Holding)],
) -> impl Iterator<Item = (&Group, impl Iterator<Item = Holding>)> {
    part.chunk_by(|(one, _), (other, _)| one == other)
        .map(|entries| (&entries[0].0, entries.iter().map(|&(_, holding)| holding)))
}

fn keyed_users(part: &[(Group, Holding)]) -> BoxStream<'static, Result<Vec<Listed>>> {
    let mut users = Vec::new();
    for (group, holdings) in groups(part) {
        if let Group::User(user) = group {
            let months = holdings.filter_map(Holding::month).collect();
            users.push(Listed { user: user.clone(), months });
        }
    }
    stream::iter(users).chunks(USERS_PER_CHUNK).map(Ok).boxed()
}

fn moved() -> StoreError {
    StoreError::new(
        "Redis restarted, failed over or was moving a slot during the scan; run it again",
        "",
    )
}

fn cannot_spill(error: io::Error) -> StoreError {
    let folder = std::env::temp_dir();
    StoreError::new(
        "a scan of this many keys needs temporary files; set TMPDIR to a writable folder with room",
        format!("{}: {error}", folder.display()),
    )
}
