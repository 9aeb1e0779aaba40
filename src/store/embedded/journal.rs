//! The newest changes, in the order in which they were made.
//!
//! A batch of check-ins changes keys from all over the tables, and would rewrite a page for each.
//! So the batch becomes one entry here, and every process keeps the entries' changes in memory,
//! sorted. A *hand* goes round the keys as a clock's does: each entry moves it on a little, and
//! stores the changes that it passes in their tables, many to a page. An entry is deleted once the
//! hand has gone a whole lap since. Nothing runs in the background, and any process can carry on
//! from any other.

use std::{
    collections::BTreeMap,
    ops::{Bound, Range},
};

use redb::{ReadTransaction, ReadableTable, TableDefinition, WriteTransaction};
use serde::{Deserialize, Serialize};
use serde_bytes::Bytes as Slice;

use super::{
    Bytes, earlier,
    fault::{DiskResult, decode, encode},
    key::{Key, Space},
    table_writer,
};

/// By *position*: the weight of all that has been journalled, up to the entry's end.
pub const JOURNAL: TableDefinition<u64, Bytes> = TableDefinition::new("changes");

/// The weight that is journalled during a lap. Half as much is in memory at a time. Neither this
/// nor the next is part of the format.
const LAP: u64 = 40 << 20;
/// The hand waits for this much, so as not to rewrite a page for one or two changes.
const STEP: u64 = 32 << 10;

/// A key's value, or nothing if it has been deleted.
pub type Newest = Option<Box<[u8]>>;

/// Roughly, the bytes that a change takes in memory.
pub fn weight(key: &Key, newest: &Newest) -> u64 {
    (80 + key.allocated() + newest.as_ref().map_or(0, |value| value.len())) as u64
}

#[derive(Serialize, Deserialize)]
struct Entry<'a> {
    hand: Hand,
    /// The starts and ends of ranges in which the tables are now newer than earlier entries.
    #[serde(borrow)]
    outdated: Vec<(&'a Slice, &'a Slice)>,
    #[serde(borrow)]
    changes: Vec<(&'a Slice, Option<&'a Slice>)>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Hand {
    lap: u64,
    /// The first key that it has not passed; empty at the start of a lap.
    key: Vec<u8>,
    /// The position at which the lap began.
    lap_start: u64,
}

/// A process's copy of the changes that have yet to reach their tables.
#[derive(Default)]
pub struct Journal {
    position: u64,
    hand: Hand,
    changes: BTreeMap<Key, Newest>,
    weight: u64,
    /// In a file of version 2, the position of the first entry.
    earlier_start: Option<u64>,
}

impl Journal {
    pub fn get(&self, key: &Key) -> Option<&Newest> {
        self.changes.get(key)
    }

    pub fn range(&self, range: Range<Key>) -> impl Iterator<Item = (&Key, &Newest)> {
        self.changes.range(range)
    }

    pub fn len(&self) -> usize {
        self.changes.len()
    }

    pub fn position(&self) -> u64 {
        self.position
    }

    /// The position of the file's last entry, unless this copy has not been following its journal.
    pub fn end(&self, transaction: &ReadTransaction) -> DiskResult<Option<u64>> {
        if self.earlier_start.is_some() {
            return Ok(None);
        }
        Ok(Some(transaction.open_table(JOURNAL)?.last()?.map_or(0, |(end, _)| end.value())))
    }

    pub fn catch_up(&mut self, transaction: &ReadTransaction) -> DiskResult<()> {
        let entries = transaction.open_table(JOURNAL)?;
        // Other processes have gone so far that all of this copy is in the tables, or outdated.
        if self.earlier_start.is_some() || entries.get(self.position)?.is_none() {
            *self = Self::default();
        }
        for entry in entries.range((Bound::Excluded(self.position), Bound::Unbounded))? {
            let (end, bytes) = entry?;
            let Entry { hand, outdated, changes } = decode(bytes.value())?;
            if hand.lap > self.hand.lap {
                self.forget((Bound::Included(self.hand.start()?), Bound::Unbounded));
            } else {
                self.forget((Bound::Included(self.hand.start()?), Bound::Excluded(hand.start()?)));
            }
            for (start, end) in outdated {
                let (start, end) = (Key::parse(start)?, Key::parse(end)?);
                self.forget((Bound::Included(start), Bound::Excluded(end)));
            }
            for (key, value) in changes {
                self.remember(Key::parse(key)?, value.map(|value| value[..].into()));
            }
            self.hand = hand;
            self.position = end.value();
        }
        Ok(())
    }

