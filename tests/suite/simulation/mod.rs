//! Months of traffic against the real server, with every reply checked against a naive model.
//!
//! `SIMULATION_SEED` and `SIMULATION_STEPS` choose another run. A failure prints the traffic that
//! led to it.

mod checks;
mod model;
mod traffic;

use jiff::{SignedDuration, Timestamp};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use tokio::task::JoinHandle;

use self::{
    checks::Seen,
    model::{DAY_START_HOUR, Programme, User},
    traffic::Kept,
};
use crate::support::*;

on_every_store!(the_server_agrees_with_the_model);

const USERS: usize = 4;
/// Half a minute past, so that nothing happens at the very instant at which a day ends.
const START: &str = "2024-01-20T00:00:30Z";
/// Waiting for the server's timers takes real time, so it is done only this often.
const STEPS_BETWEEN_WAITS: u64 = 50;

struct Simulation {
    rng: StdRng,
    now: Timestamp,
    settings: String,
    app: App,
    programmes: Vec<Programme>,
    /// A user's id is their place here, and in `seen`.
    users: Vec<User>,
    seen: Vec<Seen>,
    kept: Vec<Kept>,
    /// A `reindex` that runs beside the traffic.
    pass: Option<JoinHandle<()>>,
}

async fn the_server_agrees_with_the_model(store: Store) {
    let setting = |name: &str| std::env::var(name).ok().map(|text| text.parse::<u64>().unwrap());
    let seed = setting("SIMULATION_SEED").unwrap_or(store.kind as u64);
    let steps = setting("SIMULATION_STEPS").unwrap_or(250);
    let mut simulation = Simulation::start(&store, seed).await;
    for step in 1..=steps {
        simulation.let_time_pass();
        let id = simulation.rng.random_range(0..USERS);
        println!("SIMULATION_SEED={seed}, step {step}, user {id}, at {}", simulation.now);
        if simulation.rng.random_ratio(1, 120) {
            simulation = simulation.restart().await;
        }
        simulation.note_risks();
        simulation.act(id).await;
        simulation.note_risks();
        simulation.check_user(id).await;
        if step.is_multiple_of(STEPS_BETWEEN_WAITS) || step == steps {
            simulation.check_everything().await;
        }
    }
}

impl Simulation {
    async fn start(store: &Store, seed: u64) -> Self {
        let settings = format!(
            "{}\nday_start_hour = {DAY_START_HOUR}\n[ledger]\nenabled = true\n[limits]\n\
             request_burst = 1000000\nvalues_per_second = 1000000000\nstore_timeout_ms = 15000",
            store.settings()
        );
        let now = START.parse().unwrap();
        let app = App::try_start(&settings, START).await.unwrap();
        app.create_consumer(checks::CONSUMER).await;
        let mut simulation = Self {
            rng: StdRng::seed_from_u64(seed),
            now,
            settings,
            app,
            programmes: Vec::new(),
            users: vec![User::new(now, &[]); USERS],
            seen: vec![Seen::default(); USERS],
            kept: Vec::new(),
            pass: None,
        };
        simulation.create_programmes().await;
        simulation
    }

    async fn restart(mut self) -> Self {
        println!("restart");
        self.finish_pass().await;
        self.app.stop().await;
        let app = App::try_start(&self.settings, &self.now.to_string()).await.unwrap();
        Self { app, ..self }
    }

    fn let_time_pass(&mut self) {
        let most_minutes = if self.rng.random_ratio(1, 90) { 16 * 24 * 60 } else { 330 };
        self.now += SignedDuration::from_mins(self.rng.random_range(1..most_minutes));
        self.app.at(&self.now.to_string());
        for user in &mut self.users {
            user.run_midnight_jobs(self.now, &self.programmes);
        }
    }
}
