use serde::{Deserialize, Serialize};

use crate::domain::UserId;

/// One of the 64 groups that users fall into. A partition keeps its users' events in order and,
/// on Redis Cluster, all its keys in one slot. Which user falls where is part of the stored format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct Partition(u8);

impl Partition {
    pub const COUNT: usize = 64;
    /// The owner of what the whole store shares.
    pub const FIRST: Self = Self(0);

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::COUNT as u8).map(Self)
    }

    /// Each row of 64 consecutive numbers is dealt one to a partition, so that dense ids pack with
    /// no gaps. The deal starts at a hashed place, so that ids with fixed low bits still spread.
    pub fn of(user: &UserId) -> Self {
        let hash = match user.as_number() {
            Some(number) => number.wrapping_add(first_dealt(number / Self::COUNT as u64)),
            None => crc32fast::hash(user.as_str().as_bytes()).into(),
        };
        Self((hash % Self::COUNT as u64) as u8)
    }

    /// The row that a numbered user is dealt from.
    pub fn row_of(user: &UserId) -> u64 {
        user.as_number().unwrap_or(0) / Self::COUNT as u64
    }

    /// The numbered user that this partition is dealt from a row.
    pub fn user_in_row(self, row: u64) -> UserId {
        let column = u64::from(self.0).wrapping_sub(first_dealt(row)) % Self::COUNT as u64;
        (row * Self::COUNT as u64 + column).into()
    }

    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// Fibonacci hashing, to 6 bits.
fn first_dealt(row: u64) -> u64 {
    row.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 58
}

impl TryFrom<u8> for Partition {
    type Error = &'static str;

    fn try_from(index: u8) -> Result<Self, Self::Error> {
        (usize::from(index) < Self::COUNT).then_some(Self(index)).ok_or("no such partition")
    }
}
