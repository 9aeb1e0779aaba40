use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::{StoredAmounts, version_1};
use crate::{
    domain::{Day, EventKind, Instant, UserId},
    service::LoggedEvent,
    store::Result,
};

const VERSION: u8 = 2;

/// In every version these hold the version and half of the random id, and so tell events apart.
pub const TELLING_BYTES: usize = 9;

#[derive(Serialize, Deserialize)]
#[serde(remote = "EventKind")]
pub(super) enum StoredKind {
    CheckedIn,
    MadeUp,
    FreezeUsed,
    WalletAdjusted,
    UserErased,
    FreezeReturned,
    CheckInRevoked,
    StreakAtRisk,
    StreakEnded,
    SettingsChanged,
}

#[derive(Serialize, Deserialize)]
struct StoredEvent {
    id: [u8; 16],
    user: UserId,
    at: Instant,
    #[serde(with = "StoredKind")]
    kind: EventKind,
    programme: Option<CompactString>,
    date: Option<Day>,
    place: Option<u32>,
    rung: Option<u32>,
    streak_length: Option<u32>,
    milestone_keys: Vec<String>,
    change: StoredAmounts,
    reason: Option<String>,
    idempotency_key: Option<String>,
}

pub fn encode(event: LoggedEvent) -> Vec<u8> {
    let stored = StoredEvent {
        id: event.id,
        user: event.user,
        at: event.at,
        kind: event.kind,
        programme: event.programme,
        date: event.date,
        place: event.place,
        rung: event.rung,
        streak_length: event.streak_length,
        milestone_keys: event.milestone_keys,
        change: event.change.into(),
        reason: event.reason,
        idempotency_key: event.idempotency_key,
    };
    super::encode(VERSION, &stored)
}

pub fn decode(bytes: &[u8]) -> Result<LoggedEvent> {
    if bytes.first() == Some(&version_1::VERSION) {
        return version_1::event(bytes);
    }
    let stored: StoredEvent = super::decode(VERSION, bytes)?;
    Ok(LoggedEvent {
        id: stored.id,
        user: stored.user,
        at: stored.at,
        kind: stored.kind,
        programme: stored.programme,
        date: stored.date,
        place: stored.place,
        rung: stored.rung,
        streak_length: stored.streak_length,
        milestone_keys: stored.milestone_keys,
        change: stored.change.into(),
        reason: stored.reason,
        idempotency_key: stored.idempotency_key,
    })
}
