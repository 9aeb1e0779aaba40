//! What those who run the programmes do.

use jiff::tz::TimeZone;
use rand::{
    RngExt,
    seq::{IndexedRandom, IteratorRandom},
};

use super::range_arguments;
use crate::{
    simulation::{
        Simulation,
        model::{
            self, BOARDS, Definition, LONG_AGO, Programme, day_at, first_new_day,
            first_unfinished_day,
        },
    },
    support::*,
};

impl Simulation {
    pub async fn create_programmes(&mut self) {
        let daily = model::daily(self.rng.random());
        let weekly = model::weekly(self.rng.random_range(0..7));
        self.create("default", daily).await;
        self.create("weekly", weekly).await;
        self.create("goal", model::goal()).await;
        self.create_campaign().await;
    }

    /// All but the campaigns that ended more than a month ago.
    pub fn recent_programmes(&self) -> Vec<Programme> {
        let month_ago = day_at(&TimeZone::UTC, self.now) - 35;
        let is_recent = |programme: &&Programme| programme.rules.to.is_none_or(|to| to > month_ago);
        self.programmes.iter().filter(is_recent).cloned().collect()
    }

    pub(super) async fn edit_programme(&mut self) {
        let newest = self.programmes.last().unwrap();
        let is_over = newest.rules.to.unwrap() < first_unfinished_day(self.now);
        if is_over && self.rng.random_bool(0.3) {
            return self.create_campaign().await;
        }
        let key = self.recent_programmes().choose(&mut self.rng).unwrap().key.clone();
        let index = self.programmes.iter().position(|programme| programme.key == key).unwrap();
        let old = self.programmes[index].clone();
        let rules = self.edited(old.rules.clone());
        if rules.to_json() == old.rules.to_json() {
            return self.save(&key, &rules, old.version, "UNCHANGED").await;
        }
        self.save(&key, &rules, old.version, "SAVED").await;
        self.programmes[index].edit(rules, self.now);
        self.excuse_unsent_notices(&old);
    }

    pub(super) async fn excuse_everyone(&mut self) {
        let first = self.recent_day(0) + self.rng.random_range(0..3);
        let days = self.days_from(first);
        let (argument, indexes) = self.one_programme_or_all();
        let field = format!(
            r#"excuseEveryone({argument} {}, reason: "outage") {{ programmes {{ key }} }}"#,
            range_arguments(&days)
        );
        self.write(&self.app, &field, &json!({})).await;
        for index in indexes {
            let old = self.programmes[index].clone();
            self.programmes[index].excused.extend(days.clone());
            for user in &mut self.users {
                let before = user.clone();
                user.take_excuse(&self.programmes[index], before.calendar(&old), days.clone());
            }
        }
    }

    pub(super) async fn cancel_excuse(&mut self) {
        let first_new = first_new_day(self.now);
        let days = first_new - 2..=first_new + self.rng.random_range(0..5);
        let (argument, indexes) = self.one_programme_or_all();
        let field = format!(
            "cancelExcuse({argument} {}) {{ programmes {{ key }} }}",
            range_arguments(&days)
        );
        self.write(&self.app, &field, &json!({})).await;
        for index in indexes {
            self.programmes[index].excused.retain(|day| !(first_new..=*days.end()).contains(day));
        }
    }

    fn edited(&mut self, mut rules: Definition) -> Definition {
        let rng = &mut self.rng;
        let first_new = first_new_day(self.now);
        if rules.to.is_some_and(|to| to < first_unfinished_day(self.now)) {
            rules.archived = !rules.archived;
            return rules;
        }
        match rng.random_range(0..7) {
            0 => {
                rules.ladder =
                    (0..rng.random_range(1..6)).map(|_| rng.random_range(1..30)).collect()
            }
            1 => rules.milestones[0].days = rng.random_range(2..9),
            2 => rules.boards = BOARDS.into_iter().filter(|_| rng.random_bool(0.7)).collect(),
            3 => {
                rules.streak_ended = rng.random_bool(0.6);
                rules.at_risk_hours = rules.streak_ended.then(|| rng.random_range(1..=23));
            }
            4 if rules.to.is_some_and(|to| to >= first_new) => {
                rules.to = Some(first_new.max(rules.from.unwrap()) + rng.random_range(0..15));
            }
            _ if rules.days_a_week.is_some() => rules.days_a_week = Some(rng.random_range(2..=6)),
            _ => {
                let count = rng.random_range(0..3);
                rules.rest_weekdays = (0..7).sample(rng, count);
                rules.rest_weekdays.sort();
            }
        }
        rules
    }

    async fn create_campaign(&mut self) {
        let from = first_new_day(self.now) + self.rng.random_range(-3..4);
        self.create(&format!("campaign-{}", self.programmes.len()), model::campaign(from)).await;
    }

    async fn create(&mut self, key: &str, rules: Definition) {
        self.save(key, &rules, 0, "SAVED").await;
        let horizon = self.programmes.first().map_or(LONG_AGO, |programme| programme.horizon);
        self.programmes.push(Programme::new(key, rules, horizon, self.now));
        for user in &mut self.users {
            user.standings.insert(key.to_owned(), Default::default());
        }
    }

    async fn save(&self, key: &str, rules: &Definition, version: u32, status: &str) {
        println!("save {key}: {}", rules.to_json());
        let reply = self.app.try_save(key, rules.to_json(), version).await;
        assert_eq!(reply["data"]["saveProgramme"]["status"], status, "{reply}");
    }

    /// The `programme` argument, if any, and the places of the programmes that it means.
    fn one_programme_or_all(&mut self) -> (String, Vec<usize>) {
        let key = self.rng.random_bool(0.5).then(|| self.any_programme().key);
        let is_meant = |&index: &usize| {
            let programme = &self.programmes[index];
            !programme.rules.archived && key.as_ref().is_none_or(|key| *key == programme.key)
        };
        let indexes = (0..self.programmes.len()).filter(is_meant).collect();
        (key.map(|key| format!("programme: {key:?},")).unwrap_or_default(), indexes)
    }
}
