//! What every transaction reads first. It never goes through the journal.

use redb::{ReadTransaction, ReadableTable, TableDefinition, WriteTransaction};
use serde::{Deserialize, Serialize};

use super::{
    Bytes, earlier,
    fault::{DiskResult, Fault, decode, encode},
};
use crate::store::StoreError;

const HEADER: TableDefinition<(), Bytes> = TableDefinition::new("header");
/// The store's record, which `store/record.rs` defines.
pub const RECORD: TableDefinition<(), Bytes> = TableDefinition::new("store_record");

const FORMAT: u32 = 3;

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    /// First, so that a later format stops this release's servers by raising it.
    format: u32,
    /// Random.
    pub id: u64,
    pub catalogue_version: u64,
}

impl Header {
    pub fn new() -> Self {
        Self { format: FORMAT, id: rand::random(), catalogue_version: 0 }
    }

    /// Nothing, in a file of an earlier format.
    pub fn read(transaction: &ReadTransaction) -> DiskResult<Option<Self>> {
        let Some(table) = earlier::if_present(transaction, HEADER)? else { return Ok(None) };
        let bytes = table.get(())?.ok_or_else(|| Fault::damaged("the header is missing"))?;
        let format: u32 = decode(bytes.value())?;
        if format != FORMAT {
            return Err(Fault::Refused(StoreError::new(
                "the store has a newer format",
                format!(
                    "it has version {format}, and this daybit reads up to {FORMAT}; use a newer daybit"
                ),
            )));
        }
        decode(bytes.value()).map(Some)
    }

    pub fn write(&self, transaction: &WriteTransaction) -> DiskResult<()> {
        transaction.open_table(HEADER)?.insert((), &encode(self)[..])?;
        Ok(())
    }
}
