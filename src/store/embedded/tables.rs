//! The tables that hold cells, and how a cell is read from and written to them.

use std::{collections::BTreeMap, ops::Bound};

use redb::{
    ReadOnlyTable, ReadTransaction, ReadableTable, Table, TableDefinition, WriteTransaction,
};

use super::{
    database::DiskResult,
    log::{self, Appender},
    user_row::UserRow,
};
use crate::{
    domain::{Instant, UserId},
    store::{Action, Cell, Commit, Guard, Listed, Partition, Read, Value, Verdict},
};

type Bytes = &'static [u8];

pub const RECORD: TableDefinition<(), Bytes> = TableDefinition::new("record");
/// By user id; see [`UserRow`].
const USERS: TableDefinition<Bytes, Bytes> = TableDefinition::new("users");
/// By user id, a zero byte (which no id has) and the receipt's name.
const RECEIPTS: TableDefinition<Bytes, Bytes> = TableDefinition::new("receipts");
/// By a receipt's expiry and then its key, so that the expired ones come first.
const EXPIRIES: TableDefinition<Bytes, ()> = TableDefinition::new("receipt_expiries");
/// By partition.
const HORIZONS: TableDefinition<u8, Bytes> = TableDefinition::new("horizons");

const EXPIRY_BYTES: usize = 8;
const SCAN_PAGE_USERS: usize = 1_000;
/// Expired receipts dropped for each commit: more than it can add, so that they never pile up.
const SWEEP_PER_COMMIT: usize = 4;

pub fn create(transaction: &WriteTransaction) -> DiskResult<()> {
    transaction.open_table(RECORD)?;
    Writer::open(transaction).map(drop)
}

fn receipt_key(user: &UserId, name: &[u8]) -> Vec<u8> {
    [user.as_str().as_bytes(), b"\0", name].concat()
}

/// A key that comes after all of a user's receipts, and before the next user's.
fn after_receipts(user: &UserId) -> Vec<u8> {
    [user.as_str().as_bytes(), b"\x01"].concat()
}

fn expiry_key(receipt: &[u8], key: &[u8]) -> Vec<u8> {
    [&receipt[..EXPIRY_BYTES.min(receipt.len())], key].concat()
}

fn parse_user(bytes: &[u8]) -> DiskResult<UserId> {
    let user = str::from_utf8(bytes).ok().and_then(|text| text.parse().ok());
    user.ok_or_else(|| redb::Error::Corrupted("a key is not a user id".into()))
}

/// Reading a cell, in a read or a write transaction alike.
trait Cells {
    fn receipts(&self) -> &impl ReadableTable<Bytes, Bytes>;
    fn horizons(&self) -> &impl ReadableTable<u8, Bytes>;
    fn logs(&self) -> &impl ReadableTable<u8, Bytes>;

    fn value(&self, user: &UserId, row: UserRow<'_>, cell: &Cell) -> DiskResult<Value> {
        Ok(match cell {
            Cell::Account => row.account().map(<[u8]>::to_vec),
            Cell::Month(month) => row.month(*month).map(<[u8]>::to_vec),
            Cell::Horizon => {
                let horizon = self.horizons().get(Partition::of(user).index() as u8)?;
                horizon.map(|horizon| horizon.value().to_vec())
            }
            Cell::Receipt(name) => {
                let receipt = self.receipts().get(&receipt_key(user, name)[..])?;
                receipt.map(|receipt| receipt.value().to_vec())
            }
            Cell::Receipts => {
                let (first, end, mut all) =
                    (receipt_key(user, b""), after_receipts(user), Vec::new());
                for entry in self.receipts().range(&first[..]..&end[..])? {
                    all.extend_from_slice(entry?.1.value());
                }
                Some(all)
            }
            Cell::LogHead => {
                let head = log::state(self.logs(), Partition::of(user))?.head;
                Some(head.to_be_bytes().to_vec())
            }
        })
    }
}

pub struct Reader {
    users: ReadOnlyTable<Bytes, Bytes>,
    receipts: ReadOnlyTable<Bytes, Bytes>,
    horizons: ReadOnlyTable<u8, Bytes>,
    logs: ReadOnlyTable<u8, Bytes>,
}

impl Cells for Reader {
    fn receipts(&self) -> &impl ReadableTable<Bytes, Bytes> {
        &self.receipts
    }

    fn horizons(&self) -> &impl ReadableTable<u8, Bytes> {
        &self.horizons
    }

    fn logs(&self) -> &impl ReadableTable<u8, Bytes> {
        &self.logs
    }
}

impl Reader {
    pub fn open(transaction: &ReadTransaction) -> DiskResult<Self> {
        Ok(Self {
            users: transaction.open_table(USERS)?,
            receipts: transaction.open_table(RECEIPTS)?,
            horizons: transaction.open_table(HORIZONS)?,
            logs: transaction.open_table(log::LOGS)?,
        })
    }

    pub fn read(&self, reads: &[Read]) -> DiskResult<Vec<Value>> {
        let mut values = Vec::with_capacity(reads.iter().map(|read| read.cells.len()).sum());
        for Read { user, cells } in reads {
            let stored = self.users.get(user.as_str().as_bytes())?;
            let row = UserRow::parse(stored.as_ref().map(|stored| stored.value()))?;
            for cell in cells {
                values.push(self.value(user, row, cell)?);
            }
        }
        Ok(values)
    }

