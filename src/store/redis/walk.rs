//! Goes through the users a step at a time, with SCAN, one Redis process after another.
//!
//! A partition is done once one process has held it whole through all of a scan. So after a restart
//! or a failover that process's scan starts again, and a partition that moves is walked later.

use serde::{Deserialize, Serialize};

use super::{
    keys::Found,
    miss::SLOT_MOVING,
    placement::{ALL_PARTITIONS, Partitions, Placement, bit_of, scan_page},
    shard::Shard,
    shards::Shards,
};
use crate::{
    domain::{Month, UserId},
    store::{Partition, Result, Sightings, StoreError},
};

const USERS_PER_STEP: usize = 1_000;
/// Fewer in the packed layout, where the keys that a step finds wait in its checkpoint.
const PACKED_KEYS_PER_STEP: usize = 250;

#[derive(Default, Serialize, Deserialize)]
struct Checkpoint {
    done: Partitions,
    scan: Option<Scan>,
    /// Packed keys that have been found, and whose users are still to be given; the next is last.
    waiting: Vec<Waiting>,
}

#[derive(Serialize, Deserialize)]
struct Scan {
    /// The process, and the partitions that it has held at every step so far.
    placement: Placement,
    cursor: u64,
}

#[derive(Serialize, Deserialize)]
enum Waiting {
    Page { partition: Partition, page: u64, month: Month, first_row: u64 },
    Bucket { partition: Partition, bucket: u64 },
}

impl Shards {
    pub async fn walk(&self, checkpoint: &[u8], since: Month) -> Result<Sightings> {
        // Starting again is always safe.
        let mut checkpoint: Checkpoint = postcard::from_bytes(checkpoint).unwrap_or_default();
        let mut users = Vec::new();
        if checkpoint.waiting.is_empty() {
            for found in self.scan_on(&mut checkpoint).await? {
                match found {
                    Found::Account(user) => users.push(user),
                    Found::Month(user, month) if month >= since => users.push(user),
                    Found::Page(partition, page, month) if month >= since => checkpoint
                        .waiting
                        .push(Waiting::Page { partition, page, month, first_row: 0 }),
                    Found::Bucket(partition, bucket) => {
                        checkpoint.waiting.push(Waiting::Bucket { partition, bucket })
                    }
                    Found::Month(..) | Found::Page(..) | Found::Shelf(_) => {}
                }
            }
        }
        while users.len() < USERS_PER_STEP
            && let Some(waiting) = checkpoint.waiting.pop()
        {
            checkpoint.waiting.extend(self.unpack(waiting, &mut users).await?);
        }
        users.sort_unstable();
        users.dedup();
        let is_over = checkpoint.done == ALL_PARTITIONS && checkpoint.waiting.is_empty();
        if is_over {
            // What was not found may have been lost.
            self.each(Shard::check).await?;
        }
        let encode = || postcard::to_stdvec(&checkpoint).expect("a checkpoint is plain data");
        Ok(Sightings {
            users,
            checkpoint: (!is_over).then(encode),
            progress: checkpoint.progress(),
        })
    }

    async fn scan_on(&self, checkpoint: &mut Checkpoint) -> Result<Vec<Found>> {
        let mut scan = match checkpoint.scan.take() {
            Some(scan) => scan,
            None => self.start_scan(!checkpoint.done).await?,
        };
        let Some(shard) = self.first_among(scan.placement.partitions) else {
            return Ok(Vec::new());
        };
        let count = if shard.keys.is_packed() { PACKED_KEYS_PER_STEP } else { USERS_PER_STEP };
        let (cursor, names) = scan_page(&shard.link, shard.slot(), scan.cursor, count).await?;
        let now = Placement::of(shard, shard.slot()).await?;
        scan.placement.partitions &= now.partitions;
        let Some(shard) = self.first_among(scan.placement.partitions) else {
            return Ok(Vec::new());
        };
        if now.run_id != scan.placement.run_id {
            return Ok(Vec::new());
        }
        shard.check().await?;

        let covered = scan.placement.partitions;
        match cursor {
            0 => checkpoint.done |= covered,
            _ => checkpoint.scan = Some(Scan { cursor, ..scan }),
        }
        let mut read_key = shard.keys.reader();
        let found = names.iter().filter_map(|name| read_key(name));
        Ok(found.filter(|found| covered & bit_of(partition_of(found)) != 0).collect())
    }

    /// On a process that holds some of the partitions that are left.
    async fn start_scan(&self, left: Partitions) -> Result<Scan> {
        for slot in self.first().link.primaries().await? {
            let mut placement = Placement::of(self.first(), slot).await?;
            placement.partitions &= left;
            if placement.partitions != 0 {
                return Ok(Scan { placement, cursor: 0 });
            }
        }
        Err(StoreError::new(SLOT_MOVING, ""))
    }

    fn first_among(&self, partitions: Partitions) -> Option<&Shard> {
        let first = Partition::all().find(|&partition| partitions & bit_of(partition) != 0);
        first.map(|partition| self.of(partition))
    }

    /// Adds a packed key's users, and returns what is left of the key if they do not all fit.
    async fn unpack(&self, waiting: Waiting, users: &mut Vec<UserId>) -> Result<Option<Waiting>> {
        match waiting {
            Waiting::Bucket { partition, bucket } => {
                let rows = self.of(partition).bucket_rows(partition, bucket).await?;
                users.extend(rows.into_iter().map(|row| partition.user_in_row(row)));
                Ok(None)
            }
            Waiting::Page { partition, page, month, first_row } => {
                let rows = self.of(partition).page_rows(partition, page, month).await?;
                let mut rows = rows.into_iter().filter(|&row| row >= first_row);
                let room = USERS_PER_STEP - users.len();
                users.extend(rows.by_ref().take(room).map(|row| partition.user_in_row(row)));
                Ok(rows.next().map(|first_row| Waiting::Page { partition, page, month, first_row }))
            }
        }
    }
}

impl Checkpoint {
    fn progress(&self) -> f64 {
        let mut partitions = f64::from(self.done.count_ones());
        if let Some(Scan { placement, cursor }) = &self.scan {
            // SCAN's cursor counts up from its highest bit.
            let share = cursor.reverse_bits() as f64 / u64::MAX as f64;
            partitions += share * f64::from(placement.partitions.count_ones());
        }
        partitions / Partition::COUNT as f64
    }
}

fn partition_of(found: &Found) -> Partition {
    match found {
        Found::Month(user, _) | Found::Account(user) | Found::Shelf(user) => Partition::of(user),
        Found::Page(partition, ..) | Found::Bucket(partition, _) => *partition,
    }
}
