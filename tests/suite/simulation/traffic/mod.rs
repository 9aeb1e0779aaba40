//! Random things for users and operators to do. Each is done to the server and to the model.

mod check_ins;
mod data;
mod programmes;
mod support;

use jiff::{SignedDuration, Timestamp};
use rand::{RngExt, seq::IndexedRandom};

use super::{
    Simulation,
    checks::assert_agrees,
    model::{Day, Days, Programme, text},
};
use crate::support::*;

/// A keyed write whose result was kept.
pub struct Kept {
    user: usize,
    token: String,
    field: String,
    payload: Value,
    until: Timestamp,
}

impl Simulation {
    pub async fn act(&mut self, id: usize) {
        match self.rng.random_range(0..200) {
            0..90 => self.visit(id).await,
            90..112 => self.deliver(id).await,
            112..128 => self.make_up(id).await,
            128..142 => self.adjust_wallet(id).await,
            142..150 => self.set_zone(id).await,
            150..157 => self.pause(id).await,
            157..159 => self.resume(id).await,
            159..164 => self.revoke(id).await,
            164..170 => self.update_user(id).await,
            170..175 => self.excuse_everyone().await,
            175..177 => self.cancel_excuse().await,
            177..187 => self.edit_programme().await,
            187..191 => self.import(id).await,
            191 => self.prune().await,
            192..194 => self.start_pass().await,
            194 => self.erase(id).await,
            _ => self.replay().await,
        }
    }

    async fn write(&self, client: &Client, field: &str, expected: &Value) {
        println!("{}", field.split(") {").next().unwrap());
        assert_agrees(&client.mutate(field).await, expected);
    }

    /// Sends a write that has an idempotency key, and keeps it for `replay` if the server should.
    async fn write_keyed(&mut self, user: usize, is_own: bool, field: String, mut payload: Value) {
        let client = self.client(user, is_own);
        payload["replayed"] = false.into();
        self.write(&client, &field, &payload).await;
        let until = match payload["status"].as_str() {
            Some("ADJUSTED") => Timestamp::MAX,
            Some(status) if is_own && !matches!(status, "CHECKED_IN" | "MADE_UP") => return,
            _ => self.now + SignedDuration::from_hours(7 * 24),
        };
        payload["replayed"] = true.into();
        self.kept.push(Kept { user, token: client.token().to_owned(), field, payload, until });
    }

    async fn replay(&mut self) {
        self.kept.retain(|write| self.now < write.until);
        if let Some(write) = self.kept.choose(&mut self.rng) {
            print!("again: ");
            self.write(&self.app.with_token(&write.token), &write.field, &write.payload).await;
        }
    }

    /// The user's own client, or a service's.
    fn client(&self, id: usize, is_own: bool) -> Client {
        if is_own { self.app.user(&id.to_string()) } else { Client::clone(&self.app) }
    }

    /// The arguments of a keyed write, with a new key.
    fn keyed_arguments(&mut self, id: usize, programme: &Programme) -> String {
        let key: u64 = self.rng.random();
        format!(r#"userId: {id}, programme: "{}", idempotencyKey: "{key}""#, programme.key)
    }

    /// Any that is not archived, and most often the default one.
    fn any_programme(&mut self) -> Programme {
        let mut choices: Vec<_> =
            self.programmes.iter().filter(|programme| !programme.rules.archived).collect();
        choices.push(&self.programmes[0]);
        Programme::clone(choices.choose(&mut self.rng).unwrap())
    }

    /// From tomorrow to a month ago, and most often in the last few days.
    fn recent_day(&mut self, id: usize) -> Day {
        let reach = if self.rng.random_ratio(1, 5) { 35 } else { 7 };
        self.users[id].today + 1 - self.rng.random_range(0..reach)
    }

    /// A few days that pruning has not closed to writes.
    fn days_from(&mut self, first: Day) -> Days {
        let first = first.max(self.programmes[0].horizon);
        first..=first + self.rng.random_range(0..3_i64).pow(2)
    }
}

fn range_arguments(days: &Days) -> String {
    format!(r#"from: "{}", to: "{}""#, text(*days.start()), text(*days.end()))
}
