//! What this process expects of the shards' headers, and what it last found in them. A header reads
//! `format 3, store 1234, catalogue 7.`

use std::sync::{
    OnceLock,
    atomic::{AtomicBool, AtomicU64, Ordering},
};

use crate::store::{Partition, Result, StoreError};

#[derive(Default)]
struct LastFound {
    exists: AtomicBool,
    catalogue_version: AtomicU64,
}

pub struct Headers {
    /// All but the version. It is unset while the store has no headers yet, and can only be read.
    start: OnceLock<String>,
    /// By a shard's first partition.
    last_found: [LastFound; Partition::COUNT],
    highest_version: AtomicU64,
    has_logged_loss: AtomicBool,
}

impl Default for Headers {
    fn default() -> Self {
        Self {
            start: OnceLock::new(),
            last_found: std::array::from_fn(|_| LastFound::default()),
            highest_version: 0.into(),
            has_logged_loss: false.into(),
        }
    }
}

impl Headers {
    /// From now on, every call fails unless it finds a header of this store.
    pub fn require(&self, store_id: u32) {
        self.start.get_or_init(|| format!("format 3, store {store_id}, catalogue "));
    }

    pub fn are_required(&self) -> bool {
        self.start.get().is_some()
    }

    /// How a header must start.
    pub fn start(&self) -> &str {
        self.start.get().map_or("", String::as_str)
    }

    pub fn with_version(&self, catalogue_version: u64) -> String {
        format!("{}{catalogue_version}.", self.start())
    }

    pub fn accepts(&self, header: Option<&[u8]>) -> bool {
        header.unwrap_or_default().starts_with(self.start().as_bytes())
    }

    /// Takes note of what a call has found in a shard, and returns its catalogue version.
    pub fn check(&self, shard: Partition, header: Option<&[u8]>) -> Result<u64> {
        if !self.accepts(header) {
            return Err(self.loss(header));
        }
        let Some(header) = header else { return Ok(0) };
        let version = version_in(header).ok_or_else(|| StoreError::damaged("a header"))?;
        self.highest_version.fetch_max(version, Ordering::SeqCst);
        let last_found = &self.last_found[shard.index()];
        last_found.exists.store(true, Ordering::Relaxed);
        last_found.catalogue_version.store(version, Ordering::Relaxed);
        Ok(version)
    }

    /// Whether the shard was still as format 1 left it, or unused, when it was last read.
    pub fn is_yet_to_be_set_up(&self, shard: Partition) -> bool {
        !self.are_required() && !self.last_found[shard.index()].exists.load(Ordering::Relaxed)
    }

    pub fn last_version(&self, shard: Partition) -> u64 {
        self.last_found[shard.index()].catalogue_version.load(Ordering::Relaxed)
    }

    pub fn highest_version(&self) -> u64 {
        self.highest_version.load(Ordering::SeqCst)
    }

    /// Says that every header is in place, so that a later loss is logged again.
    pub fn note_all_found(&self) {
        self.has_logged_loss.store(false, Ordering::Relaxed);
    }

    fn loss(&self, header: Option<&[u8]>) -> StoreError {
        if !self.has_logged_loss.swap(true, Ordering::Relaxed) {
            tracing::error!(
                "Redis has been emptied or replaced, in whole or in part, and daybit will not answer from what is left; restore a dump or accept the loss, then restart daybit"
            );
        }
        StoreError::emptied(match header {
            Some(_) => "its header is another store's",
            None => "its header is missing",
        })
    }
}

fn version_in(header: &[u8]) -> Option<u64> {
    str::from_utf8(header).ok()?.strip_suffix('.')?.rsplit_once(' ')?.1.parse().ok()
}
