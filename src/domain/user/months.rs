use smallvec::SmallVec;

use super::Need;
use crate::domain::{Day, Month, MonthBits};

/// A user's signed days in one programme, for as many months as have been loaded.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Months {
    /// Sorted by month.
    loaded: SmallVec<[(Month, MonthBits); 4]>,
    /// Whether every month that is not loaded is known to be empty.
    is_whole: bool,
}

impl Months {
    /// These months, and no others.
    pub fn whole(months: impl IntoIterator<Item = (Month, MonthBits)>) -> Self {
        let mut whole = Self { loaded: SmallVec::new(), is_whole: true };
        for (month, signed) in months {
            whole.set(month, signed);
        }
        whole
    }

    pub fn set(&mut self, month: Month, signed: MonthBits) {
        match self.position(month) {
            Ok(index) => self.loaded[index].1 = signed,
            Err(index) => self.loaded.insert(index, (month, signed)),
        }
    }

    /// Declares that the user has no months but the loaded ones.
    pub fn set_whole(&mut self) {
        self.is_whole = true;
    }

    /// Earliest first.
    pub fn loaded(&self) -> &[(Month, MonthBits)] {
        &self.loaded
    }

    pub fn signed(&self, month: Month) -> Result<MonthBits, Need> {
        match self.position(month) {
            Ok(index) => Ok(self.loaded[index].1),
            Err(_) if month < Month::FIRST || self.is_whole => Ok(MonthBits::NONE),
            Err(_) => Err(Need::Months(month, month)),
        }
    }

    pub fn is_signed(&self, date: Day) -> Result<bool, Need> {
        Ok(self.signed(date.month())?.has(date.number()))
    }

    /// Asks for a stretch of months in one go, rather than one at a time as each is reached.
    pub fn require(&self, first: Month, last: Month) -> Result<(), Need> {
        let mut months = first.max(Month::FIRST).through(last);
        if self.is_whole || months.all(|month| self.position(month).is_ok()) {
            return Ok(());
        }
        Err(Need::Months(first, last))
    }

    /// No earlier month can have a signed day.
    pub fn first_possible(&self) -> Month {
        if !self.is_whole {
            return Month::FIRST;
        }
        self.loaded.first().map_or(Month::LAST, |&(month, _)| month)
    }

    pub(in crate::domain) fn empty_before(&mut self, kept_from: Month) {
        for (_, signed) in self.loaded.iter_mut().take_while(|(month, _)| *month < kept_from) {
            *signed = MonthBits::NONE;
        }
    }

    fn position(&self, month: Month) -> Result<usize, usize> {
        self.loaded.binary_search_by_key(&month, |&(loaded, _)| loaded)
    }
}
