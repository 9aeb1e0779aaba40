//! The tables that hold the results under idempotency keys.

use std::ops::Bound;

use redb::{ReadableTable, Table, TableDefinition, WriteTransaction};

use super::{Bytes, database::DiskResult, parse_user};
use crate::{
    domain::{Instant, UserId},
    store::Value,
};

/// By user id, a zero byte (which no id has) and the receipt's name.
pub const RECEIPTS: TableDefinition<Bytes, Bytes> = TableDefinition::new("receipts");
/// By a receipt's expiry and then its key, so that the expired ones come first.
const EXPIRIES: TableDefinition<Bytes, ()> = TableDefinition::new("receipt_expiries");

const EXPIRY_BYTES: usize = 8;

fn key(user: &UserId, name: &[u8]) -> Vec<u8> {
    [user.as_str().as_bytes(), b"\0", name].concat()
}

/// A key that comes after a user's id and receipts, and before the next user's.
pub fn key_after(user: &UserId) -> Vec<u8> {
    [user.as_str().as_bytes(), b"\x01"].concat()
}

fn expiry_key(receipt: &[u8], key: &[u8]) -> Vec<u8> {
    [&receipt[..EXPIRY_BYTES.min(receipt.len())], key].concat()
}

pub fn one(
    receipts: &impl ReadableTable<Bytes, Bytes>,
    user: &UserId,
    name: &[u8],
) -> DiskResult<Value> {
    Ok(receipts.get(&key(user, name)[..])?.map(|receipt| receipt.value().to_vec()))
}

/// A user's receipts, by name.
pub fn all(
    receipts: &impl ReadableTable<Bytes, Bytes>,
    user: &UserId,
) -> DiskResult<Vec<(Box<[u8]>, Vec<u8>)>> {
    let (first, end, mut all) = (key(user, b""), key_after(user), Vec::new());
    for entry in receipts.range(&first[..]..&end[..])? {
        let (key, value) = entry?;
        all.push((key.value()[first.len()..].into(), value.value().to_vec()));
    }
    Ok(all)
}

/// The first user with a receipt at or after this key.
pub fn next_holder(
    receipts: &impl ReadableTable<Bytes, Bytes>,
    start: &[u8],
) -> DiskResult<Option<UserId>> {
    let Some(entry) = receipts.range((Bound::Included(start), Bound::Unbounded))?.next() else {
        return Ok(None);
    };
    parse_user(entry?.0.value().split(|&byte| byte == 0).next().unwrap_or_default()).map(Some)
}

pub struct ReceiptWriter<'t> {
    pub receipts: Table<'t, Bytes, Bytes>,
    expiries: Table<'t, Bytes, ()>,
}

impl<'t> ReceiptWriter<'t> {
    pub fn open(transaction: &'t WriteTransaction) -> DiskResult<Self> {
        let receipts = transaction.open_table(RECEIPTS)?;
        Ok(Self { receipts, expiries: transaction.open_table(EXPIRIES)? })
    }

    pub fn set(&mut self, user: &UserId, name: &[u8], value: Option<&[u8]>) -> DiskResult<()> {
        let key = key(user, name);
        self.delete(&key)?;
        if let Some(value) = value {
            self.receipts.insert(&key[..], value)?;
            self.expiries.insert(&expiry_key(value, &key)[..], ())?;
        }
        Ok(())
    }

    pub fn delete_all(&mut self, user: &UserId) -> DiskResult<()> {
        let (first, end) = (key(user, b""), key_after(user));
        let entries = self.receipts.range(&first[..]..&end[..])?;
        let keys =
            entries.map(|entry| Ok(entry?.0.value().to_vec())).collect::<DiskResult<Vec<_>>>()?;
        keys.iter().try_for_each(|key| self.delete(key))
    }

    pub fn delete_expired(&mut self, now: Instant, most: usize) -> DiskResult<()> {
        let now = now.unix_seconds().to_be_bytes();
        let expired = self.expiries.range(..&now[..])?.take(most);
        let keys =
            expired.map(|entry| Ok(entry?.0.value().to_vec())).collect::<DiskResult<Vec<_>>>()?;
        keys.iter().try_for_each(|key| self.delete(key.get(EXPIRY_BYTES..).unwrap_or_default()))
    }

    fn delete(&mut self, key: &[u8]) -> DiskResult<()> {
        if let Some(old) = self.receipts.remove(key)? {
            self.expiries.remove(&expiry_key(old.value(), key)[..])?;
        }
        Ok(())
    }
}
