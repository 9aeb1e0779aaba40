//! Reads files of format versions 1 and 2 as they are, so that one can be dumped from a full disk
//! or beside its own release's server. Version 1 had no journal; that of version 2 had only rows.

use std::{
    iter,
    ops::{Bound, Range},
};

use redb::{ReadOnlyTable, ReadTransaction, ReadableTable, TableDefinition, TableError};

use super::{
    Bytes,
    fault::{DiskResult, decode},
    journal::Newest,
    key::{Key, Space},
    tables::Entries,
};

pub const RECORD: TableDefinition<(), Bytes> = TableDefinition::new("record");
pub const USERS_OF_VERSION_1: TableDefinition<Bytes, Bytes> = TableDefinition::new("users");
/// Each entry is a list of ids and rows, where an empty row stands for a deleted one.
pub const JOURNAL: TableDefinition<u64, Bytes> = TableDefinition::new("journal");
/// By partition, as is the next.
pub const HORIZONS: TableDefinition<u8, Bytes> = TableDefinition::new("horizons");
pub const LOGS: TableDefinition<u8, Bytes> = TableDefinition::new("logs");
/// By partition, in the top byte, and position.
pub const EVENTS: TableDefinition<u64, Bytes> = TableDefinition::new("events");
/// By a receipt's expiry and then its key.
pub const EXPIRIES: TableDefinition<Bytes, ()> = TableDefinition::new("receipt_expiries");

pub fn if_present<K: redb::Key, V: redb::Value>(
    transaction: &ReadTransaction,
    table: TableDefinition<K, V>,
) -> DiskResult<Option<ReadOnlyTable<K, V>>> {
    match transaction.open_table(table) {
        Err(TableError::TableDoesNotExist(_)) => Ok(None),
        table => Ok(Some(table?)),
    }
}

/// A space's table, if it had the same keys then.
pub fn table(
    transaction: &ReadTransaction,
    space: Space,
) -> DiskResult<Option<ReadOnlyTable<Bytes, Bytes>>> {
    match if_present(transaction, space.table())? {
        None if space == Space::Users => if_present(transaction, USERS_OF_VERSION_1),
        table => Ok(table),
    }
}

/// A range of any other space, under today's keys.
pub fn converted(
    transaction: &ReadTransaction,
    range: &Range<Key>,
) -> DiskResult<Entries<'static>> {
    let space = range.start.space();
    let entries = match space {
        Space::Logs => by_partition(transaction, LOGS, space, "")?,
        Space::Shared => by_partition(transaction, HORIZONS, space, "horizon")?,
        Space::Events => events(transaction, &range.start)?,
        _ => Box::new(iter::empty()),
    };
    let Range { start, end } = range.clone();
    let entries = entries.skip_while(move |entry| matches!(entry, Ok((key, _)) if *key < start));
    Ok(Box::new(entries.take_while(move |entry| !matches!(entry, Ok((key, _)) if *key >= end))))
}

fn by_partition(
    transaction: &ReadTransaction,
    table: TableDefinition<u8, Bytes>,
    space: Space,
    name: &'static str,
) -> DiskResult<Entries<'static>> {
    let Some(table) = if_present(transaction, table)? else { return Ok(Box::new(iter::empty())) };
    Ok(Box::new(table.range_owned(..)?.map(move |entry| {
        let (partition, value) = entry?;
        Ok((space.key().with([partition.value()]).with(name), value.value().into()))
    })))
}

fn events(transaction: &ReadTransaction, start: &Key) -> DiskResult<Entries<'static>> {
    let Some(table) = if_present(transaction, EVENTS)? else { return Ok(Box::new(iter::empty())) };
    let first = match *start.within_space() {
        [partition, 0, a, b, c, d, e, f, g] => u64::from_be_bytes([partition, a, b, c, d, e, f, g]),
        _ => 0,
    };
    Ok(Box::new(table.range_owned(first..)?.map(|entry| {
        let (key, event) = entry?;
        let [partition, position @ ..] = key.value().to_be_bytes();
        Ok((Space::Events.key().with([partition, 0]).with(position), event.value().into()))
    })))
}

pub fn journal_start(transaction: &ReadTransaction) -> DiskResult<Option<u64>> {
    let Some(entries) = if_present(transaction, JOURNAL)? else { return Ok(None) };
    Ok(entries.first()?.map(|(position, _)| position.value()))
}

/// Gives each row that was journalled after a position, and returns the last position.
pub fn replay(
    transaction: &ReadTransaction,
    mut position: u64,
    mut take: impl FnMut(Key, Newest),
) -> DiskResult<u64> {
    let Some(entries) = if_present(transaction, JOURNAL)? else { return Ok(position) };
    for entry in entries.range((Bound::Excluded(position), Bound::Unbounded))? {
        let (end, bytes) = entry?;
        for (user, row) in decode::<Vec<(&[u8], &[u8])>>(bytes.value())? {
            take(Space::Users.key().with(user), (!row.is_empty()).then(|| row.into()));
        }
        position = end.value();
    }
    Ok(position)
}

pub fn first_expiry(transaction: &ReadTransaction) -> DiskResult<Option<i64>> {
    let Some(expiries) = if_present(transaction, EXPIRIES)? else { return Ok(None) };
    let first = expiries.first()?;
    Ok(first.and_then(|(key, _)| key.value().first_chunk().copied().map(i64::from_be_bytes)))
}
