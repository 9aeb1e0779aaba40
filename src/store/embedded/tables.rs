//! The tables as they are on disk, without what the journal has yet to move into them.

use std::{cell::OnceCell, ops::Range};

use redb::{ReadOnlyTable, ReadTransaction, ReadableTable, ReadableTableMetadata};

use super::{
    Bytes, earlier,
    fault::DiskResult,
    key::{Key, Space},
};

pub type Entries<'a> = Box<dyn Iterator<Item = DiskResult<(Key, Box<[u8]>)>> + 'a>;

type Table = ReadOnlyTable<Bytes, Bytes>;

pub struct Tables<'t> {
    transaction: &'t ReadTransaction,
    is_earlier_format: bool,
    /// Each is opened when it is first needed.
    opened: [OnceCell<Option<Table>>; Space::ALL.len()],
}

impl<'t> Tables<'t> {
    pub fn new(transaction: &'t ReadTransaction, is_earlier_format: bool) -> Self {
        Self { transaction, is_earlier_format, opened: Default::default() }
    }

    pub fn with<T>(
        &self,
        key: &Key,
        work: impl FnOnce(Option<&[u8]>) -> DiskResult<T>,
    ) -> DiskResult<T> {
        if let Some(table) = self.table(key.space())? {
            let found = table.get(key.within_space())?;
            return work(found.as_ref().map(|value| value.value()));
        }
        let found = self.range(&(key.clone()..key.clone().next()))?.next().transpose()?;
        work(found.as_ref().map(|(_, value)| &**value))
    }

    /// The range must start and end in one space, or at that space's end.
    pub fn range(&self, range: &Range<Key>) -> DiskResult<Entries<'_>> {
        let space = range.start.space();
        let Some(table) = self.table(space)? else {
            return earlier::converted(self.transaction, range);
        };
        let end = range.end.clone();
        let entries = table.range(range.start.within_space()..)?.map(move |entry| {
            let (key, value) = entry?;
            Ok((space.key().with(key.value()), value.value().into()))
        });
        Ok(Box::new(entries.take_while(move |entry| !matches!(entry, Ok((key, _)) if *key >= end))))
    }

    pub fn len(&self, space: Space) -> DiskResult<u64> {
        Ok(self.table(space)?.map(Table::len).transpose()?.unwrap_or(0))
    }

    /// Nothing, if the file's format has no such table.
    fn table(&self, space: Space) -> DiskResult<Option<&Table>> {
        let opened = &self.opened[space as usize];
        if let Some(table) = opened.get() {
            return Ok(table.as_ref());
        }
        let table = if self.is_earlier_format {
            earlier::table(self.transaction, space)?
        } else {
            Some(self.transaction.open_table(space.table())?)
        };
        Ok(opened.get_or_init(|| table).as_ref())
    }
}
