//! The packed layout's pages and buckets. A user's *row* is their number within their partition.

use deadpool_redis::redis::cmd;

use super::{keys::Key, link::Request, shard::Shard};
use crate::{
    domain::Month,
    store::{Partition, Result},
};

pub const SLOT_BITS: u64 = 31;
/// The most that Redis keeps in a small hash by default.
pub const BUCKET_ROWS: u64 = 128;
/// The most whole buckets whose slots fit one 16 KiB allocation.
pub const PAGE_ROWS: u64 = 33 * BUCKET_ROWS;
/// A bit after the slots, in the last byte of that allocation.
pub const PAGE_PADDING_BIT: u64 = 16_377 * 8;

/// What a bucket holds in place of a value that has a key to itself.
pub const MOVED_OUT: &[u8] = b"\xFF";
/// One longer value would make its whole bucket a hash of the large kind.
const SMALL_HASH_VALUE_BYTES: usize = 64;

pub fn fits_bucket(value: &[u8]) -> bool {
    value.len() <= SMALL_HASH_VALUE_BYTES && value != MOVED_OUT
}

/// A month's bitmap as a slot holds it: without the 32nd bit.
pub fn to_slot(bitmap: &[u8]) -> u32 {
    u32::from_be_bytes(std::array::from_fn(|index| bitmap.get(index).copied().unwrap_or(0))) >> 1
}

pub fn from_slot(days: u32) -> Option<Vec<u8>> {
    (days != 0).then(|| (days << 1).to_be_bytes().to_vec())
}

impl Shard {
    /// The rows that have days in a page, in order.
    pub async fn page_rows(
        &self,
        partition: Partition,
        page: u64,
        month: Month,
    ) -> Result<Vec<u64>> {
        let get = cmd("GET").arg(self.keys.name(partition, Key::Page(month, page))).take();
        let slots: Option<Vec<u8>> = self.link.ask(Request::new(self.slot(), get)).await?;
        let slots = slots.unwrap_or_default();
        let used = (0..PAGE_ROWS).filter(|&row| is_slot_used(&slots, row));
        Ok(used.map(|row| page * PAGE_ROWS + row).collect())
    }

    /// The rows that have an account in a bucket.
    pub async fn bucket_rows(&self, partition: Partition, bucket: u64) -> Result<Vec<u64>> {
        let list = cmd("HKEYS").arg(self.keys.name(partition, Key::Accounts(bucket))).take();
        let fields: Vec<u64> = self.link.ask(Request::new(self.slot(), list)).await?;
        Ok(fields.into_iter().map(|field| bucket * BUCKET_ROWS + field).collect())
    }
}

fn is_slot_used(page: &[u8], row: u64) -> bool {
    let offset = row * SLOT_BITS;
    let window = page.get((offset / 8) as usize..).and_then(<[u8]>::first_chunk).copied();
    u64::from_be_bytes(window.unwrap_or_default()) << (offset % 8) >> (64 - SLOT_BITS) != 0
}
