//! Which table each cell is read from and written to.

use redb::{ReadTransaction, ReadableTable, Table, TableDefinition, WriteTransaction};

use super::{
    Bytes,
    database::DiskResult,
    journal::Journal,
    log::{self, Appender, LOGS},
    receipts::{self, RECEIPTS, ReceiptWriter},
    upgrade,
    user_row::UserRow,
    users::{self, UserWriter, Writes},
};
use crate::{
    domain::UserId,
    store::{Action, Cell, Commit, Edit, Guard, Owner, Partition, Read, Value, Verdict},
};

/// By partition.
const HORIZONS: TableDefinition<u8, Bytes> = TableDefinition::new("horizons");

/// Expired receipts dropped for each commit: more than it can add, so that they never pile up.
const SWEEP_PER_COMMIT: usize = 4;

/// The tables beside the users', in a read or a write transaction alike.
struct Tables<'a, ByBytes, ByPartition> {
    receipts: &'a ByBytes,
    horizons: &'a ByPartition,
    logs: &'a ByPartition,
}

impl<B: ReadableTable<Bytes, Bytes>, P: ReadableTable<u8, Bytes>> Tables<'_, B, P> {
    fn value(&self, user: &UserId, row: UserRow<'_>, cell: &Cell) -> DiskResult<Value> {
        Ok(match cell {
            Cell::Account => row.account().map(<[u8]>::to_vec),
            Cell::Month(month) => row.month(*month).map(<[u8]>::to_vec),
            Cell::Shared(_) => {
                let horizon = self.horizons.get(Partition::of(user).index() as u8)?;
                horizon.map(|horizon| horizon.value().to_vec())
            }
            Cell::Record(_, name) => receipts::one(self.receipts, user, name)?,
            Cell::Shelf(_) => None,
            Cell::Standing(_) => todo!(),
            Cell::LogHead => {
                Some(log::state(self.logs, Partition::of(user))?.head.to_be_bytes().to_vec())
            }
        })
    }
}

fn user_of(owner: &Owner) -> UserId {
    match owner {
        Owner::User(user) => user.clone(),
        Owner::Partition(partition) => partition.user_in_row(0),
    }
}

pub fn read_all(
    transaction: &ReadTransaction,
    journal: &Journal,
    jobs: &[Vec<Read>],
) -> DiskResult<Vec<Vec<Value>>> {
    let users = upgrade::users(transaction)?;
    let tables = Tables {
        receipts: &transaction.open_table(RECEIPTS)?,
        horizons: &transaction.open_table(HORIZONS)?,
        logs: &transaction.open_table(LOGS)?,
    };
    let read_job = |reads: &Vec<Read>| {
        let mut values = Vec::with_capacity(reads.iter().map(|read| read.cells.len()).sum());
        for Read { owner, cells } in reads {
            let user = &user_of(owner);
            users::with_row(&users, journal.row(user), user, |row| {
                for cell in cells {
                    values.push(tables.value(user, row, cell)?);
                }
                Ok(())
            })?;
        }
        Ok(values)
    };
    jobs.iter().map(read_job).collect()
}

pub struct Writer<'t> {
    users: UserWriter<'t>,
    receipts: ReceiptWriter<'t>,
    horizons: Table<'t, u8, Bytes>,
    log: Appender<'t>,
}

impl<'t> Writer<'t> {
    /// Creates any table that is missing.
    pub fn open(
        transaction: &'t WriteTransaction,
        journal: &'t Journal,
        writes: Writes,
    ) -> DiskResult<Self> {
        Ok(Self {
            users: UserWriter::open(transaction, journal, writes)?,
            receipts: ReceiptWriter::open(transaction)?,
            horizons: transaction.open_table(HORIZONS)?,
            log: Appender::open(transaction)?,
        })
    }

    pub fn apply_all(mut self, jobs: &[Vec<Commit>]) -> DiskResult<Vec<Vec<Verdict>>> {
        let mut apply =
            |commits: &Vec<Commit>| commits.iter().map(|commit| self.apply(commit)).collect();
        let verdicts = jobs.iter().map(&mut apply).collect::<DiskResult<_>>()?;
        if let Some(commit) = jobs.iter().flatten().next() {
            let count: usize = jobs.iter().map(Vec::len).sum();
            self.receipts.delete_expired(commit.at, SWEEP_PER_COMMIT * count)?;
        }
        self.users.finish()?;
        Ok(verdicts)
    }

    fn apply(&mut self, Commit { owner, edits, events, .. }: &Commit) -> DiskResult<Verdict> {
        let user = &user_of(owner);
        let (receipts, logs) = (&self.receipts.receipts, &self.log.logs);
        let tables = Tables { receipts, horizons: &self.horizons, logs };
        let row = self.users.with_row(user, |row| {
            for Edit { cell, guard, .. } in edits {
                if let Guard::Is(expected) = guard
                    && *expected != tables.value(user, row, cell)?
                {
                    return Ok(None);
                }
            }
            Ok(Some(row.edit()))
        })?;
        let Some(mut row) = row else { return Ok(Verdict::Conflict) };

        let partition = Partition::of(user);
        for Edit { cell, action, .. } in edits {
            let value = match action {
                Action::Keep => continue,
                Action::Put(value) => Some(&value[..]),
                Action::Delete => None,
            };
            match cell {
                Cell::Account => row.set_account(value),
                Cell::Month(month) => row.set_month(*month, value),
                Cell::Shared(_) => {
                    self.horizons.insert(partition.index() as u8, value.unwrap_or_default())?;
                }
                Cell::Record(_, name) => self.receipts.set(user, name, value)?,
                Cell::Standing(_) => todo!(),
                Cell::Shelf(_) => self.receipts.delete_all(user)?,
                Cell::LogHead => {}
            }
        }
        self.users.set_row(user, row.encode())?;
        self.log.append(partition, events)?;
        Ok(Verdict::Stored)
    }
}
