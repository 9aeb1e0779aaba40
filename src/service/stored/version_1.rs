//! What format version 1 stored. It is only read: an account is upgraded by its user's next write,
//! and events and receipts are left until they are acknowledged or expire.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{
    StoredAmounts, StoredToday,
    account::{Account, Books},
    event::StoredKind,
    receipt::{self, Receipt},
};
use crate::{
    domain::{
        Day, EventKind, Instant, Marks, Month, MonthBits, Profile, Programme, Pruned, PrunedDays,
        Standing, UserId, Zone,
    },
    service::LoggedEvent,
    store::{NamedRecord, Result},
};

pub const VERSION: u8 = 1;

#[derive(Deserialize)]
struct OldAccount {
    wallet: StoredAmounts,
    open_day: Option<StoredToday>,
    paid_months: Option<(Month, i32)>,
    rare: Option<Rare>,
}

#[derive(Default, Deserialize)]
struct Rare {
    zone: Option<Zone>,
    /// The days made up, and those frozen.
    marks: BTreeMap<Month, (MonthBits, MonthBits)>,
    /// The first month kept, the longest run before it, and the run that reached it.
    pruned: Option<(Month, u32, u32)>,
}

#[derive(Deserialize)]
struct OldReceipt<'a> {
    name: &'a [u8],
    arguments_digest: [u8; 16],
    outcome: &'a [u8],
}

#[derive(Deserialize)]
struct OldEvent {
    id: [u8; 16],
    user: UserId,
    at: Instant,
    #[serde(with = "StoredKind")]
    kind: EventKind,
    date: Option<Day>,
    place: Option<u32>,
    milestone_keys: Vec<String>,
    change: StoredAmounts,
    reason: Option<String>,
    idempotency_key: Option<String>,
}

pub(super) fn account(bytes: &[u8]) -> Result<Account> {
    let old: OldAccount = super::decode(VERSION, bytes)?;
    let StoredAmounts(points, freezes, make_up_cards) = old.wallet;
    let Rare { zone, marks, pruned } = old.rare.unwrap_or_default();
    let open_day = old.open_day.map(Into::into);
    let mut standing = Standing { open_day, freezes: freezes.max(0), ..Standing::default() };
    for (month, (made_up, frozen)) in marks {
        let [made_up, frozen] = [made_up, frozen].map(|days| days & MonthBits::all(month));
        standing.marks.insert(month, Marks { made_up, frozen, ..Marks::default() });
    }
    if let Some((kept_from, longest_run, last_run)) = pruned {
        let signed = PrunedDays { count: 0, longest_run, last_run };
        standing.pruned = Some(Pruned { kept_from, signed, with_revoked: signed });
    }
    let written_months = old.paid_months.map(|(first, further)| (first, first.plus(further)));
    Ok(Account {
        profile: Profile { points, make_up_cards, open_day, zone, ..Profile::default() },
        standing,
        books: Books { written_months, ..Books::default() },
    })
}

/// `bytes` follow the expiry.
pub(super) fn receipt(bytes: &[u8]) -> Result<Receipt<'_>> {
    let OldReceipt { arguments_digest, outcome, .. } = super::decode(VERSION, bytes)?;
    Ok(Receipt { revision: 0, arguments_digest, outcome })
}

/// The name and the bytes of each receipt, which a dump laid end to end.
pub fn split_receipts(mut bytes: &[u8]) -> Result<Vec<NamedRecord>> {
    let mut receipts = Vec::new();
    while !bytes.is_empty() {
        let (_, rest) = receipt::split_expiry(bytes)?;
        let (OldReceipt { name, .. }, rest) = super::decode_first(VERSION, rest)?;
        receipts.push((name.into(), bytes[..bytes.len() - rest.len()].to_vec()));
        bytes = rest;
    }
    Ok(receipts)
}

pub(super) fn event(bytes: &[u8]) -> Result<LoggedEvent> {
    let old: OldEvent = super::decode(VERSION, bytes)?;
    let has_programme = old.kind != EventKind::UserErased;
    Ok(LoggedEvent {
        id: old.id,
        user: old.user,
        at: old.at,
        kind: old.kind,
        programme: has_programme.then(|| Programme::DEFAULT_KEY.into()),
        date: old.date,
        place: old.place,
        rung: None,
        streak_length: None,
        milestone_keys: old.milestone_keys,
        change: old.change.into(),
        reason: old.reason,
        idempotency_key: old.idempotency_key,
    })
}

/// The first month that pruning had left writable, which the catalogue now holds.
pub fn horizon(bytes: &[u8]) -> Result<Month> {
    super::decode(VERSION, bytes)
}
