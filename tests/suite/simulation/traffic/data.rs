//! The commands that run beside a server.

use rand::{RngExt, seq::IndexedRandom};

use crate::simulation::{
    Simulation,
    model::{Mark, first_unfinished_day, month_of, text},
};

impl Simulation {
    pub(super) async fn import(&mut self, id: usize) {
        let programme = self.any_programme();
        let first = self.recent_day(id) - 2;
        let marks: &[Mark] = if programme.is_weekly() {
            &[Mark::Signed, Mark::MadeUp]
        } else {
            &[Mark::Signed, Mark::Signed, Mark::Signed, Mark::MadeUp, Mark::Frozen]
        };
        let mut rows = Vec::new();
        let mut csv = String::from("user_id,date,status\n");
        for day in self.days_from(first) {
            if programme.is_open(day) && day < self.users[id].today {
                let mark = *marks.choose(&mut self.rng).unwrap();
                csv += &format!("{id},{},{}\n", text(day), mark.status());
                rows.push((day, mark));
            }
        }
        if !rows.is_empty() {
            println!("import into {}: {csv:?}", programme.key);
            self.app.commands(&self.settings).await.import(&programme.key, csv).await;
            self.users[id].import(&programme, &rows);
        }
    }

    pub(super) async fn prune(&mut self) {
        let keep_months = self.rng.random_range(1..=2);
        let mut horizon = *month_of(first_unfinished_day(self.now)).start();
        for _ in 0..keep_months {
            horizon = *month_of(horizon - 1).start();
        }
        println!("prune before {}", text(horizon));
        self.app.commands(&self.settings).await.prune(keep_months).await;
        for programme in &mut self.programmes {
            programme.horizon = programme.horizon.max(horizon);
            for user in &mut self.users {
                user.prune(programme);
            }
        }
    }

    pub(super) async fn start_pass(&mut self) {
        self.finish_pass().await;
        println!("reindex");
        let commands = self.app.commands(&self.settings).await;
        self.pass = Some(tokio::spawn(async move { commands.reindex().await }));
    }

    pub async fn finish_pass(&mut self) {
        if let Some(pass) = self.pass.take() {
            pass.await.unwrap();
        }
    }
}
