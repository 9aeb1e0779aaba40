//! The edits that store a user's next state.
//!
//! Only the account and the months that change are guarded. Every write raises the account's
//! revision, so that stands for the rest; a month has a guard of its own since other programs and
//! imports write those without an account. A user who has none is guarded by all the months that were
//! found, since erasing them leaves the account as it was.

use super::{Cause, Committer};
use crate::{
    domain::{
        Month, MonthBits, Need, Profile, ProgrammeId, Standing,
        writes::{Change, Extent},
    },
    service::{
        Snapshot,
        stored::{self, account::Books},
    },
    store::{Action, Cell, Commit, Edit, Guard, Shelf, Value},
};

/// Returns the account as they leave it.
pub fn add_edits(
    committer: &Committer<'_>,
    snapshot: &Snapshot,
    change: &Change,
    cause: &Cause,
    books: &mut Books,
    commit: &mut Commit,
) -> Result<Value, Need> {
    let stored_account = Guard::Is(snapshot.stored(&Cell::Account).map(<[u8]>::to_vec));
    if change.extent == Extent::Erasure {
        commit.edits.push(Edit {
            cell: Cell::Account,
            guard: stored_account,
            action: Action::Delete,
        });
        add_erasure(committer, snapshot, change, commit);
        *books = Books::default();
        return Ok(None);
    }

    let after = &change.after;
    let needs_account = snapshot.has_account()
        || cause.idempotency_key.is_some()
        || after.profile != Profile::default()
        || after.default.standing != Standing::default()
        || *books != Books::default();
    for (cell, stored) in snapshot.cells() {
        let Cell::Month(month) = *cell else { continue };
        if let Some(edit) = month_edit(month, stored, after.default.months.signed(month)?, change) {
            if needs_account && matches!(edit.action, Action::Put(_)) {
                let (first, last) = books.written_months.unwrap_or((month, month));
                books.written_months = Some((first.min(month), last.max(month)));
            }
            commit.edits.push(edit);
        } else if stored.is_some() && !snapshot.has_account() {
            let guard = Guard::Is(stored.clone());
            commit.edits.push(Edit { cell: cell.clone(), guard, action: Action::Keep });
        }
    }
    if let Some(pruned) = after.default.standing.pruned {
        let kept = books.written_months.filter(|&(_, last)| last >= pruned.kept_from);
        books.written_months = kept.map(|(first, last)| (first.max(pruned.kept_from), last));
    }
    for &id in change.programmes.iter().filter(|&&id| id != ProgrammeId::DEFAULT) {
        let standing = stored::standing::encode(after.track(id)?);
        commit.edits.push(Edit::unguarded(Cell::Standing(id.0), Action::Put(standing)));
    }

    let mut account = None;
    if needs_account {
        books.revision = books.revision.wrapping_add(1);
        account = Some(stored::account::encode(&after.profile, &after.default.standing, books));
    }
    let action = account.clone().map_or(Action::Keep, Action::Put);
    commit.edits.push(Edit { cell: Cell::Account, guard: stored_account, action });
    Ok(account)
}

/// Nothing, if the month stays as it is. Whatever else its value holds is left alone.
fn month_edit(month: Month, stored: &Value, signed: MonthBits, change: &Change) -> Option<Edit> {
    let bytes = stored.as_deref().unwrap_or_default();
    let kept_from = change.after.default.standing.pruned.map(|pruned| pruned.kept_from);
    let is_pruned =
        change.extent == Extent::Pruning && kept_from.is_some_and(|first| month < first);
    let action = if is_pruned && stored.is_some() {
        Action::Delete
    } else if signed == MonthBits::from_stored(bytes, month) {
        return None;
    } else {
        let bytes = signed.written_over(bytes, month);
        if bytes.iter().all(|&byte| byte == 0) { Action::Delete } else { Action::Put(bytes) }
    };
    Some(Edit { cell: Cell::Month(month), guard: Guard::Is(stored.clone()), action })
}

/// Keys are computed, never matched: `*` is an id too.
fn add_erasure(
    committer: &Committer<'_>,
    snapshot: &Snapshot,
    change: &Change,
    commit: &mut Commit,
) {
    for month in Snapshot::possible_months(committer.now) {
        let cell = Cell::Month(month);
        // Those that were read have been taken off the counts.
        let read = snapshot.cells().iter().find(|(read, _)| *read == cell);
        let guard = read.map_or(Guard::Any, |(_, value)| Guard::Is(value.clone()));
        commit.edits.push(Edit { cell, guard, action: Action::Delete });
    }
    let others = change.programmes.iter().filter(|&&id| id != ProgrammeId::DEFAULT);
    let shelves = [Shelf::Receipts, Shelf::Ledger].map(Cell::Shelf);
    for cell in others.map(|id| Cell::Standing(id.0)).chain(shelves) {
        commit.edits.push(Edit::unguarded(cell, Action::Delete));
    }
}
