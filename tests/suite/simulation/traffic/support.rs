//! What a support desk does to one user.

use rand::{RngExt, seq::IndexedRandom};

use super::range_arguments;
use crate::{
    simulation::{Simulation, model::User},
    support::*,
};

impl Simulation {
    /// A user's own pause is mostly ahead, and support's mostly in the past.
    pub(super) async fn pause(&mut self, id: usize) {
        let programme = self.any_programme();
        let is_own = self.rng.random_bool(0.4);
        let first = self.recent_day(id) + if is_own { 4 } else { 0 };
        let days = self.days_from(first);
        let field = format!(
            r#"pause(userId: {id}, programme: "{}", {}) {{ status }}"#,
            programme.key,
            range_arguments(&days)
        );
        let payload = self.users[id].pause(&programme, days, is_own);
        self.write(&self.client(id, is_own), &field, &payload).await;
    }

    pub(super) async fn resume(&mut self, id: usize) {
        let programme = self.any_programme();
        let field = format!(r#"resume(userId: {id}, programme: "{}") {{ status }}"#, programme.key);
        let payload = self.users[id].resume(&programme);
        self.write(&self.client(id, true), &field, &payload).await;
    }

    pub(super) async fn revoke(&mut self, id: usize) {
        let programme = self.any_programme();
        let first = self.recent_day(id);
        let days = self.days_from(first);
        let field = format!(
            r#"revokeCheckIns({}, {}, reason: "fraud") {{ dates unpaidDates change {{ points freezes makeUpCards }} replayed }}"#,
            self.keyed_arguments(id, &programme),
            range_arguments(&days)
        );
        let payload = self.users[id].revoke(&programme, days);
        self.write_keyed(id, false, field, payload).await;
    }

    pub(super) async fn update_user(&mut self, id: usize) {
        let changes = [
            ("tier", json!("vip")),
            ("tier", json!("vip")),
            ("tier", Value::Null),
            ("boardName", json!(format!("Player {id}"))),
            ("blocked", json!(true)),
            ("listed", json!(false)),
            ("listed", json!(true)),
            ("listed", json!(true)),
        ];
        let (setting, value) = if self.users[id].is_blocked() {
            ("blocked", json!(false))
        } else {
            changes.choose(&mut self.rng).unwrap().clone()
        };
        let field =
            format!("updateUser(userId: {id}, {setting}: {value}) {{ user {{ {setting} }} }}");
        self.write(&self.app, &field, &json!({ "user": { setting: value } })).await;
        self.users[id].set(setting, value);
    }

    pub(super) async fn erase(&mut self, id: usize) {
        let field = format!("eraseUser(userId: {id}) {{ userId }}");
        self.write(&self.app, &field, &json!({ "userId": id.to_string() })).await;
        self.check_erasure(id).await;
        self.users[id] = User::new(self.now, &self.programmes);
        self.kept.retain(|write| write.user != id);
    }
}
