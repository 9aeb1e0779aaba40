//! One user's cells, loaded a few at a time as the rules ask for them, and always of one moment.

use smallvec::{SmallVec, smallvec};

use super::{
    Error, Result,
    stored::{
        self,
        account::{Account, Books},
    },
};
use crate::{
    domain::{History, Month, MonthBits, Need, Now, ProgrammeId, UserId, quoted},
    store::{self, Cell, Loaded, Owner, Partition, Read, Store, StoreError, Value},
};

/// The months, counted back, in which a run's start is first looked for. The nearest with a gap
/// bounds the next read, so a streak of any length takes three reads and costs about its length.
const RUN_PROBES: [i32; 8] = [0, 1, 2, 5, 12, 24, 48, 96];
/// Other programs may have set days in the future.
const POSSIBLE_MONTHS_AHEAD: i32 = 120;

pub struct Snapshot {
    pub user: UserId,
    state: Option<Box<State>>,
    /// Sorted, and so the account first. Empty when nothing is wanted.
    wanted: SmallVec<[Cell; 3]>,
    /// Whether it loads all of the user, whose months are among those that it was first asked for.
    is_whole: bool,
    reads: u8,
    failure: Option<Error>,
}

pub(super) struct State {
    pub history: History,
    pub books: Books,
    /// As the store had them, the account first.
    cells: SmallVec<[(Cell, Value); 3]>,
}

impl State {
    pub fn new(history: History, books: Books, account: Value) -> Box<Self> {
        let mut state = Box::new(Self { history, books, cells: SmallVec::new() });
        state.cells.push((Cell::Account, account));
        state
    }

    fn take_in(&mut self, cell: Cell, value: Value) -> store::Result<()> {
        match cell {
            Cell::Month(month) => {
                let signed = MonthBits::from_stored(value.as_deref().unwrap_or_default(), month);
                self.history.default.months.set(month, signed);
            }
            Cell::Standing(id) if self.history.has_joined(ProgrammeId(id)) => {
                let track = stored::standing::decode(value.as_deref())?;
                self.history.set_track(ProgrammeId(id), track);
            }
            _ => {}
        }
        self.cells.push((cell, value));
        Ok(())
    }
}

impl AsMut<Self> for Snapshot {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

impl Snapshot {
    pub(super) fn new(user: UserId) -> Self {
        Self {
            user,
            state: None,
            wanted: SmallVec::new(),
            is_whole: false,
            reads: 0,
            failure: None,
        }
    }

    /// One that will load the account, with what is likely to be needed.
    pub(super) fn wanting(user: UserId, likely: impl IntoIterator<Item = Need>) -> Self {
        let mut snapshot = Self::new(user);
        snapshot.want_account();
        for need in likely {
            snapshot.meet(need);
        }
        snapshot
    }

    /// One that will load all of a user, who had no months but these when they were listed.
    pub(super) fn whole(user: UserId, months: impl IntoIterator<Item = Month>) -> Self {
        let needs = months.into_iter().map(|month| Need::Months(month, month));
        Self { is_whole: true, ..Self::wanting(user, needs) }
    }

    /// Saves the first load, for a user who is known to have had nothing at some moment. Like any
    /// other snapshot it may be out of date, which a commit's guards will show.
    pub(super) fn known_to_be_empty(&mut self, now: &Now) {
        let mut nothing: SmallVec<[Value; 3]> = smallvec![None; self.wanted.len()];
        self.absorb(&mut nothing, now).expect("only stored bytes can be damaged");
    }

    /// Every month that a user could have, for finding them all without a scan.
    pub fn possible_months(now: &Now) -> impl Iterator<Item = Month> + use<> {
        Month::FIRST.through(now.month().plus(POSSIBLE_MONTHS_AHEAD))
    }

    /// Nothing until the first load.
    pub(super) fn history(&self) -> Option<&History> {
        self.state.as_ref().map(|state| &state.history)
    }

    /// Why the last load failed.
    pub(super) fn failure(&self) -> Option<&Error> {
        self.failure.as_ref()
    }

    /// The history, after a load that was wanted.
    pub fn loaded(&self) -> Result<&History> {
        self.state().map(|state| &state.history)
    }

    pub(super) fn state(&self) -> Result<&State> {
        match (&self.failure, &self.state) {
            (Some(failure), _) => Err(failure.clone()),
            (None, state) => Ok(state.as_ref().expect("a load gives a state or a failure")),
        }
    }

    pub(super) fn cells(&self) -> &[(Cell, Value)] {
        self.state.as_ref().map_or(&[], |state| &state.cells)
    }

    pub(super) fn stored(&self, cell: &Cell) -> Option<&[u8]> {
        self.cells().iter().find(|(stored, _)| stored == cell)?.1.as_deref()
    }

    pub(super) fn has_account(&self) -> bool {
        self.stored(&Cell::Account).is_some()
    }

    /// The account is in every load, to show whether the user has changed since the last one.
    pub(super) fn want_account(&mut self) {
        if self.wanted.is_empty() {
            self.wanted.push(Cell::Account);
        }
    }

    /// Adds a cell to the next load, and tells whether it was not there already.
    pub(super) fn want(&mut self, cell: Cell) -> bool {
        self.want_account();
        let Err(index) = self.wanted.binary_search(&cell) else {
            return false;
        };
        self.wanted.insert(index, cell);
        true
    }

    /// Returns how many months or standings this adds to the next load.
    pub(super) fn meet(&mut self, need: Need) -> usize {
        let added = match need {
            Need::Months(first, last) => self.want_months(first, last),
            Need::RunFrom(last) => self.want_run(last),
            Need::Standing(id) => self.want(Cell::Standing(id.0)).into(),
            Need::Standings => self.want_standings(),
        };
        // Asking again would never end.
        if self.state.is_some() && self.wanted.len() <= 1 {
            self.fail(need.into());
        }
        added
    }

