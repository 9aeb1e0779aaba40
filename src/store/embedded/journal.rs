//! The newest users' rows, in the order in which they were written.
//!
//! A batch of check-ins is for users from all over their table, and would rewrite a page of it for
//! each. So the batch becomes one entry here instead, and its rows reach the table later and in the
//! table's order, many to a page.
//!
//! An entry's key is its *position*: roughly, the bytes journalled up to its end. A *round* is 4 MiB
//! of them. An entry that fills 1% of its round also moves the next 1% of the last round's rows into
//! the table, and the one that completes a round deletes the last round's entries. So nothing runs
//! in the background, and any process can carry on from any other.

use std::ops::Bound;

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use redb::{ReadableTable, Table, TableDefinition};

use super::{Bytes, database::DiskResult, parse_user};
use crate::domain::UserId;

/// Each entry is a list of ids and rows, in postcard's encoding.
pub const JOURNAL: TableDefinition<u64, Bytes> = TableDefinition::new("journal");

/// Every process holds two rounds in memory.
const ROUND: u64 = 4 << 20;
/// What a row takes in memory, beyond its bytes.
const ROW_OVERHEAD: usize = 64;
/// So that the rows of a quiet store, erased ones too, do not stay for long.
const SHORTEST_ENTRY: u64 = ROUND / 2_048;

/// An empty row stands for a deleted one.
pub type Rows = IndexMap<UserId, Box<[u8]>, RandomState>;

/// A process's copy of the journal.
#[derive(Default)]
pub struct Journal {
    position: u64,
    this_round: Rows,
    /// Sorted.
    last_round: Rows,
}

impl Journal {
    pub fn row(&self, user: &UserId) -> Option<&[u8]> {
        self.this_round.get(user).or_else(|| self.last_round.get(user)).map(|row| &**row)
    }

    /// In no order, and some twice.
    pub fn users(&self) -> impl Iterator<Item = &UserId> {
        self.this_round.keys().chain(self.last_round.keys())
    }

    pub fn is_current(&self, entries: &impl ReadableTable<u64, Bytes>) -> DiskResult<bool> {
        Ok(entries.last()?.is_none_or(|(end, _)| end.value() == self.position))
    }

    pub fn catch_up(&mut self, entries: &impl ReadableTable<u64, Bytes>) -> DiskResult<()> {
        // Other processes have gone so far that all of this copy is in the table, or outdated.
        if entries.get(self.position)?.is_none() {
            *self = Self::default();
        }
        for entry in entries.range((Bound::Excluded(self.position), Bound::Unbounded))? {
            let (end, bytes) = entry?;
            let rows: Vec<(&[u8], &[u8])> = postcard::from_bytes(bytes.value())
                .map_err(|error| redb::Error::Corrupted(error.to_string()))?;
            for (user, row) in rows {
                self.this_round.insert(parse_user(user)?, row.into());
            }
            self.position = end.value();
            if self.position.is_multiple_of(ROUND) {
                std::mem::swap(&mut self.this_round, &mut self.last_round);
                self.this_round.clear();
                self.last_round.sort_unstable_keys();
            }
        }
        Ok(())
    }

    /// Adds an entry, and returns the older rows that its transaction must store in their table.
    /// This copy learns of the entry as others do, once it is committed.
    pub fn append(
        &self,
        entries: &mut Table<'_, u64, Bytes>,
        rows: &Rows,
    ) -> DiskResult<impl Iterator<Item = (&UserId, &Box<[u8]>)> + use<'_>> {
        let rows: Vec<_> = rows.iter().map(|(user, row)| (user.as_str(), row)).collect();
        let bytes = postcard::to_stdvec(&rows).expect("rows are plain data");
        let length = SHORTEST_ENTRY.max((bytes.len() + rows.len() * ROW_OVERHEAD) as u64);

        let from = self.position % ROUND;
        let (round_start, to) = (self.position - from, ROUND.min(from + length));
        entries.insert(round_start + to, &bytes[..])?;
        if to == ROUND {
            entries.retain_in(..=round_start, |_, _| false)?;
        }
        let share = |offset: u64| (self.last_round.len() as u64 * offset / ROUND) as usize;
        Ok(self.last_round[share(from)..share(to)].iter())
    }
}
