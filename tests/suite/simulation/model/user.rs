use std::collections::{BTreeMap, BTreeSet};

use jiff::{Timestamp, tz::TimeZone};

use super::{
    Day, Days, Mark, Notice, Programme, calendar::Calendar, day_at, definition::MAX_FREEZES,
    end_of, month_of, standing::Standing, text,
};
use crate::support::{Value, json};

#[derive(Clone)]
pub struct User {
    pub now: Timestamp,
    pub today: Day,
    pub today_ends_at: Timestamp,
    pub zone: TimeZone,
    pub travel_days: BTreeSet<Day>,
    pub travelled_at: Option<Timestamp>,
    pub points: i64,
    pub cards: i64,
    /// By their names in the API.
    pub settings: Value,
    pub standings: BTreeMap<String, Standing>,
    /// The entries that the server has not shown as stored yet.
    pub ledger: Vec<Value>,
    /// The streaks that have ended, and have not had their notice yet.
    pub ended: Vec<Notice>,
}

pub fn amounts([points, freezes, cards]: [i64; 3]) -> Value {
    json!({ "points": points, "freezes": freezes, "makeUpCards": cards })
}

impl User {
    pub fn new(now: Timestamp, programmes: &[Programme]) -> Self {
        let today = day_at(&TimeZone::UTC, now);
        let keys = programmes.iter().map(|programme| programme.key.clone());
        Self {
            now,
            today,
            today_ends_at: end_of(today, &TimeZone::UTC),
            zone: TimeZone::UTC,
            travel_days: BTreeSet::new(),
            travelled_at: None,
            points: 0,
            cards: 0,
            settings: json!({ "timeZone": "UTC", "tier": null, "boardName": null, "blocked": false, "listed": true }),
            standings: keys.map(|key| (key, Standing::default())).collect(),
            ledger: Vec::new(),
            ended: Vec::new(),
        }
    }

    pub fn calendar<'a>(&'a self, programme: &'a Programme) -> Calendar<'a> {
        Calendar {
            programme,
            standing: &self.standings[&programme.key],
            travel_days: &self.travel_days,
            today: self.today,
            counts_revoked: false,
        }
    }

    pub fn standing(&mut self, programme: &Programme) -> &mut Standing {
        self.standings.get_mut(&programme.key).unwrap()
    }

    pub fn is_blocked(&self) -> bool {
        self.settings["blocked"] == true
    }

    pub fn set(&mut self, setting: &str, value: Value) {
        if self.settings[setting] != value {
            self.ledger.push(
                json!({ "kind": "SETTINGS_CHANGED", "setting": setting, "value": shown(&value) }),
            );
            self.settings[setting] = value;
        }
    }

    pub fn adjust(&mut self, programme: &Programme, change: [i64; 3]) -> Value {
        let [points, freezes, cards] = change;
        let held = self.standing(programme).freezes;
        if (points < 0 && self.points + points < 0) || held + freezes < 0 || self.cards + cards < 0
        {
            return json!({ "status": "INSUFFICIENT" });
        } else if held + freezes > MAX_FREEZES {
            return json!({ "status": "OVER_LIMIT" });
        }
        self.pay(programme, change);
        self.book("WALLET_ADJUSTED", programme, None, change, &[]);
        json!({ "status": "ADJUSTED" })
    }

    pub fn revoke(&mut self, programme: &Programme, days: Days) -> Value {
        let signed: Vec<Day> =
            days.filter(|&day| self.calendar(programme).is_signed(day)).collect();
        let mut unpaid = Vec::new();
        let mut total = [0; 3];
        for &day in &signed {
            self.standing(programme).days.insert(day, Mark::Revoked);
            let Some(payment) = self.standing(programme).payments.remove(&day) else {
                unpaid.push(text(day));
                self.book("CHECK_IN_REVOKED", programme, Some(day), [0; 3], &[]);
                continue;
            };
            let change = self.pay(programme, payment.gain.map(|amount| -amount));
            self.book("CHECK_IN_REVOKED", programme, Some(day), change, &payment.milestones);
            total = sum(total, change);
        }
        let dates: Vec<_> = signed.into_iter().map(text).collect();
        json!({ "dates": dates, "unpaidDates": unpaid, "change": amounts(total) })
    }

    pub fn prune(&mut self, programme: &Programme) {
        let streak = self.calendar(programme).streak();
        let reached = streak.map_or(self.today, |run| *run.days.start());
        let kept = programme.horizon.min(*month_of(reached).start());
        let standing = self.standing(programme);
        let still_there = standing.pruned_before.unwrap_or(Day::MIN);
        if standing.days.keys().any(|day| (still_there..kept).contains(day)) {
            standing.pruned_before = Some(kept);
        }
    }

    /// Returns what the wallet really gained, within its limits.
    pub(super) fn pay(&mut self, programme: &Programme, change: [i64; 3]) -> [i64; 3] {
        let held = self.standing(programme).freezes;
        let freezes = change[1].clamp(-held, MAX_FREEZES - held);
        let cards = change[2].max(-self.cards);
        self.points += change[0];
        self.standing(programme).freezes += freezes;
        self.cards += cards;
        [change[0], freezes, cards]
    }

    pub(super) fn book(
        &mut self,
        kind: &str,
        programme: &Programme,
        day: Option<Day>,
        change: [i64; 3],
        milestones: &[&str],
    ) {
        self.ledger.push(json!({
            "kind": kind,
            "programme": programme.key,
            "date": day.map(text),
            "change": amounts(change),
            "milestoneKeys": milestones,
        }));
    }
}

pub fn sum(one: [i64; 3], other: [i64; 3]) -> [i64; 3] {
    [0, 1, 2].map(|index| one[index] + other[index])
}

/// A setting's value, as the ledger writes it.
fn shown(value: &Value) -> Value {
    match value {
        Value::Bool(is_set) => is_set.to_string().into(),
        _ => value.clone(),
    }
}
