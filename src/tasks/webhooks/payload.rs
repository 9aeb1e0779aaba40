//! A delivery's body. A test holds `data` to every field of the API's SignEvent.

use serde_json::json;

use crate::{
    domain::{EventKind, Instant, WalletChange},
    service::LoggedEvent,
};

pub fn body(event: &LoggedEvent) -> String {
    let (at, change) = (event.at.to_string(), event.change);
    let body = json!({
        "type": event.kind,
        "timestamp": at,
        "data": {
            "id": hex::encode(event.id),
            "kind": event.kind,
            "userId": event.user.as_str(),
            "at": at,
            "programme": event.programme,
            "date": event.date.map(|date| date.to_string()),
            "streak": event.place,
            "rung": event.rung,
            "streakLength": event.streak_length,
            "milestoneKeys": event.milestone_keys,
            "reason": event.reason,
            "idempotencyKey": event.idempotency_key,
            "change": {
                "points": change.points,
                "freezes": change.freezes,
                "makeUpCards": change.make_up_cards,
            },
        },
    });
    body.to_string()
}

pub fn sample(kind: EventKind, at: Instant) -> LoggedEvent {
    LoggedEvent {
        id: rand::random(),
        user: "daybit-test".parse().expect("it is a valid id"),
        at,
        kind,
        programme: None,
        date: None,
        place: None,
        rung: None,
        streak_length: None,
        milestone_keys: Vec::new(),
        change: WalletChange::NONE,
        reason: Some("a sample from daybit webhook test".into()),
        idempotency_key: None,
    }
}
