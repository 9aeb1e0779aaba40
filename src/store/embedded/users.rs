//! The table of users' rows, behind the journal that has their newest ones.

use redb::{ReadableTable, Table, TableDefinition, WriteTransaction};

use super::{
    Bytes,
    database::DiskResult,
    journal::{JOURNAL, Journal, Rows},
    user_row::UserRow,
};
use crate::domain::UserId;

/// By user id; see [`UserRow`].
pub const USERS: TableDefinition<Bytes, Bytes> = TableDefinition::new("user_rows");

/// How a process's writes fall over the users.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Writes {
    /// As a server's do, which therefore go through the journal.
    Scattered,
    /// As a command's do: by id, so that neighbours share a page and need no journal.
    InOrder,
}

pub fn with_row<T>(
    table: &impl ReadableTable<Bytes, Bytes>,
    newer: Option<&[u8]>,
    user: &UserId,
    work: impl FnOnce(UserRow<'_>) -> DiskResult<T>,
) -> DiskResult<T> {
    let stored = if newer.is_none() { table.get(user.as_str().as_bytes())? } else { None };
    work(UserRow::parse(newer.or(stored.as_ref().map(|row| row.value())).unwrap_or_default())?)
}

pub struct UserWriter<'t> {
    table: Table<'t, Bytes, Bytes>,
    entries: Table<'t, u64, Bytes>,
    journal: &'t Journal,
    next_entry: Rows,
    writes: Writes,
}

impl<'t> UserWriter<'t> {
    pub fn open(
        transaction: &'t WriteTransaction,
        journal: &'t Journal,
        writes: Writes,
    ) -> DiskResult<Self> {
        let (table, entries) = (transaction.open_table(USERS)?, transaction.open_table(JOURNAL)?);
        Ok(Self { table, entries, journal, next_entry: Rows::default(), writes })
    }

    pub fn with_row<T>(
        &self,
        user: &UserId,
        work: impl FnOnce(UserRow<'_>) -> DiskResult<T>,
    ) -> DiskResult<T> {
        let newer = self.next_entry.get(user).map(|row| &**row).or_else(|| self.journal.row(user));
        with_row(&self.table, newer, user, work)
    }

    /// An empty row deletes the user.
    pub fn set_row(&mut self, user: &UserId, row: Vec<u8>) -> DiskResult<()> {
        // A row in the journal would hide one that was written behind it.
        if self.writes == Writes::InOrder && self.journal.row(user).is_none() {
            return self.store(user, &row);
        }
        self.next_entry.insert(user.clone(), row.into());
        Ok(())
    }

    pub fn finish(mut self) -> DiskResult<()> {
        if self.next_entry.is_empty() {
            return Ok(());
        }
        let mut due = self.journal.append(&mut self.entries, &self.next_entry)?;
        due.try_for_each(|(user, row)| self.store(user, row))
    }

    fn store(&mut self, user: &UserId, row: &[u8]) -> DiskResult<()> {
        let key = user.as_str().as_bytes();
        if row.is_empty() { self.table.remove(key) } else { self.table.insert(key, row) }?;
        Ok(())
    }
}