    /// The next page of users, with those who have nothing but receipts.
    pub fn users_after(&self, after: Option<&UserId>) -> DiskResult<Vec<Listed>> {
        let start = after.map_or_else(Vec::new, after_receipts);
        let mut users = BTreeMap::new();
        for entry in self.users.range(&start[..]..)?.take(SCAN_PAGE_USERS) {
            let (user, row) = entry?;
            let months = UserRow::parse(Some(row.value()))?.months().collect();
            users.insert(parse_user(user.value())?, months);
        }
        let mut next = start;
        for _ in 0..SCAN_PAGE_USERS {
            let Some(entry) =
                self.receipts.range((Bound::Included(&next[..]), Bound::Unbounded))?.next()
            else {
                break;
            };
            let user =
                parse_user(entry?.0.value().split(|&byte| byte == 0).next().unwrap_or_default())?;
            next = after_receipts(&user);
            users.entry(user).or_default();
        }
        let page = users.into_iter().take(SCAN_PAGE_USERS);
        Ok(page.map(|(user, months)| Listed { user, months }).collect())
    }
}

pub struct Writer<'t> {
    users: Table<'t, Bytes, Bytes>,
    receipts: Table<'t, Bytes, Bytes>,
    expiries: Table<'t, Bytes, ()>,
    horizons: Table<'t, u8, Bytes>,
    log: Appender<'t>,
}

impl Cells for Writer<'_> {
    fn receipts(&self) -> &impl ReadableTable<Bytes, Bytes> {
        &self.receipts
    }

    fn horizons(&self) -> &impl ReadableTable<u8, Bytes> {
        &self.horizons
    }

    fn logs(&self) -> &impl ReadableTable<u8, Bytes> {
        &self.log.logs
    }
}

impl<'t> Writer<'t> {
    pub fn open(transaction: &'t WriteTransaction) -> DiskResult<Self> {
        Ok(Self {
            users: transaction.open_table(USERS)?,
            receipts: transaction.open_table(RECEIPTS)?,
            expiries: transaction.open_table(EXPIRIES)?,
            horizons: transaction.open_table(HORIZONS)?,
            log: Appender::open(transaction)?,
        })
    }

    pub fn apply_all(mut self, jobs: &[Vec<Commit>]) -> DiskResult<Vec<Vec<Verdict>>> {
        let mut apply =
            |commits: &Vec<Commit>| commits.iter().map(|commit| self.apply(commit)).collect();
        let verdicts = jobs.iter().map(&mut apply).collect::<DiskResult<_>>()?;
        if let Some(commit) = jobs.iter().flatten().next() {
            self.sweep_receipts(
                commit.at,
                SWEEP_PER_COMMIT * jobs.iter().map(Vec::len).sum::<usize>(),
            )?;
        }
        Ok(verdicts)
    }

    fn apply(&mut self, commit: &Commit) -> DiskResult<Verdict> {
        let (user, key) = (&commit.user, commit.user.as_str().as_bytes());
        let mut row = {
            let stored = self.users.get(key)?;
            let row = UserRow::parse(stored.as_ref().map(|stored| stored.value()))?;
            for edit in &commit.edits {
                if let Guard::Is(expected) = &edit.guard
                    && *expected != self.value(user, row, &edit.cell)?
                {
                    return Ok(Verdict::Conflict);
                }
            }
            row.edit()
        };
        for edit in &commit.edits {
            let value = match &edit.action {
                Action::Keep => continue,
                Action::Put(value) => Some(&value[..]),
                Action::Delete => None,
            };
            match &edit.cell {
                Cell::Account => row.set_account(value),
                Cell::Month(month) => row.set_month(*month, value),
                Cell::Horizon => {
                    let partition = Partition::of(user).index() as u8;
                    self.horizons.insert(partition, value.unwrap_or_default())?;
                }
                Cell::Receipt(name) => self.set_receipt(&receipt_key(user, name), value)?,
                Cell::Receipts => self.delete_receipts(user)?,
                Cell::LogHead => {}
            }
        }
        match row.encode() {
            Some(bytes) => self.users.insert(key, &bytes[..])?,
            None => self.users.remove(key)?,
        };
        self.log.append(Partition::of(user), &commit.events)?;
        Ok(Verdict::Stored)
    }

    fn set_receipt(&mut self, key: &[u8], value: Option<&[u8]>) -> DiskResult<()> {
        if let Some(old) = self.receipts.remove(key)? {
            self.expiries.remove(&expiry_key(old.value(), key)[..])?;
        }
        if let Some(value) = value {
            self.receipts.insert(key, value)?;
            self.expiries.insert(&expiry_key(value, key)[..], ())?;
        }
        Ok(())
    }

    fn delete_receipts(&mut self, user: &UserId) -> DiskResult<()> {
        let (first, end) = (receipt_key(user, b""), after_receipts(user));
        let entries = self.receipts.range(&first[..]..&end[..])?;
        let keys =
            entries.map(|entry| Ok(entry?.0.value().to_vec())).collect::<DiskResult<Vec<_>>>()?;
        keys.iter().try_for_each(|key| self.set_receipt(key, None))
    }

    fn sweep_receipts(&mut self, now: Instant, most: usize) -> DiskResult<()> {
        let now = now.unix_seconds().to_be_bytes();
        let expired = self.expiries.range(..&now[..])?.take(most);
        let keys =
            expired.map(|entry| Ok(entry?.0.value().to_vec())).collect::<DiskResult<Vec<_>>>()?;
        keys.iter()
            .try_for_each(|key| self.set_receipt(key.get(EXPIRY_BYTES..).unwrap_or_default(), None))
    }
}
