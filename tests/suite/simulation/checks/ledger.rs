//! A user's ledger and events: each entry is expected, they add up, and nothing is paid twice.

use std::collections::BTreeSet;

use super::{CONSUMER, Seen, differences};
use crate::{simulation::Simulation, support::*};

const LINE: &str = "kind programme date milestoneKeys change { points freezes makeUpCards }";

impl Simulation {
    pub(super) async fn check_ledger(&mut self, id: usize) {
        let (stored, due) = self.read_new_entries(id).await;
        let user = &mut self.users[id];
        for entry in &stored {
            cross_off(&mut user.ledger, entry);
        }
        // The rest must be shown as due, and stay expected until a write has stored them.
        let mut unstored = user.ledger.clone();
        for entry in &due {
            assert!(entry["kind"].as_str().unwrap().starts_with("FREEZE_"), "no id: {entry}");
            cross_off(&mut unstored, entry);
        }
        assert!(unstored.is_empty(), "the ledger lacks {}", json!(unstored));
        self.seen[id].ledger.extend(stored);

        let entries: Vec<&Value> = self.seen[id].ledger.iter().chain(&due).collect();
        let mut points = 0;
        for entry in &entries {
            points += entry["change"]["points"].as_i64().unwrap();
            assert_eq!(entry["points"], points, "{entry}");
        }
        assert_eq!(points, user.points);
        assert_eq!(total(&entries, "makeUpCards"), user.cards);
        for (key, standing) in &user.standings {
            let own: Vec<_> =
                entries.iter().copied().filter(|entry| entry["programme"] == *key).collect();
            assert_eq!(total(&own, "freezes"), standing.freezes, "the freezes of {key}");
        }

        self.read_events().await;
        check_events_match_ledger(&self.seen[id]);
        check_nothing_is_paid_twice(&self.seen[id].events);
    }

    /// The user has just been erased, so their events must add up to nothing.
    pub async fn check_erasure(&mut self, id: usize) {
        self.read_events().await;
        let seen = std::mem::take(&mut self.seen[id]);
        let events: Vec<&Value> = seen.events.iter().collect();
        assert_eq!(events.last().unwrap()["kind"], "USER_ERASED");
        assert_eq!(["points", "freezes", "makeUpCards"].map(|name| total(&events, name)), [0; 3]);
    }

    pub(super) async fn read_events(&mut self) {
        let selection = format!("userId streakLength {LINE}");
        for event in self.app.drain_fields(CONSUMER, &selection).await {
            let id: usize = event["userId"].as_str().unwrap().parse().unwrap();
            match event["kind"].as_str().unwrap() {
                "STREAK_AT_RISK" | "STREAK_ENDED" => self.check_notice(id, &event),
                _ => self.seen[id].events.push(event),
            }
        }
    }

    /// The entries stored since the last look, and those that are only due, each oldest first.
    async fn read_new_entries(&self, id: usize) -> (Vec<Value>, Vec<Value>) {
        let newest_seen = self.seen[id].ledger.last();
        let mut entries = Vec::new();
        let mut cursor = Value::Null;
        'pages: loop {
            let selection = format!(
                "ledger(first: 8, after: {cursor}) {{ nodes {{ id points setting value {LINE} }} cursor hasMore }}"
            );
            let mut page = self.app.read(&id.to_string(), &selection).await["ledger"].take();
            for entry in page["nodes"].as_array().unwrap() {
                if Some(entry) == newest_seen {
                    break 'pages;
                }
                entries.insert(0, entry.clone());
            }
            if page["hasMore"] == false {
                break;
            }
            cursor = page["cursor"].take();
        }
        entries.into_iter().partition(|entry| !entry["id"].is_null())
    }
}

/// The order is not compared, since timers and passes store freezes when they will.
fn cross_off(expected: &mut Vec<Value>, entry: &Value) {
    match expected.iter().position(|other| differences("", entry, other).is_empty()) {
        Some(index) => drop(expected.remove(index)),
        None => panic!("the ledger has {entry}, and the model only {}", json!(expected)),
    }
}

fn total(entries: &[&Value], amount: &str) -> i64 {
    entries.iter().map(|entry| entry["change"][amount].as_i64().unwrap()).sum()
}

/// Events were read later, so they may end with freezes that a timer has stored in between.
fn check_events_match_ledger(seen: &Seen) {
    let mut events = seen.events.iter();
    for entry in seen.ledger.iter().filter(|entry| entry["kind"] != "SETTINGS_CHANGED") {
        let event = events.next().unwrap_or_else(|| panic!("{entry} has no event"));
        for name in ["kind", "programme", "date", "milestoneKeys", "change"] {
            assert_eq!(event[name], entry[name], "{event} is not {entry}");
        }
    }
    for event in events {
        assert!(event["kind"].as_str().unwrap().starts_with("FREEZE_"), "{event} has no entry");
    }
}

fn check_nothing_is_paid_twice(events: &[Value]) {
    let mut days = BTreeSet::new();
    let mut once_ever = BTreeSet::new();
    for event in
        events.iter().filter(|event| event["kind"] == "CHECKED_IN" || event["kind"] == "MADE_UP")
    {
        let programme = event["programme"].as_str();
        let keys = event["milestoneKeys"].as_array().unwrap();
        if !days.insert((programme, event["date"].as_str())) {
            let is_for_nothing = keys.is_empty() && event["change"]["points"] == 0;
            assert!(is_for_nothing, "a day was paid again: {event}");
        }
        for _ in keys.iter().filter(|&key| key == "first") {
            assert!(once_ever.insert(programme), "a milestone was paid again: {event}");
        }
    }
}
