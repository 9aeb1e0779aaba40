//! What users and their backend do every day.

use jiff::SignedDuration;
use rand::{RngExt, seq::IndexedRandom};

use crate::{
    simulation::{
        Simulation,
        model::{Day, Programme, day_at, text},
    },
    support::*,
};

const PAID: &str =
    "status date pointsAwarded milestones { key } change { points freezes makeUpCards } replayed";
const ZONES: [&str; 6] = [
    "Pacific/Kiritimati",
    "Pacific/Pago_Pago",
    "America/New_York",
    "Asia/Kathmandu",
    "Australia/Lord_Howe",
    "Europe/Berlin",
];

impl Simulation {
    /// Checks in to most programmes. The lower their id, the keener a user is.
    pub(super) async fn visit(&mut self, id: usize) {
        for programme in self.recent_programmes() {
            if self.rng.random_bool(1.0 - 0.12 * id as f64) {
                let is_own = programme.rules.goal == 1 && self.rng.random_bool(0.5);
                self.check_in(id, &programme, self.users[id].today, "", is_own).await;
            }
        }
    }

    /// Names a date, or an instant.
    pub(super) async fn deliver(&mut self, id: usize) {
        let programme = self.any_programme();
        if self.rng.random_ratio(1, 6) {
            let at = self.now - SignedDuration::from_hours(self.rng.random_range(51..150));
            let day = day_at(&self.users[id].zone, at).min(self.users[id].today);
            return self.check_in(id, &programme, day, &format!(r#"at: "{at}""#), false).await;
        }
        let day = self.day_to_mend(id, &programme);
        let is_own = programme.rules.goal == 1 && self.rng.random_ratio(1, 10);
        self.check_in(id, &programme, day, &format!(r#"date: "{}""#, text(day)), is_own).await;
    }

    pub(super) async fn make_up(&mut self, id: usize) {
        let programme = self.any_programme();
        let day = self.day_to_mend(id, &programme);
        let is_own = self.rng.random_bool(0.5);
        let free = !is_own && self.rng.random_bool(0.6);
        let arguments = self.keyed_arguments(id, &programme);
        let field =
            format!(r#"makeUp({arguments}, date: "{}", free: {free}) {{ {PAID} }}"#, text(day));
        let payload = self.users[id].make_up(&programme, day, free);
        self.write_keyed(id, is_own, field, payload).await;
    }

    pub(super) async fn adjust_wallet(&mut self, id: usize) {
        let programme = self.any_programme();
        let points = *[0, 0, 20, -30, -self.users[id].points.abs()].choose(&mut self.rng).unwrap();
        let freezes = if programme.is_weekly() {
            0
        } else {
            *[1, 1, 1, 2, -1].choose(&mut self.rng).unwrap()
        };
        let cards = *[0, 0, 1, -1].choose(&mut self.rng).unwrap();
        let field = format!(
            "adjustWallet({}, change: {{ points: {points}, freezes: {freezes}, makeUpCards: {cards} }}) {{ status replayed }}",
            self.keyed_arguments(id, &programme)
        );
        let payload = self.users[id].adjust(&programme, [points, freezes, cards]);
        self.write_keyed(id, false, field, payload).await;
    }

    /// Sometimes twice at once, as on a change of planes.
    pub(super) async fn set_zone(&mut self, id: usize) {
        for _ in 0..self.rng.random_range(1..=2) {
            let zone = *ZONES.choose(&mut self.rng).unwrap();
            self.users[id].set_zone(zone, &self.programmes);
            self.note_risks();
            let field =
                format!("setTimeZone(userId: {id}, timeZone: {zone:?}) {{ user {{ today }} }}");
            let expected = json!({ "user": { "today": text(self.users[id].today) } });
            self.write(&self.client(id, true), &field, &expected).await;
        }
    }

    async fn check_in(
        &mut self,
        id: usize,
        programme: &Programme,
        day: Day,
        when: &str,
        is_own: bool,
    ) {
        let goal = programme.rules.goal;
        let amount = self.rng.random_range(1..=3 * goal).min(goal);
        let arguments = self.keyed_arguments(id, programme);
        let field = format!("checkIn({arguments}, amount: {amount} {when}) {{ {PAID} }}");
        let payload = self.users[id].check_in(programme, day, amount, is_own);
        self.write_keyed(id, is_own, field, payload).await;
    }

    /// Of a few recent days, one that is not signed if there is one.
    fn day_to_mend(&mut self, id: usize, programme: &Programme) -> Day {
        let days = [self.recent_day(id), self.recent_day(id), self.recent_day(id)];
        let calendar = self.users[id].calendar(programme);
        let is_gap = |&day: &Day| matches!(calendar.status(day), "MISSED" | "FROZEN" | "REVOKED");
        days.into_iter().find(is_gap).unwrap_or(days[0])
    }
}
