//! From a decided change to a commit, and from the store's verdict to what happens next.

use std::time::Duration;

use super::{
    Code, Error, Result, Snapshot,
    codec::{self, LoggedEvent},
    write::Write,
};
use crate::{
    domain::{Change, Event, EventKind, MonthBits, Now, Removal, UserId, quoted},
    store::{Action, Cell, Commit, Edit, Guard, Owner, Shelf, Value, Verdict},
};

pub(super) const MAX_ATTEMPTS: u32 = 50;

/// The commit that stores a change and its events; with no change, one that only checks.
pub(super) fn commit(
    snapshot: &Snapshot,
    change: Option<&Change>,
    now: &Now,
    write: Option<&Write>,
) -> Commit {
    let logged = |event: &Event| {
        // Freezes fell due by themselves, whichever write happens to store them.
        let cause = write.filter(|_| event.kind != EventKind::FreezeUsed);
        codec::encode(&LoggedEvent {
            id: rand::random(),
            user: snapshot.user.clone(),
            at: now.instant,
            event: event.clone(),
            reason: cause.and_then(|write| write.reason.clone()),
            idempotency_key: cause.and_then(|write| Some(write.retry.as_ref()?.key.clone())),
        })
    };
    let events = change.iter().flat_map(|change| &change.events).map(logged).collect();
    Commit {
        edits: edits(snapshot, change, now),
        events,
        runs_when_full: change.is_none_or(|change| change.removal.is_some()),
        ..Commit::new(Owner::User(snapshot.user.clone()), now.instant)
    }
}

/// The edits that store a change, provided that every loaded cell is still as it was read.
fn edits(snapshot: &Snapshot, change: Option<&Change>, now: &Now) -> Vec<Edit> {
    let guarded = |(cell, value): &(Cell, Value)| {
        let action = change.map_or(Action::Keep, |change| action(cell, value.as_deref(), change));
        Edit { cell: cell.clone(), guard: Guard::Is(value.clone()), action }
    };
    let mut edits: Vec<Edit> = snapshot.cells().iter().map(guarded).collect();
    if change.is_some_and(|change| change.removal == Some(Removal::Everything)) {
        // Computed, never matched: `*` is an id too.
        let cells =
            Snapshot::possible_months(now).map(Cell::Month).chain([Cell::Shelf(Shelf::Receipts)]);
        let unread = cells.filter(|cell| snapshot.cells().iter().all(|(read, _)| read != cell));
        edits.extend(unread.map(|cell| Edit::unguarded(cell, Action::Delete)));
    }
    edits
}

fn action(cell: &Cell, stored: Option<&[u8]>, change: &Change) -> Action {
    let is_removed = |month| match change.removal {
        Some(Removal::MonthsBefore(kept_from)) => month < kept_from,
        removal => removal.is_some(),
    };
    match *cell {
        Cell::Account => match codec::encode_account(change.after.account()) {
            same if same.as_deref() == stored => Action::Keep,
            Some(bytes) => Action::Put(bytes),
            None => Action::Delete,
        },
        Cell::Month(month) if is_removed(month) => Action::Delete,
        Cell::Month(month) => {
            let stored = stored.unwrap_or_default();
            let added = change.after.signed(month).unwrap_or_default()
                - MonthBits::from_stored(stored, month);
            if added.is_empty() { Action::Keep } else { Action::Put(added.added_to(stored)) }
        }
        _ => Action::Keep,
    }
}

pub(super) fn is_stored(verdict: Verdict, user: &UserId) -> Result<bool> {
    match verdict {
        Verdict::Stored => Ok(true),
        Verdict::Conflict | Verdict::Outdated => Ok(false),
        Verdict::Failed(failure) => Err(failure.into()),
        Verdict::WrongType => Err(Code::Unavailable.because(format!(
            "a month's key of user {} holds something other than a bitmap",
            quoted(user.as_str())
        ))),
    }
}

/// Random, so that processes which keep meeting fall out of step.
pub(super) async fn back_off(attempt: u32) {
    if attempt > 0 {
        tokio::time::sleep(Duration::from_millis(rand::random_range(0..=attempt.min(20).into())))
            .await;
    }
}

pub(super) fn contended() -> Error {
    Code::Unavailable.because("other writers kept changing this user; nothing was stored")
}