    pub(super) fn fail(&mut self, failure: Error) {
        self.wanted.clear();
        self.failure = Some(failure);
    }

    /// Forgets what was loaded, and wants it all again.
    pub(super) fn reset(&mut self) {
        self.want_account();
        let Some(state) = self.state.take() else { return };
        for (cell, _) in state.cells {
            self.want(cell);
        }
    }

    /// Becomes the user as a stored change has left them, good for reading only.
    pub(super) fn advance(&mut self, after: Box<State>) {
        self.state = Some(after);
        self.reads = 0;
    }

    /// Loads what each snapshot wants, all together. A failure is left in the snapshots it hit.
    pub(super) async fn load_all(holders: &mut [impl AsMut<Self>], store: &dyn Store, now: &Now) {
        loop {
            let mut reads = Vec::with_capacity(holders.len());
            for Self { user, wanted, .. } in Self::waiting(holders) {
                reads.push(Read { owner: Owner::User(user.clone()), cells: wanted.clone() });
            }
            if reads.is_empty() {
                return;
            }
            let Loaded { mut values, failures } = match store.read(reads).await {
                Ok(loaded) => loaded,
                Err(failure) => {
                    let failure = Error::from(failure);
                    return Self::waiting(holders)
                        .for_each(|snapshot| snapshot.fail(failure.clone()));
                }
            };
            let mut rest = &mut values[..];
            for snapshot in Self::waiting(holders) {
                let own;
                (own, rest) = rest.split_at_mut(snapshot.wanted.len());
                let is_own =
                    |(partition, _): &&(Partition, _)| *partition == Partition::of(&snapshot.user);
                if let Some((_, failure)) = failures.iter().find(is_own) {
                    snapshot.fail(failure.clone().into());
                } else if let Err(failure) = snapshot.absorb(own, now) {
                    let user = quoted(snapshot.user.as_str());
                    let detail = format!("user {user}: {}", failure.detail);
                    snapshot.fail(StoreError { detail, ..failure }.into());
                }
            }
        }
    }

    fn waiting(holders: &mut [impl AsMut<Self>]) -> impl Iterator<Item = &mut Self> {
        holders.iter_mut().map(AsMut::as_mut).filter(|snapshot| !snapshot.wanted.is_empty())
    }

    /// Takes in the values of the wanted cells, the first of which is the account.
    fn absorb(&mut self, values: &mut [Value], now: &Now) -> store::Result<()> {
        self.reads = self.reads.saturating_add(1);
        let account = values[0].take();
        let state = match &mut self.state {
            Some(state) if state.cells[0].1 == account => state,
            Some(_) => {
                // The user was written between two loads, so all of it is read again as one.
                self.reset();
                return Ok(());
            }
            None => {
                let Account { profile, standing, books } =
                    stored::account::decode(account.as_deref())?;
                self.state.insert(State::new(History::new(profile, standing, now), books, account))
            }
        };
        for (cell, value) in self.wanted.drain(..).zip(values).skip(1) {
            state.take_in(cell, value.take())?;
        }
        if self.is_whole {
            self.want_the_rest();
        }
        Ok(())
    }

    /// A month may have been started, or a programme joined, since the user was listed.
    fn want_the_rest(&mut self) {
        let written = self.state.as_ref().and_then(|state| state.books.written_months);
        let lacking = written.map_or(0, |(first, last)| self.want_months(first, last));
        if lacking + self.want_standings() == 0
            && let Some(state) = &mut self.state
        {
            state.history.default.months.set_whole();
        }
    }

    fn want_months(&mut self, first: Month, last: Month) -> usize {
        let mut added = 0;
        for month in first.max(Month::FIRST).through(last) {
            let is_loaded =
                self.history().is_some_and(|user| user.default.months.signed(month).is_ok());
            if !is_loaded && self.want(Cell::Month(month)) {
                added += 1;
            }
        }
        added
    }

    fn want_standings(&mut self) -> usize {
        let Some(history) = self.history() else { return 0 };
        let joined = history.profile.joined.iter().copied();
        let lacking: Vec<ProgrammeId> = joined.filter(|&id| history.track(id).is_err()).collect();
        lacking.into_iter().filter(|id| self.want(Cell::Standing(id.0))).count()
    }

    /// Guesses how far back a run goes, ever more generously.
    fn want_run(&mut self, last: Month) -> usize {
        match self.reads {
            // After a write. Most runs that reach a 1st end in the month before.
            0 => self.want_months(last, last),
            1 => {
                let probes = RUN_PROBES.iter().map(|back| last.plus(-back));
                probes.map(|month| self.want_months(month, month)).sum()
            }
            2 => self.want_back_to(last, |month, covered| covered != MonthBits::all(month)),
            // Its gaps must have been excused.
            _ => self.want_back_to(last, |_, covered| covered.is_empty()),
        }
    }

    /// Back to the nearest loaded month whose signed and frozen days suggest that the run ends there.
    fn want_back_to(&mut self, last: Month, ends_run: fn(Month, MonthBits) -> bool) -> usize {
        let first = self.history().and_then(|history| {
            let (standing, months) = (&history.default.standing, history.default.months.loaded());
            let mut earlier = months.iter().filter(|&&(month, _)| month < last);
            earlier.rfind(|&&(month, signed)| {
                ends_run(month, signed | standing.marks_in(month).frozen)
            })
        });
        self.want_months(first.map_or(Month::FIRST, |&(month, _)| month), last)
    }
}
