use std::sync::OnceLock;

use smallvec::SmallVec;

use super::{Account, Day, Marks, Month, MonthBits, MonthView, Now, Today, Wallet};

/// What a rule must have before it can answer. The caller loads it and asks again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{self:?} has not been loaded")]
pub enum Need {
    /// Every month from the first to the second.
    Months(Month, Month),
    /// This month and an unknown number before it: a run reaches back that far.
    RunFrom(Month),
    /// The first month that pruning has left writable.
    Horizon,
}

/// One user at one instant: their account, and as many of their months as have been loaded.
#[derive(Clone, Debug)]
pub struct History {
    pub(super) account: Account,
    pub(super) today: Today,
    /// Sorted by month.
    months: SmallVec<[(Month, MonthBits); 4]>,
    /// Whether every month that is not loaded is known to be empty.
    is_whole: bool,
    horizon: Option<Month>,
    pub(super) due_freezes: OnceLock<Vec<Day>>,
}

impl History {
    pub fn new(account: Account, now: &Now) -> Self {
        let today = account.today(now);
        let (months, due_freezes) = (SmallVec::new(), OnceLock::new());
        Self { account, today, months, is_whole: false, horizon: None, due_freezes }
    }

    pub fn set_month(&mut self, month: Month, signed: MonthBits) {
        match self.position(month) {
            Ok(index) => self.months[index].1 = signed,
            Err(index) => self.months.insert(index, (month, signed)),
        }
    }

    /// Declares that the user has no months but the loaded ones.
    pub fn set_whole(&mut self) {
        self.is_whole = true;
    }

    pub fn set_horizon(&mut self, horizon: Month) {
        self.horizon = Some(horizon);
    }

    /// The account as stored, without the freezes that have fallen due since.
    pub fn account(&self) -> &Account {
        &self.account
    }

    pub fn today(&self) -> Today {
        self.today
    }

    pub fn loaded_months(&self) -> &[(Month, MonthBits)] {
        &self.months
    }

    pub fn signed(&self, month: Month) -> Result<MonthBits, Need> {
        match self.position(month) {
            Ok(index) => Ok(self.months[index].1),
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
        let loaded = self.is_whole || months.all(|month| self.position(month).is_ok());
        loaded.then_some(()).ok_or(Need::Months(first, last))
    }

    /// A month as it would be had a job spent freezes at every midnight.
    pub fn month(&self, month: Month) -> Result<MonthView, Need> {
        let signed = self.signed(month)?;
        let mut marks = self.account.marks_in(month);
        if self.account.open_day.is_some_and(|open| open.date.month() <= month) {
            for date in self.due_freezes()?.iter().filter(|date| date.month() == month) {
                marks.frozen |= MonthBits::day(date.number());
            }
        }
        Ok(MonthView::new(month, signed, marks))
    }

    /// The wallet as it would be had a job spent freezes at every midnight.
    pub fn wallet(&self) -> Result<Wallet, Need> {
        let stored = self.account.wallet;
        Ok(Wallet { freezes: stored.freezes - self.due_freezes()?.len() as i32, ..stored })
    }

    /// The days that have ended since the last write and that a freeze covers.
    pub(super) fn due_freezes(&self) -> Result<&[Day], Need> {
        let held = self.account.wallet.freezes.max(0) as usize;
        let open = self.account.open_day.map_or(self.today.date, |open| open.date);
        if held == 0 || open >= self.today.date {
            return Ok(&[]);
        }
        if let Some(due) = self.due_freezes.get() {
            return Ok(due);
        }
        self.require(open.previous().month(), self.today.date.previous().month())?;
        let in_run = |date: Day| {
            let Marks { frozen, .. } = self.account.marks_in(date.month());
            Ok(self.is_signed(date)? || frozen.has(date.number()))
        };
        let (mut due, mut date, mut live) = (Vec::new(), open, in_run(open.previous())?);
        while date < self.today.date && due.len() < held {
            if in_run(date)? {
                live = true;
            } else if live {
                due.push(date);
            }
            date = date.next();
        }
        Ok(self.due_freezes.get_or_init(|| due))
    }

    /// Whether the day is within history, not pruned, and not after today.
    pub fn is_writable(&self, date: Day) -> Result<bool, Need> {
        if date < Day::FIRST || date > self.today.date {
            return Ok(false);
        }
        // Pruning never reaches the current month, so the usual write need not ask.
        let is_current = date.month() == self.today.date.month();
        Ok(is_current || self.horizon.ok_or(Need::Horizon)? <= date.month())
    }

    fn position(&self, month: Month) -> Result<usize, usize> {
        self.months.binary_search_by_key(&month, |&(loaded, _)| loaded)
    }
}
