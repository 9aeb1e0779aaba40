//! What the service calls its indexes, counters and shared cells. The names are part of the format.
//!
//! An index's name has the version of the programme that turned it on, so that one which is turned
//! off and on again starts empty. A month is its number from 2010-01.

use super::WebhookId;
use crate::{
    domain::{Board, Month, Programme, ProgrammeId},
    store::Name,
};

fn name(kind: &str, numbers: &[i64]) -> Name {
    let mut name = Name::new(kind);
    for &number in numbers {
        name.push(':');
        name.push_str(itoa::Buffer::new().format(number));
    }
    name
}

/// The kind and the numbers of a name.
pub fn parts(name: &str) -> Option<(&str, Vec<i64>)> {
    let (kind, numbers) = name.split_once(':')?;
    Some((kind, numbers.split(':').map(|number| number.parse().ok()).collect::<Option<_>>()?))
}

pub const COUNTS: &str = "counts";
pub const TIMERS: &str = "timers";
pub const RETRIES: &str = "retries";

/// A counter for each day of the month.
pub fn counts(generation: u32, id: ProgrammeId, month: Month) -> Name {
    name(COUNTS, &[generation.into(), id.0.into(), i32::from(month).into()])
}

/// Scored by the instant at which each is due.
pub fn timers(programme: &Programme) -> Option<Name> {
    Some(name(TIMERS, &[programme.id.0.into(), programme.timers_since?.into()]))
}

pub fn board_kind(board: Board) -> &'static str {
    match board {
        Board::Streak => "streak",
        Board::MonthDays => "days",
        Board::MonthPoints => "points",
    }
}

/// Scores are negated there, since an index lists its lowest first.
pub fn board(programme: &Programme, board: Board, month: Option<Month>) -> Option<Name> {
    let (id, since) = (programme.id.0.into(), programme.board_since(board)?.into());
    Some(match month {
        Some(month) => name(board_kind(board), &[id, since, i32::from(month).into()]),
        None => name(board_kind(board), &[id, since]),
    })
}

/// The users who have events held for a webhook, scored by when their next try is due.
pub fn retries(webhook: WebhookId) -> Name {
    name(RETRIES, &[webhook.0])
}

/// Counts what is held for a webhook.
pub fn held(webhook: WebhookId) -> Name {
    name("held", &[webhook.0])
}

/// A definition as it was saved.
pub fn version(id: ProgrammeId, version: u32) -> Name {
    name("versions", &[id.0.into(), version.into()])
}
