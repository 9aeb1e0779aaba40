//! Changes the tables themselves.

use std::ops::Range;

use redb::WriteTransaction;

use super::{fault::DiskResult, journal::Newest, key::Key};

/// The changes must be in the order of their keys.
pub fn store(transaction: &WriteTransaction, changes: &[(&Key, &Newest)]) -> DiskResult<()> {
    for changes in changes.chunk_by(|(one, _), (other, _)| one.space() == other.space()) {
        let mut table = transaction.open_table(changes[0].0.space().table())?;
        for (key, newest) in changes {
            match newest {
                Some(value) => table.insert(key.within_space(), &**value)?,
                None => table.remove(key.within_space())?,
            };
        }
    }
    Ok(())
}

/// The range must start and end in one space.
pub fn clear(transaction: &WriteTransaction, range: &Range<Key>) -> DiskResult<()> {
    let mut table = transaction.open_table(range.start.space().table())?;
    Ok(table.retain_in(range.start.within_space()..range.end.within_space(), |_, _| false)?)
}
