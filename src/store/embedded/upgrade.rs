//! From format version 1, which had no journal. The first write to such a file upgrades it, and
//! until then it is read as it is, so that it can be dumped even from a full disk.

use redb::{
    ReadOnlyTable, ReadTransaction, TableDefinition, TableError, TableHandle, WriteTransaction,
};

use super::{
    Bytes, Writes,
    cells::Writer,
    database::DiskResult,
    journal::{JOURNAL, Journal},
    users::USERS,
};

const USERS_OF_VERSION_1: TableDefinition<Bytes, Bytes> = TableDefinition::new("users");
/// Its type fails every call of an earlier daybit that is still running, which would otherwise
/// read and write behind the journal.
const BARRIER: TableDefinition<(), ()> = TableDefinition::new("users");

/// Also creates a new file's tables.
pub fn if_needed(transaction: &WriteTransaction) -> DiskResult<()> {
    if transaction.list_tables()?.any(|table| table.name() == JOURNAL.name()) {
        return Ok(());
    }
    transaction.open_table(USERS_OF_VERSION_1)?;
    transaction.rename_table(USERS_OF_VERSION_1, USERS)?;
    transaction.open_table(BARRIER)?;
    Writer::open(transaction, &Journal::default(), Writes::InOrder).map(drop)
}

pub fn users(transaction: &ReadTransaction) -> DiskResult<ReadOnlyTable<Bytes, Bytes>> {
    match transaction.open_table(USERS) {
        Err(TableError::TableDoesNotExist(_)) => Ok(transaction.open_table(USERS_OF_VERSION_1)?),
        table => Ok(table?),
    }
}

pub fn journal(transaction: &ReadTransaction) -> DiskResult<Option<ReadOnlyTable<u64, Bytes>>> {
    match transaction.open_table(JOURNAL) {
        Err(TableError::TableDoesNotExist(_)) => Ok(None),
        table => Ok(Some(table?)),
    }
}
