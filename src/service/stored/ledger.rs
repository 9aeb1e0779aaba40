//! A user's ledger. Its newest entries, the *tail*, ride in the account, which a write stores anyway.
//! Once there are enough of them they become the next numbered *chunk*, a record that never changes.
//!
//! Both are a row of items. An entry says only what differs from the one before it, so a plain
//! check-in takes six bytes.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{
    StoredAmounts, damaged,
    event::StoredKind,
    receipt::{split_expiry, with_expiry},
};
use crate::{
    domain::{Day, Event, EventKind, Instant, ProgrammeId, Setting, WalletChange},
    service::LedgerEntry,
    store::Result,
};

const VERSION: u8 = 1;
/// With one more check-in, a chunk still fits the 64 bytes of a value in a small Redis hash.
const FULL_BYTES: usize = 45;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tail {
    /// How many chunks came before it, and so the number that it will have.
    pub chunks: u32,
    pub bytes: SmallVec<[u8; 48]>,
}

#[derive(Serialize, Deserialize)]
enum Item<'a> {
    /// Of the entries that follow. At the start it is the default one.
    Programme(Option<u16>),
    /// Of the entries that follow. At the start there is none.
    Actor(Option<&'a str>),
    /// One that pays only points. `days` are from the date of its instant in UTC.
    CheckIn { seconds: i64, days: i32, points: i32 },
    Other {
        seconds: i64,
        #[serde(with = "StoredKind")]
        kind: EventKind,
        date: Option<Day>,
        change: StoredAmounts,
        reward: StoredAmounts,
        milestone_keys: Vec<&'a str>,
        setting: Option<(&'a str, Option<&'a str>)>,
        reason: Option<&'a str>,
    },
}

/// What the items so far have said.
struct Reader<'a> {
    rest: &'a [u8],
    at: i64,
    programme: Option<u16>,
    actor: Option<&'a str>,
    /// The bytes that actors' names took, which do not count towards a full chunk.
    actor_bytes: usize,
}

impl<'a> Reader<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        let programme = Some(ProgrammeId::DEFAULT.0);
        Self { rest: bytes, at: 0, programme, actor: None, actor_bytes: 0 }
    }

    fn next_item(&mut self) -> Result<Option<Item<'a>>> {
        if self.rest.is_empty() {
            return Ok(None);
        }
        let (item, rest) = postcard::take_from_bytes(self.rest).map_err(damaged::<Tail>)?;
        self.rest = rest;
        match item {
            Item::Programme(programme) => self.programme = programme,
            Item::Actor(actor) => {
                self.actor = actor;
                self.actor_bytes += actor.map_or(0, str::len);
            }
            Item::CheckIn { seconds, .. } | Item::Other { seconds, .. } => {
                self.at = self.at.saturating_add(seconds);
            }
        }
        Ok(Some(item))
    }
}

