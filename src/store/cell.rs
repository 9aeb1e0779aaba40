//! The units that a store reads and writes.

use compact_str::CompactString;
use smallvec::SmallVec;

use super::{Partition, StoreError};
use crate::domain::{Month, UserId};

/// Names a shared cell, a set of counters or an index. It is ASCII, and never a user's text.
pub type Name = CompactString;

pub type Value = Option<Vec<u8>>;

/// Whose cells a read or a commit is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    User(UserId),
    Partition(Partition),
}

impl Owner {
    pub fn partition(&self) -> Partition {
        match self {
            Self::User(user) => Partition::of(user),
            Self::Partition(partition) => *partition,
        }
    }
}

/// One value. `Shared` is a partition's, and the others are a user's.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cell {
    Account,
    /// A bitmap of the default programme, which other programs may share.
    Month(Month),
    /// All of a user in the programme with this number. Whoever has one also has an account.
    Standing(u16),
    /// Its value starts with the instant after which the store may drop it, as 8 big-endian bytes
    /// of Unix seconds; [`KEPT_FOR_EVER`] is never.
    Record(Shelf, Box<[u8]>),
    /// Every record on a shelf. It can only be deleted.
    Shelf(Shelf),
    /// The position of the partition's latest event, as 8 big-endian bytes. It can only be read.
    LogHead,
    Shared(Name),
}

pub const KEPT_FOR_EVER: i64 = i64::MAX;

/// A user's records of one kind, of which there may be any number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Shelf {
    /// The results under idempotency keys.
    Receipts,
    Ledger,
    /// Events that wait for a webhook's next try.
    Held,
}

#[derive(Clone, Debug)]
pub struct Read {
    pub owner: Owner,
    pub cells: SmallVec<[Cell; 3]>,
}

/// The answer to some reads.
#[derive(Default)]
pub struct Loaded {
    /// One for every cell, in order. Those of a partition that failed mean nothing.
    pub values: Vec<Value>,
    /// The partitions that did not answer, while others did.
    pub failures: Vec<(Partition, StoreError)>,
}

/// Where to carry on listing a shelf.
#[derive(Clone, Debug)]
pub struct ShelfPlace {
    pub user: UserId,
    pub shelf: Shelf,
    /// Empty at the start. Only the store knows what it means.
    pub cursor: Vec<u8>,
}

pub type NamedRecord = (Box<[u8]>, Vec<u8>);

/// A few hundred of a shelf's records at most. A record may come again on a later page.
pub struct ShelfPage {
    pub records: Vec<NamedRecord>,
    pub next: Option<ShelfPlace>,
}
