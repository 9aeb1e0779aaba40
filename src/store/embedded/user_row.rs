//! A user's account and months as one value, so that any query about them is a single look-up.
//!
//! The bytes are the account's length (4, big-endian), the account, and then 8 for each month in
//! order: its index from 2010-01 (4, big-endian) and its bitmap (4).

use super::database::DiskResult;
use crate::domain::Month;

type MonthEntry = [u8; 8];

#[derive(Clone, Copy, Default)]
pub struct UserRow<'a> {
    account: &'a [u8],
    months: &'a [MonthEntry],
}

impl<'a> UserRow<'a> {
    pub fn parse(bytes: &'a [u8]) -> DiskResult<Self> {
        if bytes.is_empty() {
            return Ok(Self::default());
        }
        let parsed = bytes.split_first_chunk().and_then(|(length, rest)| {
            let (account, months) = rest.split_at_checked(u32::from_be_bytes(*length) as usize)?;
            let (months, rest) = months.as_chunks();
            rest.is_empty().then_some(Self { account, months })
        });
        parsed.ok_or_else(|| redb::Error::Corrupted("a user's row is cut short".into()))
    }

    pub fn is_empty(self) -> bool {
        self.account.is_empty() && self.months.is_empty()
    }

    pub fn account(self) -> Option<&'a [u8]> {
        Some(self.account).filter(|account| !account.is_empty())
    }

    pub fn month(self, month: Month) -> Option<&'a [u8]> {
        Some(&self.months[position(self.months, month).ok()?][4..])
    }

    pub fn months(self) -> impl Iterator<Item = Month> {
        self.months.iter().filter_map(|entry| index_of(entry).try_into().ok())
    }

    pub fn edit(self) -> EditedRow {
        EditedRow { account: self.account.to_vec(), months: self.months.to_vec() }
    }
}

pub struct EditedRow {
    account: Vec<u8>,
    months: Vec<MonthEntry>,
}

impl EditedRow {
    pub fn set_account(&mut self, value: Option<&[u8]>) {
        self.account = value.unwrap_or_default().to_vec();
    }

    pub fn set_month(&mut self, month: Month, value: Option<&[u8]>) {
        let entry = value.map(|bitmap| {
            let mut entry = [0; 8];
            let bytes = i32::from(month).to_be_bytes().into_iter().chain(bitmap.iter().copied());
            entry.iter_mut().zip(bytes).for_each(|(slot, byte)| *slot = byte);
            entry
        });
        match (position(&self.months, month), entry) {
            (Ok(index), Some(entry)) => self.months[index] = entry,
            (Err(index), Some(entry)) => self.months.insert(index, entry),
            (Ok(index), None) => drop(self.months.remove(index)),
            (Err(_), None) => {}
        }
    }

    /// No bytes, if the row is empty.
    pub fn encode(&self) -> Vec<u8> {
        if self.account.is_empty() && self.months.is_empty() {
            return Vec::new();
        }
        let length = (self.account.len() as u32).to_be_bytes();
        [&length[..], &self.account, self.months.as_flattened()].concat()
    }
}

fn index_of(&[a, b, c, d, ..]: &MonthEntry) -> i32 {
    i32::from_be_bytes([a, b, c, d])
}

fn position(months: &[MonthEntry], month: Month) -> Result<usize, usize> {
    months.binary_search_by_key(&i32::from(month), index_of)
}
