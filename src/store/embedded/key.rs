//! Everything but the header is a value under a key, whose first byte says which table it is in.

use std::ops::Range;

use redb::TableDefinition;
use smallvec::SmallVec;

use super::{
    Bytes,
    fault::{DiskResult, Fault},
};
use crate::{domain::UserId, store::Partition};

/// One table, with what its keys are made of. The numbers are stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    /// A user's id; see `user_row.rs`.
    Users = 0,
    /// A user's id, a zero byte (which no id has) and a record's name. So are the next two.
    Receipts = 1,
    Ledger = 2,
    Held = 3,
    /// The name of an index or a set of counters; see `names.rs`.
    Names = 4,
    /// That name's number, a `Part` and what is within the part.
    Named = 5,
    /// A partition.
    Logs = 6,
    /// A partition and a position.
    Events = 7,
    /// A partition and a cell's name.
    Shared = 8,
    /// A word, for each thing that the store notes for itself.
    Notes = 9,
}

impl Space {
    pub const ALL: [Self; 10] = [
        Self::Users,
        Self::Receipts,
        Self::Ledger,
        Self::Held,
        Self::Names,
        Self::Named,
        Self::Logs,
        Self::Events,
        Self::Shared,
        Self::Notes,
    ];

    pub fn table(self) -> TableDefinition<'static, Bytes, Bytes> {
        TableDefinition::new(match self {
            Self::Users => "user_rows",
            Self::Receipts => "receipts",
            Self::Ledger => "ledger",
            Self::Held => "held",
            Self::Names => "names",
            Self::Named => "named",
            Self::Logs => "log_states",
            Self::Events => "log_events",
            Self::Shared => "shared",
            Self::Notes => "notes",
        })
    }

    /// The first of its keys.
    pub fn key(self) -> Key {
        Key(SmallVec::from_slice(&[self as u8]))
    }
}

/// Numbers in a key are big-endian, so that keys sort as they do.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(SmallVec<[u8; 24]>);

impl Key {
    pub fn parse(bytes: &[u8]) -> DiskResult<Self> {
        match bytes.first() {
            Some(&space) if usize::from(space) < Space::ALL.len() => {
                Ok(Self(SmallVec::from_slice(bytes)))
            }
            _ => Err(Fault::damaged("a key belongs to no table")),
        }
    }

    pub fn with(mut self, bytes: impl AsRef<[u8]>) -> Self {
        self.0.extend_from_slice(bytes.as_ref());
        self
    }

    pub fn with_user(self, user: &UserId) -> Self {
        self.with(user.as_str())
    }

    pub fn with_partition(self, partition: Partition) -> Self {
        self.with([partition.index() as u8])
    }

    pub fn space(&self) -> Space {
        Space::ALL[usize::from(self.0[0])]
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// What its table has it under.
    pub fn within_space(&self) -> &[u8] {
        &self.0[1..]
    }

    /// The memory that it takes beyond its own size.
    pub fn allocated(&self) -> usize {
        if self.0.spilled() { self.0.capacity() } else { 0 }
    }

    /// The lowest key above this one.
    pub fn next(self) -> Self {
        self.with([0])
    }

    /// The keys that start with this one.
    pub fn and_below(self) -> Range<Self> {
        let mut end = self.clone();
        while end.0.last() == Some(&u8::MAX) {
            end.0.pop();
        }
        *end.0.last_mut().expect("no space has the highest number") += 1;
        self..end
    }

    /// The number in its last `N` bytes.
    pub fn ending<const N: usize>(&self) -> DiskResult<[u8; N]> {
        self.0.last_chunk().copied().ok_or_else(|| Fault::damaged("a key is cut short"))
    }
}

pub fn parse_user(bytes: &[u8]) -> DiskResult<UserId> {
    let user = str::from_utf8(bytes).ok().and_then(|text| text.parse().ok());
    user.ok_or_else(|| Fault::damaged("a key is not a user id"))
}
