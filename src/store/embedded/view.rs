//! The store at one moment: the tables, the journal over them, and a write's own draft on top.

use std::{cmp::Ordering, iter, ops::Range};

use serde::de::DeserializeOwned;

use super::{
    draft::Draft,
    fault::{DiskResult, decode},
    header::Header,
    journal::{Journal, Newest},
    key::{Key, Space},
    tables::Tables,
};

pub struct View<'t> {
    pub header: Header,
    pub draft: Draft,
    tables: Tables<'t>,
    journal: &'t Journal,
}

impl<'t> View<'t> {
    pub fn new(header: Header, tables: Tables<'t>, journal: &'t Journal) -> Self {
        Self { header, draft: Draft::default(), tables, journal }
    }

    pub fn with<T>(
        &self,
        key: &Key,
        work: impl FnOnce(Option<&[u8]>) -> DiskResult<T>,
    ) -> DiskResult<T> {
        match self.draft.get(key).or_else(|| self.journal.get(key)) {
            Some(newest) => work(newest.as_deref()),
            None => self.tables.with(key, work),
        }
    }

    pub fn get(&self, key: &Key) -> DiskResult<Option<Vec<u8>>> {
        self.with(key, |value| Ok(value.map(<[u8]>::to_vec)))
    }

    pub fn decoded<T: DeserializeOwned>(&self, key: &Key) -> DiskResult<Option<T>> {
        self.with(key, |value| value.map(decode).transpose())
    }

    /// The keys of a range within one space, in order, with their values.
    pub fn range(
        &self,
        range: Range<Key>,
    ) -> DiskResult<impl Iterator<Item = DiskResult<(Key, Box<[u8]>)>>> {
        Ok(self.range_with_deleted(range)?.filter_map(|entry| match entry {
            Ok((key, newest)) => Some(Ok((key, newest?))),
            Err(fault) => Some(Err(fault)),
        }))
    }

    /// Also gives the deletions that have yet to reach their table.
    pub fn range_with_deleted(
        &self,
        range: Range<Key>,
    ) -> DiskResult<impl Iterator<Item = DiskResult<(Key, Newest)>>> {
        let range = range.start.clone()..range.end.max(range.start);
        let stored = self.tables.range(&range)?;
        let stored = stored.map(|entry| entry.map(|(key, value)| (key, Some(value))));
        let journalled = overlay(stored, self.journal.range(range.clone()));
        Ok(overlay(journalled, self.draft.range(range)))
    }

    /// At least as many keys as the space has.
    pub fn most_keys(&self, space: Space) -> DiskResult<u64> {
        Ok(self.tables.len(space)? + self.journal.len() as u64)
    }
}

/// Merges two sorted lists. Where both have a key, the newer one's value stands.
fn overlay<'a>(
    older: impl Iterator<Item = DiskResult<(Key, Newest)>>,
    newer: impl Iterator<Item = (&'a Key, &'a Newest)>,
) -> impl Iterator<Item = DiskResult<(Key, Newest)>> {
    let mut older = older.peekable();
    let mut newer = newer.peekable();
    iter::from_fn(move || {
        let order = match (older.peek(), newer.peek()) {
            (Some(Ok((old, _))), Some((new, _))) => old.cmp(new),
            (Some(_), _) => Ordering::Less,
            (None, _) => Ordering::Greater,
        };
        if order.is_lt() {
            return older.next();
        }
        if order.is_eq() {
            older.next();
        }
        newer.next().map(|(key, newest)| Ok((key.clone(), newest.clone())))
    })
}
