//! The key that holds the store's record.

use deadpool_redis::redis::cmd;

use super::{
    keys::{RECORD_KEY, slot_of},
    link::{Link, Request},
    script,
};
use crate::store::{Result, StoreError};

impl Link {
    pub async fn record(&self) -> Result<Option<Vec<u8>>> {
        self.ask(Request::new(slot_of(RECORD_KEY), cmd("GET").arg(RECORD_KEY).take())).await
    }

    /// Replaces the record if it is still `old`, and returns the one that stands.
    pub(super) async fn swap_record(&self, old: Option<&[u8]>, new: &[u8]) -> Result<Vec<u8>> {
        let (slot, old) = (slot_of(RECORD_KEY), old.unwrap_or_default());
        let standing = self.swap(slot, RECORD_KEY.as_bytes(), old, new).await?;
        standing.ok_or_else(|| StoreError::emptied("its record is missing"))
    }

    /// Replaces a string if it is still `old` (empty for none), and returns the one that stands.
    pub(super) async fn swap(
        &self,
        slot: u16,
        key: &[u8],
        old: &[u8],
        new: &[u8],
    ) -> Result<Option<Vec<u8>>> {
        let command = script::SWAP.command(1).arg(key).arg(old).arg(new).take();
        self.ask(Request::new(slot, command).running(&script::SWAP).writing()).await
    }
}
