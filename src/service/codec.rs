//! The stored bytes of accounts, receipts, events and the horizon: a version byte, then postcard's
//! encoding of a struct here. The order of its fields, and of those of the domain types in it, is
//! format version 1; tests/fixtures holds stores that every release must still read.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    domain::{Account, Day, Event, Instant, Marks, Month, Pruned, Today, UserId, Wallet, Zone},
    store::{Result, StoreError},
};

const VERSION: u8 = 1;
const SECONDS_PER_DAY: i64 = 86_400;
/// The Unix time at which [`Day::FIRST`] ends in UTC.
const FIRST_MIDNIGHT: i64 = 1_262_390_400;

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(48);
    bytes.push(VERSION);
    postcard::to_extend(value, bytes).expect("stored values are plain data")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    decode_first(bytes).map(|(value, _)| value)
}

fn decode_first<T: DeserializeOwned>(bytes: &[u8]) -> Result<(T, &[u8])> {
    let damaged = |cause: &dyn std::fmt::Display| {
        StoreError::damaged(format!("{}: {cause}", std::any::type_name::<T>()))
    };
    match bytes {
        [VERSION, rest @ ..] => postcard::take_from_bytes(rest).map_err(|error| damaged(&error)),
        _ => Err(damaged(&"unknown version")),
    }
}

/// Small numbers and offsets, since they take fewer bytes and there is one for every user.
#[derive(Serialize, Deserialize)]
struct StoredAccount {
    wallet: Wallet,
    /// With the seconds from its end in UTC to its real end.
    open_day: Option<(Day, i64)>,
    /// The first, and how many follow it.
    paid_months: Option<(Month, i32)>,
    rare: Option<Rare>,
}

/// What most accounts do not have, so that its absence takes one byte.
#[derive(Default, Serialize, Deserialize)]
struct Rare {
    zone: Option<Zone>,
    marks: BTreeMap<Month, Marks>,
    pruned: Option<Pruned>,
}

fn end_in_utc(date: Day) -> i64 {
    FIRST_MIDNIGHT + i64::from(i32::from(date)) * SECONDS_PER_DAY
}

/// Nothing, for an account that is no different from a new user's.
pub fn encode_account(account: &Account) -> Option<Vec<u8>> {
    let Account { wallet, open_day, zone, paid_months, marks, pruned } = account;
    let has_rare = zone.is_some() || !marks.is_empty() || pruned.is_some();
    let stored = || StoredAccount {
        wallet: *wallet,
        open_day: open_day
            .map(|open| (open.date, open.ends_at.unix_seconds() - end_in_utc(open.date))),
        paid_months: paid_months.map(|(first, last)| (first, i32::from(last) - i32::from(first))),
        rare: has_rare.then(|| Rare { zone: zone.clone(), marks: marks.clone(), pruned: *pruned }),
    };
    (*account != Account::default()).then(|| encode(&stored()))
}

pub fn decode_account(bytes: Option<&[u8]>) -> Result<Account> {
    let Some(bytes) = bytes else {
        return Ok(Account::default());
    };
    let StoredAccount { wallet, open_day, paid_months, rare } = decode(bytes)?;
    let Rare { zone, marks, pruned } = rare.unwrap_or_default();
    let today = |(date, offset): (Day, i64)| Today {
        date,
        ends_at: end_in_utc(date).saturating_add(offset).into(),
    };
    let paid_months = paid_months.map(|(first, further)| (first, first.plus(further)));
    Ok(Account { wallet, open_day: open_day.map(today), zone, paid_months, marks, pruned })
}

/// The first result under an idempotency key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Receipt {
    /// The mutation, the kind of token and the key.
    pub name: Box<[u8]>,
    pub arguments_digest: [u8; 16],
    pub outcome: Vec<u8>,
}

impl Receipt {
    /// The expiry comes first, where the store looks for it.
    pub fn encode(&self, expires_at: Instant) -> Vec<u8> {
        [&expires_at.unix_seconds().to_be_bytes()[..], &encode(self)].concat()
    }

    /// The receipts, laid end to end in these bytes, that are still good, each with its expiry.
    pub fn decode_all(mut bytes: &[u8], now: Instant) -> Result<Vec<(Self, Instant)>> {
        let mut receipts = Vec::new();
        while !bytes.is_empty() {
            let (expiry, rest) = bytes
                .split_first_chunk()
                .ok_or_else(|| StoreError::damaged("a receipt is cut short"))?;
            let (receipt, expires_at);
            ((receipt, bytes), expires_at) =
                (decode_first(rest)?, Instant::from(i64::from_be_bytes(*expiry)));
            receipts.extend((expires_at > now).then_some((receipt, expires_at)));
        }
        Ok(receipts)
    }
}

/// An event as the log keeps it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoggedEvent {
    /// Random, so that it survives a move to another store and never repeats.
    pub id: [u8; 16],
    pub user: UserId,
    pub at: Instant,
    pub event: Event,
    pub reason: Option<String>,
    pub idempotency_key: Option<String>,
}
