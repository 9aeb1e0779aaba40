//! Where a change's events go: into the user's ledger, and into the log for consumers.

use super::{Cause, Committer, Writer};
use crate::{
    domain::{
        Event, EventKind, UserId,
        writes::{Change, Extent},
    },
    service::{
        Code, LoggedEvent, Result, ledger,
        snapshot::State,
        stored::{self, account::Books, ledger::chunk_name},
    },
    store::{Action, Cell, Commit, Edit, Shelf},
};

/// So that no user can fill their ledger.
const MOST_SETTINGS_CHANGES_A_DAY: u8 = 20;

pub fn add_ledger_entries(
    committer: &Committer<'_>,
    before: &State,
    change: &Change,
    cause: &Cause,
    books: &mut Books,
    commit: &mut Commit,
) -> Result<()> {
    let Committer { service, now, .. } = *committer;
    if change.extent == Extent::Erasure {
        return Ok(());
    }
    let mut points = before.history.profile.points;
    let mut spill = |books: &mut Books, points: i32| {
        let (number, chunk) = books.ledger.spill(points, ledger::expiry(&service.record, now));
        let cell = Cell::Record(Shelf::Ledger, chunk_name(number));
        commit.edits.push(Edit::unguarded(cell, Action::Put(chunk)));
    };
    if !service.record.ledger_enabled {
        // The tail's balances are worked out from the wallet, which is about to leave them behind.
        if !books.ledger.bytes.is_empty() {
            spill(books, points);
        }
        return Ok(());
    }
    for event in change.events.iter().filter(|event| !event.kind.is_notice()) {
        if event.kind == EventKind::SettingsChanged && cause.writer == Writer::User {
            count_settings_change(committer, books)?;
        }
        points = points.saturating_add(event.change.points);
        let cause = cause_of(event, cause);
        let actor = cause.and_then(|cause| cause.actor.as_deref());
        let reason = cause.and_then(|cause| cause.reason.as_deref());
        if books.ledger.push(event, now.instant, actor, reason)? {
            spill(books, points);
        }
    }
    books.settings_changes.take_if(|(date, _)| *date != now.today.date);
    Ok(())
}

fn count_settings_change(committer: &Committer<'_>, books: &mut Books) -> Result<()> {
    // The server's date, since a change of zone can move the user's.
    let today = committer.now.today.date;
    let so_far =
        books.settings_changes.filter(|&(date, _)| date == today).map_or(0, |(_, count)| count);
    if so_far >= MOST_SETTINGS_CHANGES_A_DAY {
        return Err(Code::LimitExceeded.because(format!(
            "a user may change their settings {MOST_SETTINGS_CHANGES_A_DAY} times a day"
        )));
    }
    books.settings_changes = Some((today, so_far + 1));
    Ok(())
}

/// Only those that some consumer is given.
pub fn add_events(
    committer: &Committer<'_>,
    user: &UserId,
    change: &Change,
    cause: &Cause,
    commit: &mut Commit,
) {
    let Committer { catalogue, now, .. } = *committer;
    for event in change.events.iter().filter(|event| event.kind.is_for_consumers()) {
        if !catalogue.consumers.values().any(|consumer| consumer.wants(event.kind)) {
            continue;
        }
        let cause = cause_of(event, cause);
        commit.events.push(stored::event::encode(LoggedEvent {
            id: rand::random(),
            user: user.clone(),
            at: now.instant,
            kind: event.kind,
            programme: event.programme.map(|id| catalogue.get(id).key.as_str().into()),
            date: event.date,
            place: event.place,
            rung: event.rung,
            streak_length: event.streak_length,
            milestone_keys: event.milestone_keys.clone(),
            change: event.change,
            reason: cause.and_then(|cause| cause.reason.clone()),
            idempotency_key: cause.and_then(|cause| cause.idempotency_key.clone()),
        }));
    }
}

fn cause_of<'a>(event: &Event, cause: &'a Cause) -> Option<&'a Cause> {
    Some(cause).filter(|_| !event.kind.is_automatic())
}
