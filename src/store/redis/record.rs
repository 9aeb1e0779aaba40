//! The key that holds the store's record.

use deadpool_redis::redis::cmd;

use super::{
    keys::{RECORD_KEY, slot_of},
    link::{Link, Request},
    script,
};
use crate::store::Result;

impl Link {
    pub async fn record(&self) -> Result<Option<Vec<u8>>> {
        self.ask(Request::new(slot_of(RECORD_KEY), cmd("GET").arg(RECORD_KEY).take())).await
    }

    /// Replaces the record if it is still `old`, and returns the one that stands.
    pub async fn swap_record(&self, old: Option<&[u8]>, new: &[u8]) -> Result<Vec<u8>> {
        let command =
            script::SWAP.command(1).arg(RECORD_KEY).arg(old.unwrap_or_default()).arg(new).take();
        self.ask(Request::new(slot_of(RECORD_KEY), command).running(&script::SWAP)).await
    }
}
