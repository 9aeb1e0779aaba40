//! Lists the users in Redis, with SCAN, so that other clients are never kept waiting.

use std::collections::BTreeMap;

use deadpool_redis::redis::cmd;
use foldhash::HashMap;
use futures_util::{
    StreamExt, TryStreamExt,
    future::try_join_all,
    stream::{self, BoxStream},
};
use smallvec::SmallVec;

use super::{
    Shared,
    info::Info,
    keys::{BUCKET_ROWS, Found, PAGE_ROWS, SLOT_BITS},
    link::{Link, Request},
};
use crate::{
    domain::{Month, UserId},
    store::{Listed, Partition, Result, StoreError},
};

const KEYS_PER_SCAN: usize = 1_000;
const USERS_PER_CHUNK: usize = 1_000;

/// The keys that cover one page's users in the packed layout.
#[derive(Default)]
struct PageKeys {
    months: Vec<Month>,
    buckets: Vec<u64>,
    /// Those with receipts, or a long account.
    others: Vec<UserId>,
}

#[derive(Default)]
struct Inventory {
    users: HashMap<UserId, SmallVec<[Month; 4]>>,
    pages: BTreeMap<(u64, Partition), PageKeys>,
}

pub fn users(shared: &Shared) -> BoxStream<'_, Result<Vec<Listed>>> {
    let chunks = async move {
        let Inventory { users, pages } = inventory(shared).await?;
        let mut users: Vec<Listed> = users.into_iter().map(listed).collect();
        users.sort_unstable_by(|one, other| one.user.cmp(&other.user));
        let keyed = stream::iter(users).chunks(USERS_PER_CHUNK).map(Ok);
        let packed = stream::iter(pages)
            .then(move |((page, partition), keys)| page_users(shared, partition, page, keys));
        Ok(keyed.chain(packed))
    };
    stream::once(chunks).try_flatten().boxed()
}

fn listed((user, mut months): (UserId, SmallVec<[Month; 4]>)) -> Listed {
    months.sort_unstable();
    months.dedup();
    Listed { user, months }
}

async fn inventory(shared: &Shared) -> Result<Inventory> {
    let (link, mut read_key, mut found) =
        (&shared.link, shared.keys.reader(), Inventory::default());
    let before = placement(link).await?;
    for &(slot, _) in &before {
        let mut page = Some(scan_page(link, slot, 0).await?);
        while let Some((cursor, keys)) = page {
            // Redis finds the next page while this one is sorted out.
            let next = async {
                if cursor == 0 { Ok(None) } else { scan_page(link, slot, cursor).await.map(Some) }
            };
            let sort_out = async {
                tokio::task::yield_now().await;
                keys.iter()
                    .filter_map(|key| read_key(key))
                    .for_each(|key| found.add(key, shared.keys.is_packed()));
            };
            page = tokio::join!(next, sort_out).0?;
        }
    }
    if placement(link).await? != before {
        return Err(moved());
    }
    Ok(found)
}

async fn scan_page(link: &Link, slot: u16, cursor: u64) -> Result<(u64, Vec<Vec<u8>>)> {
    link.ask(Request::new(slot, cmd("SCAN").arg(cursor).arg("COUNT").arg(KEYS_PER_SCAN).take()))
        .await
}

/// Which process holds which slots. A scan across a restart, failover or migration may miss keys.
async fn placement(link: &Link) -> Result<Vec<(u16, String)>> {
    let mut placement = Vec::new();
    for slot in link.primaries().await? {
        let mut identity = Info::of(link, slot).await?.get("run_id").to_owned();
        if link.is_cluster() {
            let nodes: String =
                link.ask(Request::new(slot, cmd("CLUSTER").arg("NODES").take())).await?;
            let own_line = nodes.lines().find(|line| line.contains("myself")).unwrap_or_default();
            if own_line.contains('[') {
                return Err(moved());
            }
            identity.extend(own_line.split_inclusive(' ').skip(8));
        }
        placement.push((slot, identity));
    }
    placement.sort();
    Ok(placement)
}

fn moved() -> StoreError {
    StoreError::new(
        "Redis restarted, failed over or was moving a slot during the scan; run it again",
        "",
    )
}

impl Inventory {
    fn add(&mut self, key: Found, is_packed: bool) {
        match key {
            Found::Month(user, month) => self.users.entry(user).or_default().push(month),
            Found::Other(user) if is_packed => {
                let page = Partition::row_of(&user) / PAGE_ROWS;
                self.pages.entry((page, Partition::of(&user))).or_default().others.push(user);
            }
            Found::Other(user) => drop(self.users.entry(user).or_default()),
            Found::Page(partition, page, month) => {
                self.pages.entry((page, partition)).or_default().months.push(month)
            }
            Found::Bucket(partition, bucket) => {
                self.pages
                    .entry((bucket * BUCKET_ROWS / PAGE_ROWS, partition))
                    .or_default()
                    .buckets
                    .push(bucket);
            }
        }
    }
}

async fn page_users(
    shared: &Shared,
    partition: Partition,
    page: u64,
    keys: PageKeys,
) -> Result<Vec<Listed>> {
    let request = |name: &str, key: String| {
        Request::new(shared.keys.slot(partition), cmd(name).arg(key).take())
    };
    let get = |&month: &Month| {
        shared.link.ask::<Option<Vec<u8>>>(request("GET", shared.keys.page(partition, page, month)))
    };
    let fields = |&bucket: &u64| {
        shared.link.ask::<Vec<u64>>(request("HKEYS", shared.keys.bucket(partition, bucket)))
    };
    let pages = try_join_all(keys.months.iter().map(get).collect::<Vec<_>>()).await?;
    let buckets = try_join_all(keys.buckets.iter().map(fields).collect::<Vec<_>>()).await?;

    let mut rows: BTreeMap<u64, SmallVec<[Month; 4]>> = BTreeMap::new();
    for (&month, bytes) in keys.months.iter().zip(pages) {
        let bytes = bytes.unwrap_or_default();
        for row in (0..PAGE_ROWS).filter(|&row| is_slot_used(&bytes, row)) {
            rows.entry(page * PAGE_ROWS + row).or_default().push(month);
        }
    }
    let with_accounts = keys.buckets.iter().zip(buckets).flat_map(|(bucket, fields)| {
        fields.into_iter().map(move |field| bucket * BUCKET_ROWS + field)
    });
    for row in with_accounts.chain(keys.others.iter().map(Partition::row_of)) {
        rows.entry(row).or_default();
    }
    Ok(rows.into_iter().map(|(row, months)| listed((partition.user_in_row(row), months))).collect())
}

fn is_slot_used(page: &[u8], row: u64) -> bool {
    let offset = row * SLOT_BITS;
    let window = page.get((offset / 8) as usize..).and_then(<[u8]>::first_chunk).copied();
    u64::from_be_bytes(window.unwrap_or_default()) << (offset % 8) >> (64 - SLOT_BITS) != 0
}
