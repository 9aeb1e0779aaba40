//! A user's account, months, standings and scores as one value, so that any query about them is a
//! single look-up, and any write a single change.
//!
//! The bytes are the account's length (4, big-endian), the account, and then 8 for each month in
//! order: its index from 2010-01 (4, big-endian) and its bitmap (4). If the length's top bit is
//! set, the standings and scores come before the months, as a string of bytes in postcard's encoding.

use smallvec::SmallVec;

use super::{
    fault::{DiskResult, Fault, decode, encode},
    journal::Newest,
    key::{Key, Space},
};
use crate::domain::{Month, UserId};

const HAS_EXTRAS: u32 = 1 << 31;

type MonthEntry = [u8; 8];
/// By programme.
type Standings<B> = SmallVec<[(u16, B); 4]>;
/// By the number of the index.
pub type Scores = SmallVec<[(u32, i64); 4]>;

pub fn row_key(user: &UserId) -> Key {
    Space::Users.key().with_user(user)
}

#[derive(Clone, Copy, Default)]
pub struct UserRow<'a> {
    account: &'a [u8],
    extras: &'a [u8],
    months: &'a [MonthEntry],
}

impl<'a> UserRow<'a> {
    pub fn parse(bytes: Option<&'a [u8]>) -> DiskResult<Self> {
        let Some(bytes) = bytes else { return Ok(Self::default()) };
        let parsed = bytes.split_first_chunk().and_then(|(length, rest)| {
            let length = u32::from_be_bytes(*length);
            let (account, mut rest) = rest.split_at_checked((length & !HAS_EXTRAS) as usize)?;
            let mut extras: &[u8] = &[];
            if length & HAS_EXTRAS != 0 {
                (extras, rest) = postcard::take_from_bytes(rest).ok()?;
            }
            let (months, rest) = rest.as_chunks();
            rest.is_empty().then_some(Self { account, extras, months })
        });
        parsed.ok_or_else(|| Fault::damaged("a user's row is cut short"))
    }

    /// A row may have nothing but scores.
    pub fn has_cells(self) -> DiskResult<bool> {
        Ok(!self.account.is_empty() || !self.months.is_empty() || !self.extras()?.0.is_empty())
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

    pub fn standing(self, programme: u16) -> DiskResult<Option<&'a [u8]>> {
        let (standings, _) = self.extras()?;
        Ok(standings.iter().find(|(number, _)| *number == programme).map(|(_, bytes)| *bytes))
    }

    pub fn edit(self) -> DiskResult<EditedRow<'a>> {
        let (standings, scores) = self.extras()?;
        let months = SmallVec::from_slice(self.months);
        Ok(EditedRow { account: self.account, months, standings, scores })
    }

    fn extras(self) -> DiskResult<(Standings<&'a [u8]>, Scores)> {
        if self.extras.is_empty() { Ok(Default::default()) } else { decode(self.extras) }
    }
}

pub struct EditedRow<'a> {
    account: &'a [u8],
    months: SmallVec<[MonthEntry; 16]>,
    standings: Standings<&'a [u8]>,
    pub scores: Scores,
}

impl<'a> EditedRow<'a> {
    pub fn set_account(&mut self, value: Option<&'a [u8]>) {
        self.account = value.unwrap_or_default();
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

    pub fn set_standing(&mut self, programme: u16, value: Option<&'a [u8]>) {
        self.standings.retain(|(number, _)| *number != programme);
        if let Some(value) = value {
            self.standings.push((programme, value));
        }
    }

    /// Nothing, if the row is empty.
    pub fn encode(&self) -> Newest {
        let mut length = self.account.len() as u32;
        let mut extras = Vec::new();
        if !self.standings.is_empty() || !self.scores.is_empty() {
            length |= HAS_EXTRAS;
            extras = encode(&encode(&(&self.standings, &self.scores)));
        }
        if length == 0 && self.months.is_empty() {
            return None;
        }
        Some(
            [&length.to_be_bytes(), self.account, &extras, self.months.as_flattened()]
                .concat()
                .into(),
        )
    }
}

fn index_of(&[a, b, c, d, ..]: &MonthEntry) -> i32 {
    i32::from_be_bytes([a, b, c, d])
}

fn position(months: &[MonthEntry], month: Month) -> Result<usize, usize> {
    months.binary_search_by_key(&i32::from(month), index_of)
}
