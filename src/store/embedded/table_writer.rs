//! Changes the tables themselves.

use std::ops::{Bound, Range};

use redb::{ReadableTable, Table, WriteTransaction};

use super::{Bytes, fault::DiskResult, journal::Newest, key::Key};

/// New keys with no stored one between them, as an import's are, go in this many at a time.
const RUN: usize = 256;

/// The changes must be in the order of their keys.
pub fn store(transaction: &WriteTransaction, changes: &[(&Key, &Newest)]) -> DiskResult<()> {
    for changes in changes.chunk_by(|(one, _), (other, _)| one.space() == other.space()) {
        let mut table = transaction.open_table(changes[0].0.space().table())?;
        for run in changes.chunks(RUN) {
            if run.len() == RUN && is_in_one_gap(&table, run)? {
                fill_gap(&mut table, run)?;
                continue;
            }
            for (key, newest) in run {
                match newest {
                    Some(value) => table.insert(key.within_space(), &**value)?,
                    None => table.remove(key.within_space())?,
                };
            }
        }
    }
    Ok(())
}

fn is_in_one_gap(table: &Table<Bytes, Bytes>, run: &[(&Key, &Newest)]) -> DiskResult<bool> {
    let span = run[0].0.within_space()..=run[run.len() - 1].0.within_space();
    Ok(table.range(span)?.next().transpose()?.is_none())
}

fn fill_gap(table: &mut Table<Bytes, Bytes>, run: &[(&Key, &Newest)]) -> DiskResult<()> {
    let mut cursor = table.lower_bound_mut(Bound::Included(run[0].0.within_space()))?;
    for (key, newest) in run {
        if let Some(value) = newest {
            cursor.insert_before(key.within_space(), &**value)?;
        }
    }
    Ok(cursor.close()?)
}

/// The range must start and end in one space.
pub fn clear(transaction: &WriteTransaction, range: &Range<Key>) -> DiskResult<()> {
    let mut table = transaction.open_table(range.start.space().table())?;
    Ok(table.retain_in(range.start.within_space()..range.end.within_space(), |_, _| false)?)
}
