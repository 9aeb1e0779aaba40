//! Where each cell is read from.

use super::{
    fault::{DiskResult, Fault},
    key::{Key, Space},
    log, shelves,
    user_row::{UserRow, row_key},
    view::View,
};
use crate::{
    domain::UserId,
    store::{Cell, Name, Owner, Read, StoreError, Value},
};

pub fn read_all(view: &View, reads: &[Read]) -> DiskResult<Vec<Value>> {
    let mut values = Vec::with_capacity(reads.iter().map(|read| read.cells.len()).sum());
    for Read { owner, cells } in reads {
        let mut read = |row: Option<&[u8]>| {
            let row = UserRow::parse(row)?;
            for cell in cells {
                values.push(value(view, owner, row, cell)?);
            }
            Ok(())
        };
        match owner {
            Owner::User(user) => view.with(&row_key(user), read)?,
            Owner::Partition(_) => read(None)?,
        }
    }
    Ok(values)
}

pub fn value(view: &View, owner: &Owner, row: UserRow<'_>, cell: &Cell) -> DiskResult<Value> {
    Ok(match cell {
        Cell::Account => row.account().map(<[u8]>::to_vec),
        Cell::Month(month) => row.month(*month).map(<[u8]>::to_vec),
        Cell::Standing(programme) => row.standing(*programme)?.map(<[u8]>::to_vec),
        Cell::Record(shelf, name) => view.get(&shelves::key(user(owner)?, *shelf).with(name))?,
        Cell::Shelf(_) => None,
        Cell::LogHead => Some(log::state(view, owner.partition())?.head.to_be_bytes().to_vec()),
        Cell::Shared(name) => view.get(&shared_key(owner, name))?,
    })
}

pub fn shared_key(owner: &Owner, name: &Name) -> Key {
    Space::Shared.key().with_partition(owner.partition()).with(name)
}

/// The owner of something that only a user can have.
pub fn user(owner: &Owner) -> DiskResult<&UserId> {
    match owner {
        Owner::User(user) => Ok(user),
        Owner::Partition(_) => {
            Err(Fault::Refused(StoreError::new("a partition cannot have a user's cell", "")))
        }
    }
}
