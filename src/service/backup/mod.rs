//! A store's contents as a dump holds them. Values are as the store keeps them, with no layout, and
//! the order of the fields here is part of the dump's format.

mod held;
mod reading;
mod restoring;

use serde::{Deserialize, Serialize};

pub use self::reading::SavedGroup;
use super::{
    HeldEvent, Result,
    stored::{self, ledger, receipt::Receipt},
};
use crate::{
    domain::{Month, UserId},
    store::Shelf,
};

#[derive(Serialize, Deserialize)]
pub struct SavedUser {
    pub id: UserId,
    pub account: Option<Vec<u8>>,
    /// The default programme's.
    pub months: Vec<(Month, [u8; 4])>,
    pub standings: Vec<(u16, Vec<u8>)>,
}

/// Some of the records on one of a user's shelves.
#[derive(Serialize, Deserialize)]
pub struct SavedRecords {
    pub user: UserId,
    #[serde(with = "SavedShelf")]
    pub shelf: Shelf,
    /// Names and values.
    pub records: Vec<(Box<[u8]>, Vec<u8>)>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Shelf")]
enum SavedShelf {
    Receipts,
    Ledger,
    Held,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SavedCatalogue {
    catalogue: Vec<u8>,
    /// Each programme's past definitions.
    versions: Vec<(u16, Vec<u8>)>,
    /// The counts of pruned months, which no pass could make again: programme and month.
    pruned_counts: Vec<(u16, Month, UsersByDay)>,
    pub ledger_enabled: bool,
    pub ledger_keep_months: u16,
}

impl SavedUser {
    /// In all programmes. A standing that cannot be read has none.
    pub fn month_count(&self) -> u64 {
        let mut count = self.months.len();
        for (_, bytes) in &self.standings {
            if let Ok(track) = stored::standing::decode(Some(bytes)) {
                count += track.months.loaded().iter().filter(|(_, days)| !days.is_empty()).count();
            }
        }
        count as u64
    }

    /// Succeeds if all of it can be read.
    pub fn check(&self) -> Result<()> {
        let account = stored::account::decode(self.account.as_deref())?;
        account.books.ledger.entries(0)?;
        for (_, standing) in &self.standings {
            stored::standing::decode(Some(standing))?;
        }
        Ok(())
    }
}

type UsersByDay = Vec<(u32, i64)>;

impl SavedRecords {
    /// Succeeds if all of them can be read.
    pub fn check(&self) -> Result<()> {
        for (_, record) in &self.records {
            match self.shelf {
                Shelf::Receipts => _ = Receipt::decode(record)?,
                Shelf::Ledger => _ = ledger::chunk_entries(record)?,
                Shelf::Held => _ = HeldEvent::decode(record)?,
            }
        }
        Ok(())
    }
}

impl SavedCatalogue {
    /// Succeeds if all of it can be read.
    pub fn check(&self) -> Result<()> {
        stored::catalogue::decode(&self.catalogue)?;
        for (_, version) in &self.versions {
            stored::catalogue::decode_version(version)?;
        }
        Ok(())
    }
}
