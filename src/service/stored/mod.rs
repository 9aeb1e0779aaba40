//! The bytes that the service stores, defined apart from the types that the rules use.
//!
//! A value is a version byte and then postcard's encoding of a type here, so the order of its
//! fields and variants is the format: a new variant goes last, and anything else needs a new
//! version. The catalogue is JSON. tests/fixtures has stores that every release must still read.

pub mod account;
pub mod catalogue;
pub mod event;
pub mod held;
pub mod ledger;
pub mod outcome;
pub mod receipt;
pub mod standing;
pub mod version_1;

use serde::{Deserialize, Serialize};

use crate::{
    domain::{Day, Today, WalletChange},
    store::{Result, StoreError},
};

const USUAL_BYTES: usize = 96;

pub fn encode(version: u8, value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(USUAL_BYTES);
    bytes.push(version);
    append(bytes, value)
}

pub fn append(bytes: Vec<u8>, value: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(value, bytes).expect("stored values are plain data")
}

pub fn decode<'a, T: Deserialize<'a>>(version: u8, bytes: &'a [u8]) -> Result<T> {
    match decode_first(version, bytes)? {
        (value, []) => Ok(value),
        _ => Err(damaged::<T>("there are bytes after its end")),
    }
}

/// The value, and the bytes after it.
fn decode_first<'a, T: Deserialize<'a>>(version: u8, bytes: &'a [u8]) -> Result<(T, &'a [u8])> {
    match bytes.split_first() {
        Some((&found, rest)) if found == version => {
            postcard::take_from_bytes(rest).map_err(damaged::<T>)
        }
        _ => Err(damaged::<T>("unknown version")),
    }
}

fn damaged<T>(cause: impl std::fmt::Display) -> StoreError {
    StoreError::damaged(format!("{}: {cause}", std::any::type_name::<T>()))
}

/// Points, freezes and cards.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct StoredAmounts(i32, i32, i32);

impl From<WalletChange> for StoredAmounts {
    fn from(change: WalletChange) -> Self {
        Self(change.points, change.freezes, change.make_up_cards)
    }
}

impl From<StoredAmounts> for WalletChange {
    fn from(StoredAmounts(points, freezes, make_up_cards): StoredAmounts) -> Self {
        Self { points, freezes, make_up_cards }
    }
}

/// A date, and the seconds from its end in UTC to its real end, which take fewer bytes than an instant.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct StoredToday(Day, i64);

fn end_in_utc(date: Day) -> i64 {
    const SECONDS_PER_DAY: i64 = 86_400;
    /// The Unix time at which [`Day::FIRST`] ends in UTC.
    const FIRST_MIDNIGHT: i64 = 1_262_390_400;
    FIRST_MIDNIGHT + i64::from(i32::from(date)) * SECONDS_PER_DAY
}

impl From<Today> for StoredToday {
    fn from(Today { date, ends_at }: Today) -> Self {
        Self(date, ends_at.unix_seconds() - end_in_utc(date))
    }
}

impl From<StoredToday> for Today {
    fn from(StoredToday(date, offset): StoredToday) -> Self {
        Self { date, ends_at: end_in_utc(date).saturating_add(offset).into() }
    }
}