    /// Follows the journal of version 2, whose server may still be writing to it.
    pub fn catch_up_with_earlier(&mut self, transaction: &ReadTransaction) -> DiskResult<()> {
        let start = earlier::journal_start(transaction)?;
        if start != self.earlier_start {
            *self = Self { earlier_start: start, ..Self::default() };
        }
        let after = self.position;
        self.position = earlier::replay(transaction, after, |key, row| self.remember(key, row))?;
        Ok(())
    }

    /// Adds an entry and moves the hand. This copy learns of it as others do, once it is committed.
    pub fn append(
        &self,
        transaction: &WriteTransaction,
        outdated: &[Range<Key>],
        changes: &[(&Key, &Newest)],
    ) -> DiskResult<()> {
        let changed: u64 = changes.iter().map(|(key, newest)| weight(key, newest)).sum();
        let ranges: u64 = outdated.iter().map(|range| weight(&range.start, &None)).sum();
        let end = self.position + changed + ranges;
        let steps = end / STEP - self.position / STEP;

        let mut entries = transaction.open_table(JOURNAL)?;
        let mut hand = self.hand.clone();
        if steps > 0 {
            hand = self.move_hand(transaction, steps * STEP, end)?;
        }
        let mut entry = Entry { hand, outdated: Vec::new(), changes: Vec::new() };
        for Range { start, end } in outdated {
            entry.outdated.push((Slice::new(start.bytes()), Slice::new(end.bytes())));
        }
        for (key, newest) in changes {
            entry.changes.push((Slice::new(key.bytes()), newest.as_deref().map(Slice::new)));
        }
        entries.insert(end, &encode(&entry)[..])?;
        while steps > 0 && is_lapped(entries.first()?, &entry.hand)? {
            entries.pop_first()?;
        }
        Ok(())
    }

    /// Stores the changes that the hand passes while this much is journalled.
    fn move_hand(&self, transaction: &WriteTransaction, added: u64, end: u64) -> DiskResult<Hand> {
        let mut due = self.weight * added / (LAP / 2);
        // Rising ids keep arriving just ahead of the hand, which must outrun them to end its lap.
        if end - self.hand.lap_start > LAP {
            due = due.max(2 * added);
        }
        let mut ahead = self.changes.range(self.hand.start()?..).peekable();
        let mut passed = Vec::new();
        while due > 0
            && let Some((key, newest)) = ahead.next()
        {
            due = due.saturating_sub(weight(key, newest));
            passed.push((key, newest));
        }
        table_writer::store(transaction, &passed)?;
        Ok(match ahead.peek() {
            Some((key, _)) => Hand { key: key.bytes().to_vec(), ..self.hand.clone() },
            None => Hand { lap: self.hand.lap + 1, key: Vec::new(), lap_start: end },
        })
    }

    fn remember(&mut self, key: Key, newest: Newest) {
        let empty = weight(&key, &None);
        let length = |newest: &Newest| newest.as_ref().map_or(0, |value| value.len() as u64);
        self.weight += length(&newest);
        match self.changes.insert(key, newest) {
            Some(replaced) => self.weight -= length(&replaced),
            None => self.weight += empty,
        }
    }

    fn forget(&mut self, range: (Bound<Key>, Bound<Key>)) {
        for (key, newest) in self.changes.extract_if(range, |_, _| true) {
            self.weight -= weight(&key, &newest);
        }
    }
}

impl Hand {
    fn start(&self) -> DiskResult<Key> {
        if self.key.is_empty() { Ok(Space::Users.key()) } else { Key::parse(&self.key) }
    }
}

type Stored<'a> = (redb::AccessGuard<'a, u64>, redb::AccessGuard<'a, Bytes>);

/// Whether the hand has passed every key since this entry was made.
fn is_lapped(entry: Option<Stored<'_>>, now: &Hand) -> DiskResult<bool> {
    let Some((_, bytes)) = entry else { return Ok(false) };
    // An entry starts with its hand.
    let then: Hand = decode(bytes.value())?;
    Ok((then.lap + 1, &then.key) <= (now.lap, &now.key))
}
