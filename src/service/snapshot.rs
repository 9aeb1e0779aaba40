//! One user's cells, loaded a few at a time as the rules ask for them, and always of one moment.

use smallvec::{SmallVec, smallvec};

use super::{Error, Result, codec};
use crate::{
    domain::{Change, History, Month, MonthBits, Need, Now, UserId},
    store::{Cell, Owner, Read, Store, Value},
};

/// The months, counted back, in which a run's start is first looked for. The nearest with a gap
/// bounds the next read, so a streak of any length takes three reads and costs about its length.
const RUN_PROBES: [i32; 8] = [0, 1, 2, 5, 12, 24, 48, 96];
/// Other programs may have set days in the future.
const POSSIBLE_MONTHS_AHEAD: i32 = 120;

pub struct Snapshot {
    pub user: UserId,
    history: Option<History>,
    /// The cells as the store had them, the account first.
    stored: SmallVec<[(Cell, Value); 3]>,
    /// Sorted, and so the account first. Empty when nothing is wanted.
    wanted: SmallVec<[Cell; 3]>,
    reads: u8,
    failure: Option<Error>,
}

impl Snapshot {
    pub fn new(user: UserId) -> Self {
        Self {
            user,
            history: None,
            stored: SmallVec::new(),
            wanted: SmallVec::new(),
            reads: 0,
            failure: None,
        }
    }

    /// Every month that a user could have, for finding them all without a scan.
    pub fn possible_months(now: &Now) -> impl Iterator<Item = Month> + use<> {
        Month::FIRST.through(now.today.date.month().plus(POSSIBLE_MONTHS_AHEAD))
    }

    /// Nothing until the first load.
    pub fn history(&self) -> Option<&History> {
        self.history.as_ref()
    }

    /// Why the last load failed.
    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref()
    }

    /// The history, after a load that was wanted.
    pub fn loaded(&self) -> Result<&History> {
        match (&self.failure, &self.history) {
            (Some(failure), _) => Err(failure.clone()),
            (None, history) => Ok(history.as_ref().expect("a load gives a history or a failure")),
        }
    }

    pub(super) fn cells(&self) -> &[(Cell, Value)] {
        &self.stored
    }

    pub fn stored(&self, cell: &Cell) -> Option<&[u8]> {
        self.stored.iter().find(|(stored, _)| stored == cell)?.1.as_deref()
    }

    /// Declares that the user has no months but the loaded ones.
    pub fn set_whole(&mut self) {
        self.history.iter_mut().for_each(History::set_whole);
    }

    /// Adds a cell to the next load, and tells whether it was not there already. The account is in
    /// every load, to show whether the user has changed since the last one.
    pub fn want(&mut self, cell: Cell) -> bool {
        if self.wanted.is_empty() {
            self.wanted.push(Cell::Account);
        }
        let Err(index) = self.wanted.binary_search(&cell) else {
            return false;
        };
        self.wanted.insert(index, cell);
        true
    }

    /// Returns how many months this adds to the next load.
    pub fn want_months(&mut self, first: Month, last: Month) -> usize {
        let mut added = 0;
        for month in first.max(Month::FIRST).through(last) {
            let is_loaded =
                self.history.as_ref().is_some_and(|history| history.signed(month).is_ok());
            added += usize::from(!is_loaded && self.want(Cell::Month(month)));
        }
        added
    }

    /// Returns how many months this adds to the next load.
    pub fn meet(&mut self, need: Need) -> usize {
        match need {
            Need::Months(first, last) => self.want_months(first, last),
            // What a write has left. Most runs that reach a 1st end in the month before.
            Need::RunFrom(last) if self.reads == 0 => self.want_months(last, last),
            Need::RunFrom(last) if self.reads == 1 => {
                let probes = RUN_PROBES.iter().map(|back| last.plus(-back));
                probes.map(|month| self.want_months(month, month)).sum()
            }
            Need::RunFrom(last) => {
                let gap = self.history.as_ref().and_then(|history| history.gap_before(last));
                self.want_months(gap.unwrap_or(Month::FIRST), last)
            }
            Need::Horizon => {
                self.want(Cell::Shared("horizon".into()));
                0
            }
        }
    }

    pub fn fail(&mut self, failure: Error) {
        self.wanted.clear();
        self.failure = Some(failure);
    }

    /// Loads what each snapshot wants, all together. A failure is left in the snapshots it hit.
    pub async fn load_all(snapshots: &mut [Self], store: &dyn Store, now: &Now) {
        loop {
            let waiting = snapshots.iter().filter(|snapshot| !snapshot.wanted.is_empty());
            let read = |snapshot: &Self| Read {
                owner: Owner::User(snapshot.user.clone()),
                cells: snapshot.wanted.clone(),
            };
            let reads: Vec<Read> = waiting.map(read).collect();
            if reads.is_empty() {
                return;
            }
            let mut values = store
                .read(reads)
                .await
                .and_then(super::whole)
                .map(Vec::into_iter)
                .map_err(Error::from);
            for snapshot in snapshots.iter_mut().filter(|snapshot| !snapshot.wanted.is_empty()) {
                let absorbed = match &mut values {
                    Ok(values) => snapshot.absorb(values, now),
                    Err(failure) => Err(failure.clone()),
                };
                absorbed.unwrap_or_else(|failure| snapshot.fail(failure));
            }
        }
    }

    /// In place of a load, takes every wanted cell to be empty. Only a commit can confirm that.
    pub fn assume_empty(&mut self, now: &Now) -> Result<()> {
        self.absorb(&mut std::iter::repeat(None), now)
    }

    pub fn is_empty(&self) -> bool {
        self.stored.iter().all(|(_, value)| value.is_none())
    }

    fn absorb(&mut self, values: &mut impl Iterator<Item = Value>, now: &Now) -> Result<()> {
        let first_new = self.stored.len();
        self.stored.extend(self.wanted.drain(..).zip(values));
        self.reads = self.reads.saturating_add(1);
        if self.stored[first_new] != self.stored[0] {
            // The user was written between two loads, so all of it is read again as one.
            self.history = None;
            for (cell, _) in std::mem::take(&mut self.stored) {
                self.want(cell);
            }
            return Ok(());
        }
        let history = match &mut self.history {
            Some(history) => history,
            None => self
                .history
                .insert(History::new(codec::decode_account(self.stored[0].1.as_deref())?, now)),
        };
        for (cell, value) in &self.stored[first_new..] {
            match (cell, value.as_deref()) {
                (&Cell::Month(month), bytes) => history
                    .set_month(month, MonthBits::from_stored(bytes.unwrap_or_default(), month)),
                (Cell::Shared(_), bytes) => {
                    history.set_horizon(bytes.map_or(Ok(Month::FIRST), codec::decode)?)
                }
                _ => {}
            }
        }
        if first_new > 0 {
            self.stored.remove(first_new);
        }
        Ok(())
    }

    /// The user as a stored change has left them, good for reading only.
    pub fn after(self, change: Change) -> Self {
        let stored = smallvec![(Cell::Account, codec::encode_account(change.after.account()))];
        Self { history: Some(change.after), stored, ..Self::new(self.user) }
    }
}