impl Tail {
    /// Tells whether the tail is now full.
    pub fn push(
        &mut self,
        event: &Event,
        at: Instant,
        actor: Option<&str>,
        reason: Option<&str>,
    ) -> Result<bool> {
        let mut last = Reader::new(&self.bytes);
        while last.next_item()?.is_some() {}
        let programme = event.programme.map(|id| id.0);
        let mut items = SmallVec::<[Item<'_>; 1]>::new();
        let mut actor_bytes = last.actor_bytes;
        if programme != last.programme {
            items.push(Item::Programme(programme));
        }
        if actor != last.actor {
            items.push(Item::Actor(actor));
            actor_bytes += actor.map_or(0, str::len);
        }
        items.push(entry_item(event, at, at.unix_seconds().saturating_sub(last.at), reason));
        for item in &items {
            let bytes = std::mem::take(&mut self.bytes);
            self.bytes = postcard::to_extend(item, bytes).expect("an entry is plain data");
        }
        Ok(self.bytes.len() - actor_bytes > FULL_BYTES)
    }

    /// Empties the tail into the next chunk, and returns that chunk's number and bytes. `points`
    /// are the wallet's after its last entry.
    pub fn spill(&mut self, points: i32, expires_at: Instant) -> (u32, Vec<u8>) {
        let mut chunk = super::encode(VERSION, &points);
        chunk.extend_from_slice(&std::mem::take(&mut self.bytes));
        self.chunks += 1;
        (self.chunks - 1, with_expiry(expires_at.unix_seconds(), &chunk))
    }

    /// Oldest first. `points` are the wallet's now.
    pub fn entries(&self, points: i32) -> Result<Vec<LedgerEntry>> {
        entries(&self.bytes, points)
    }
}

/// A chunk's record is named by its number.
pub fn chunk_name(number: u32) -> Box<[u8]> {
    itoa::Buffer::new().format(number).as_bytes().into()
}

pub fn chunk_number(name: &[u8]) -> Option<u32> {
    str::from_utf8(name).ok()?.parse().ok()
}

/// Oldest first.
pub fn chunk_entries(record: &[u8]) -> Result<Vec<LedgerEntry>> {
    let (points, bytes) = super::decode_first(VERSION, split_expiry(record)?.1)?;
    entries(bytes, points)
}

fn entry_item<'a>(
    event: &'a Event,
    at: Instant,
    seconds: i64,
    reason: Option<&'a str>,
) -> Item<'a> {
    let points = event.change.points;
    if let (EventKind::CheckedIn, Some(date), None) = (event.kind, event.date, reason)
        && event.milestone_keys.is_empty()
        && event.change == WalletChange::points(points)
    {
        return Item::CheckIn { seconds, days: date.days_since(at.date_in_utc()), points };
    }
    Item::Other {
        seconds,
        kind: event.kind,
        date: event.date,
        change: event.change.into(),
        reward: event.reward.into(),
        milestone_keys: event.milestone_keys.iter().map(String::as_str).collect(),
        setting: event.setting.as_ref().map(|set| (set.name.as_str(), set.value.as_deref())),
        reason,
    }
}

fn entries(bytes: &[u8], mut points: i32) -> Result<Vec<LedgerEntry>> {
    let (mut reader, mut entries) = (Reader::new(bytes), Vec::new());
    while let Some(item) = reader.next_item()? {
        let (at, programme) = (Instant::from(reader.at), reader.programme.map(ProgrammeId));
        let (event, reason) = match item {
            Item::Programme(_) | Item::Actor(_) => continue,
            Item::CheckIn { days, points, .. } => {
                let (date, reward) = (at.date_in_utc().plus(days), WalletChange::points(points));
                (
                    Event { date, reward, ..Event::new(EventKind::CheckedIn, programme, reward) },
                    None,
                )
            }
            Item::Other { kind, date, change, reward, milestone_keys, setting, reason, .. } => {
                let event = Event {
                    date,
                    reward: reward.into(),
                    milestone_keys: milestone_keys.into_iter().map(str::to_owned).collect(),
                    setting: setting.map(|(name, value)| Setting {
                        name: name.to_owned(),
                        value: value.map(str::to_owned),
                    }),
                    ..Event::new(kind, programme, change.into())
                };
                (event, reason.map(str::to_owned))
            }
        };
        let actor = reader.actor.map(CompactString::new);
        entries.push(LedgerEntry { at, event, actor, reason, points: 0 });
    }
    for entry in entries.iter_mut().rev() {
        entry.points = points;
        points = points.saturating_sub(entry.event.change.points);
    }
    Ok(entries)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_week_of_check_ins_fits_a_small_hash_and_reads_back() {
        let (mut tail, mut events) = (Tail::default(), Vec::new());
        let mut at: Instant = "2026-06-01T08:00:00Z".parse().unwrap();
        loop {
            at = at.plus(Duration::from_hours(25));
            let reward = WalletChange::points(30);
            let check_in = Event::new(EventKind::CheckedIn, Some(ProgrammeId::DEFAULT), reward);
            events.push(Event { date: Some(at.date_in_utc()), reward, ..check_in });
            if tail.push(events.last().unwrap(), at, None, None).unwrap() {
                break;
            }
        }
        let (number, chunk) = tail.spill(100_000, at);
        assert!(number == 0 && events.len() >= 7 && chunk.len() <= 64, "{} bytes", chunk.len());
        let entries = chunk_entries(&chunk).unwrap();
        assert_eq!(entries.iter().map(|entry| entry.event.clone()).collect::<Vec<_>>(), events);
        assert_eq!((entries.last().unwrap().at, entries[events.len() - 2].points), (at, 99_970));
    }
}
