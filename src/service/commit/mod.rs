//! From a decided change to the commit that stores it, with all that follows from it: ledger
//! entries, events, counts, scores and timers.

mod cells;
mod indexes;
mod records;

use compact_str::CompactString;
use smallvec::SmallVec;

use super::{Call, Catalogue, Service, Snapshot, snapshot::State, write::Stop};
use crate::{
    domain::{
        Event, EventKind, Need, Now, ProgrammeId,
        writes::{Change, Extent},
    },
    store::{Action, Commit, Edit, Guard, Name, Owner, Score},
};

/// Who makes a write, and why.
#[derive(Default)]
pub(super) struct Cause {
    pub writer: Writer,
    pub actor: Option<CompactString>,
    pub reason: Option<String>,
    pub idempotency_key: Option<String>,
}

#[derive(Default, PartialEq)]
pub(super) enum Writer {
    /// A request by the user, for themselves.
    User,
    /// Any other request.
    Staff,
    #[default]
    Command,
    Pass,
    /// From this index.
    Timer(Name),
}

impl Cause {
    pub fn of(call: &Call, reason: Option<String>) -> Self {
        let writer = if call.acts_for_itself() { Writer::User } else { Writer::Staff };
        Self { writer, actor: call.caller.actor.clone(), reason, idempotency_key: None }
    }

    pub fn by(writer: Writer) -> Self {
        Self { writer, ..Self::default() }
    }
}

/// What holds once a commit is stored.
pub(super) struct Prepared {
    /// Only a request goes on to read its user.
    pub after: Option<Box<State>>,
    pub revision: u32,
    /// The programme and the points of each day that it signs.
    pub signings: SmallVec<[(ProgrammeId, i32); 1]>,
}

#[derive(Clone, Copy)]
pub(super) struct Committer<'a> {
    pub service: &'a Service,
    pub catalogue: &'a Catalogue,
    pub now: &'a Now,
}

impl Committer<'_> {
    pub fn prepare(
        &self,
        snapshot: &Snapshot,
        mut change: Change,
        cause: &Cause,
    ) -> Result<(Commit, Prepared), Stop> {
        let before = snapshot.state()?;
        let mut books = before.books.clone();
        let mut commit = self.empty(snapshot);
        commit.runs_when_full = matches!(change.extent, Extent::Pruning | Extent::Erasure);

        if let Some(pass) = self.catch_up(snapshot, before, &mut change, cause)? {
            books.pass = pass;
        }
        indexes::add_scores(
            self,
            &before.history,
            &mut change,
            &mut commit,
            books.pass != before.books.pass,
        )?;
        indexes::add_counts(self, before, &change, books.pass, &mut commit)?;
        records::add_ledger_entries(self, before, &change, cause, &mut books, &mut commit)?;
        records::add_events(self, &snapshot.user, &change, cause, &mut commit);
        let account = cells::add_edits(self, snapshot, &change, cause, &mut books, &mut commit)?;

        let signings = change.events.iter().filter_map(signing).collect();
        let revision = books.revision;
        let is_request = matches!(cause.writer, Writer::User | Writer::Staff);
        let after = is_request.then(|| State::new(change.after, books, account));
        Ok((commit, Prepared { after, revision, signings }))
    }

    /// The commit, if any, that a write needs although it changes nothing.
    pub fn check(&self, snapshot: &Snapshot, cause: &Cause) -> Option<Commit> {
        let mut commit = Commit { runs_when_full: true, ..self.empty(snapshot) };
        match &cause.writer {
            // The answer may rest on a write that a failover could still undo.
            Writer::User | Writer::Staff if self.service.store.reads_ahead_of_durability() => {}
            // Its user has gone.
            Writer::Timer(index) => commit.scores.push(Score { index: index.clone(), score: None }),
            _ => return None,
        }
        for (cell, value) in snapshot.cells() {
            let guard = Guard::Is(value.clone());
            commit.edits.push(Edit { cell: cell.clone(), guard, action: Action::Keep });
        }
        Some(commit)
    }

    fn empty(&self, snapshot: &Snapshot) -> Commit {
        let mut commit = Commit::new(Owner::User(snapshot.user.clone()), self.now.instant);
        commit.catalogue_version = Some(self.catalogue.version);
        commit
    }

    /// Does a pass's work for this user, if that falls to this write, and returns its number. A pass
    /// may not meet a user whose account is newer than it, so the write that makes one does this.
    fn catch_up(
        &self,
        snapshot: &Snapshot,
        before: &State,
        change: &mut Change,
        cause: &Cause,
    ) -> Result<Option<u32>, Need> {
        let Some(pass) = &self.catalogue.pass else { return Ok(None) };
        let is_its_turn = cause.writer == Writer::Pass || !snapshot.has_account();
        if !is_its_turn || before.books.pass >= pass.number || change.extent == Extent::Erasure {
            return Ok(None);
        }
        for user in before.history.in_joined(&self.catalogue.programmes, self.now)? {
            if pass.programmes.contains(&user.programme().id) {
                change.settle(user)?;
            }
        }
        Ok(Some(pass.number))
    }
}

fn signing(event: &Event) -> Option<(ProgrammeId, i32)> {
    let signs = matches!(event.kind, EventKind::CheckedIn | EventKind::MadeUp);
    Some((event.programme.filter(|_| signs)?, event.reward.points))
}
