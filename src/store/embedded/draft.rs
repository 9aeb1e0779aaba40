//! What a write will change. Nothing touches the file until all of it is known.

use std::{collections::BTreeMap, ops::Range};

use redb::WriteTransaction;
use serde::Serialize;

use super::{
    fault::{DiskResult, encode},
    journal::{self, Journal, Newest},
    key::Key,
    table_writer,
};

/// A heavier draft would crowd everything else out of the journal.
const MOST_JOURNALLED: u64 = 8 << 20;

/// How a process's writes fall over the users.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Writes {
    /// As a server's do, which therefore go through the journal.
    Scattered,
    /// As a command's do: by id, so that neighbours share a page and need no journal.
    InOrder,
}

#[derive(Default)]
pub struct Draft {
    changes: BTreeMap<Key, Change>,
    cleared: Vec<Range<Key>>,
}

struct Change {
    newest: Newest,
    skips_journal: bool,
}

impl Draft {
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.cleared.is_empty()
    }

    pub fn get(&self, key: &Key) -> Option<&Newest> {
        self.changes.get(key).map(|change| &change.newest)
    }

    pub fn range(&self, range: Range<Key>) -> impl Iterator<Item = (&Key, &Newest)> {
        self.changes.range(range).map(|(key, change)| (key, &change.newest))
    }

    pub fn set(&mut self, key: Key, newest: Newest) {
        self.changes.insert(key, Change { newest, skips_journal: false });
    }

    pub fn put(&mut self, key: Key, value: &impl Serialize) {
        self.set(key, Some(encode(value).into()));
    }

    /// Deletes a key from its table at once, which is cheap if its neighbours go too.
    pub fn delete_in_place(&mut self, key: Key) {
        self.changes.insert(key, Change { newest: None, skips_journal: true });
    }

    /// Deletes what earlier writes put in a range. This write's own reads still find it.
    pub fn clear(&mut self, range: Range<Key>) {
        self.cleared.push(range);
    }

    pub fn store(
        self,
        transaction: &WriteTransaction,
        journal: &Journal,
        writes: Writes,
    ) -> DiskResult<()> {
        let weights = self.changes.iter().map(|(key, change)| journal::weight(key, &change.newest));
        let all_skip = writes == Writes::InOrder || weights.sum::<u64>() > MOST_JOURNALLED;
        let mut journalled = Vec::new();
        let mut direct = Vec::new();
        for (key, change) in &self.changes {
            let list = if all_skip || change.skips_journal { &mut direct } else { &mut journalled };
            list.push((key, &change.newest));
        }

        // What the journal has for these keys would hide what is written behind it.
        let mut outdated = self.cleared.clone();
        outdated.retain(|range| journal.range(range.clone()).next().is_some());
        for &(key, _) in &direct {
            if journal.get(key).is_some() {
                outdated.push(key.clone()..key.clone().next());
            }
        }
        // First, since it moves older values into the tables.
        if !journalled.is_empty() || !outdated.is_empty() {
            journal.append(transaction, &outdated, &journalled)?;
        }
        for range in &self.cleared {
            table_writer::clear(transaction, range)?;
        }
        table_writer::store(transaction, &direct)
    }
}
