//! Where in Redis each cell is kept.

use super::{
    call::KeyNumber,
    commands::{Commands, Place},
    keys::{Key, Keys},
    packed::{BUCKET_ROWS, PAGE_ROWS, SLOT_BITS},
};
use crate::store::{Cell, Owner, Partition, Result, StoreError};

/// What part of its key a cell is.
#[derive(Clone, Copy)]
pub enum Home<'a> {
    String,
    /// A string that other programs share, so that it may have a TTL or another type.
    Month,
    /// 31 bits of a page.
    Slot {
        offset: u64,
    },
    /// A field of a bucket, or else, if it is too long for that, the string `own_key`.
    Field {
        field: u64,
        own_key: Key<'a>,
    },
    Record {
        name: &'a [u8],
    },
    Shelf,
    LogHead,
}

impl<'a> Home<'a> {
    pub fn of(keys: &Keys, owner: &'a Owner, cell: &'a Cell) -> Result<(Key<'a>, Self)> {
        let user = || match owner {
            Owner::User(user) => Ok(user),
            Owner::Partition(_) => {
                Err(StoreError::new("a partition has no such cell", format!("{cell:?}")))
            }
        };
        let row = || user().map(Partition::row_of);
        let in_bucket = |own_key| Ok(Self::Field { field: row()? % BUCKET_ROWS, own_key });
        Ok(match *cell {
            Cell::Month(month) if keys.is_packed() => {
                let offset = row()? % PAGE_ROWS * SLOT_BITS;
                (Key::Page(month, row()? / PAGE_ROWS), Self::Slot { offset })
            }
            Cell::Account if keys.is_packed() => {
                (Key::Accounts(row()? / BUCKET_ROWS), in_bucket(Key::Account(user()?))?)
            }
            Cell::Standing(programme) if keys.is_packed() => {
                let bucket = Key::Standings(programme, row()? / BUCKET_ROWS);
                (bucket, in_bucket(Key::Standing(programme, user()?))?)
            }
            Cell::Month(month) => (Key::Month(user()?, month), Self::Month),
            Cell::Account => (Key::Account(user()?), Self::String),
            Cell::Standing(programme) => (Key::Standing(programme, user()?), Self::String),
            Cell::Record(shelf, ref name) => (Key::Shelf(shelf, user()?), Self::Record { name }),
            Cell::Shelf(shelf) => (Key::Shelf(shelf, user()?), Self::Shelf),
            Cell::LogHead => (Key::Events, Self::LogHead),
            Cell::Shared(ref name) => (Key::Shared(name), Self::String),
        })
    }

    /// Adds the reading of the cell to some commands. A shelf and the log's head are not one value.
    pub fn look_up(self, commands: &mut Commands, key: KeyNumber) -> Option<Place> {
        match self {
            Self::String | Self::Month => Some(commands.join_key("MGET", key).0),
            Self::Slot { offset } => {
                let (place, words) = commands.join("BITFIELD_RO", key);
                words.text("GET").text("u31").digits(offset);
                Some(place)
            }
            Self::Field { field, .. } => {
                let (place, words) = commands.join("HMGET", key);
                words.digits(field);
                Some(place)
            }
            Self::Record { name } => {
                let (place, words) = commands.join("HMGET", key);
                words.text(name);
                Some(place)
            }
            Self::Shelf | Self::LogHead => None,
        }
    }
}
