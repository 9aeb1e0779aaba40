use serde::{Deserialize, Serialize};

use super::{LedgerEntry, cutoff};
use crate::{
    domain::{Event, Instant, Now, UserId},
    service::{
        Result, Service, Snapshot,
        stored::ledger::{chunk_entries, chunk_name},
    },
    store::{Cell, Owner, Read, Shelf},
};

const USUAL_ENTRIES_PER_CHUNK: usize = 6;
const MOST_CHUNKS_PER_READ: u32 = 256;

/// An entry's place. The tail has the number that it will have as a chunk, so a place never changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub chunk: u32,
    pub index: u32,
}

/// Reads one user's ledger from its newest entry back, a few chunks at a time.
pub struct LedgerReader<'a> {
    /// Of the account whose ledger it reads.
    pub revision: u32,
    service: &'a Service,
    user: UserId,
    points: i32,
    /// The next is last.
    ahead: Vec<(Position, LedgerEntry)>,
    /// The chunks from this one on have been read.
    read_from: u32,
    chunks_per_read: u32,
    /// Only entries before this are given.
    before: Option<Position>,
    cutoff: Instant,
}

impl<'a> LedgerReader<'a> {
    pub async fn open(service: &'a Service, user: &UserId, now: &Now) -> Result<Self> {
        let mut snapshot = [Snapshot::wanting(user.clone(), [])];
        Snapshot::load_all(&mut snapshot, &*service.store, now).await;
        Self::of(service, &snapshot[0], now)
    }

    pub fn of(service: &'a Service, snapshot: &Snapshot, now: &Now) -> Result<Self> {
        let state = snapshot.state()?;
        let (tail, points) = (&state.books.ledger, state.history.profile.points);
        Ok(Self {
            revision: state.books.revision,
            service,
            user: snapshot.user.clone(),
            points,
            ahead: placed(tail.chunks, tail.entries(points)?).collect(),
            read_from: tail.chunks,
            chunks_per_read: 4,
            before: None,
            cutoff: cutoff(&service.record, now),
        })
    }

    /// The place after the newest entry, until reading starts.
    pub fn end(&self) -> Position {
        Position { chunk: self.read_from, index: self.ahead.len() as u32 }
    }

    /// Puts events that are not stored yet in the places that they would get.
    pub fn head_with(&mut self, events: Vec<Event>, at: Instant) {
        for event in events {
            let entry = LedgerEntry { at, event, actor: None, reason: None, points: self.points };
            self.ahead.push((self.end(), entry));
        }
    }

    /// Sizes the first read for about this many entries.
    pub fn expect(&mut self, entries: usize) {
        self.chunks_per_read = (entries / USUAL_ENTRIES_PER_CHUNK + 2) as u32;
    }

    pub fn skip_to(&mut self, before: Position) {
        self.before = Some(before);
        self.read_from = self.read_from.min(before.chunk.saturating_add(1));
    }

    pub async fn next(&mut self) -> Result<Option<(Position, LedgerEntry)>> {
        loop {
            match self.ahead.pop() {
                Some((position, _)) if self.before.is_some_and(|before| position >= before) => {}
                Some((_, entry)) if entry.at < self.cutoff => {}
                Some(next) => return Ok(Some(next)),
                None if self.read_from == 0 => return Ok(None),
                None => self.read_chunks().await?,
            }
        }
    }

    async fn read_chunks(&mut self) -> Result<()> {
        let count = self.chunks_per_read.min(MOST_CHUNKS_PER_READ);
        let numbers = self.read_from.saturating_sub(count)..self.read_from;
        let cells = numbers.clone().map(|number| Cell::Record(Shelf::Ledger, chunk_name(number)));
        let read = Read { owner: Owner::User(self.user.clone()), cells: cells.collect() };
        let mut loaded = self.service.store.read(vec![read]).await?;
        if let Some((_, failure)) = loaded.failures.pop() {
            return Err(failure.into());
        }
        self.read_from = numbers.start;
        self.chunks_per_read = 4 * count;
        for (number, record) in numbers.zip(loaded.values) {
            let entries = record.map_or(Ok(Vec::new()), |record| chunk_entries(&record))?;
            if entries.iter().all(|entry| entry.at < self.cutoff) {
                // It has expired, and so have all before it.
                self.read_from = 0;
            }
            self.ahead.extend(placed(number, entries));
        }
        Ok(())
    }
}

fn placed(chunk: u32, entries: Vec<LedgerEntry>) -> impl Iterator<Item = (Position, LedgerEntry)> {
    (0..).map(move |index| Position { chunk, index }).zip(entries)
}
