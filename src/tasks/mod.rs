//! What a server does by itself. Any number of servers share it, through leases, on every store.
//!
//! Each task is a loop over a step of the service's. A step can be stopped at any moment, or taken
//! twice, without harm.

mod clock_watch;
mod meter;
mod pass;
mod timers;
mod webhooks;

use std::{sync::Arc, time::Duration};

use tokio::{
    sync::watch,
    task::JoinSet,
    time::{Instant, sleep, timeout},
};

use self::clock_watch::ClockWatch;
pub use self::{
    meter::TaskMeter,
    pass::finish_pass,
    webhooks::{Answer, Endpoint, WebhookOptions},
};
use crate::service::{Result, Service};

/// Reads follow a save, and notice an emptied store, within twice this.
const FOLLOW_EVERY: Duration = Duration::from_millis(400);
const SWEEP_EVERY: Duration = Duration::from_mins(10);
const LEAST_BETWEEN_COMPLAINTS: Duration = Duration::from_secs(30);
/// For a step to finish and a lease to be handed over.
const TIME_TO_STOP: Duration = Duration::from_secs(5);

pub struct Tasks {
    running: JoinSet<()>,
    stop: watch::Sender<()>,
}

impl Tasks {
    pub fn start(service: &Arc<Service>, endpoints: Vec<Endpoint>, meter: &TaskMeter) -> Self {
        let (mut running, stop) = (JoinSet::new(), watch::Sender::new(()));
        let shift = |task| Shift { task, stop: stop.subscribe(), last_complaint: None };
        running.spawn(follow(service.clone(), shift("follow the store's programmes")));
        running.spawn(sweep(service.clone(), shift("delete old boards")));
        running.spawn(timers::run(service.clone(), meter.clone(), shift("fire timers")));
        running.spawn(pass::run(service.clone(), meter.clone(), shift("go on with a pass")));
        for endpoint in endpoints {
            let shift = shift("drain a webhook");
            running.spawn(webhooks::run(service.clone(), endpoint, meter.clone(), shift));
        }
        Self { running, stop }
    }

    pub async fn stop(mut self) {
        drop(self.stop);
        let all_ended = async { while self.running.join_next().await.is_some() {} };
        // Any that is still waiting for the store is dropped with the set.
        let _ = timeout(TIME_TO_STOP, all_ended).await;
    }
}

/// A task's time at work.
struct Shift {
    /// Follows "cannot" in the log.
    task: &'static str,
    stop: watch::Receiver<()>,
    last_complaint: Option<Instant>,
}

impl Shift {
    fn is_over(&self) -> bool {
        self.stop.has_changed().is_err()
    }

    /// Waits for this, or for the end of the shift.
    async fn wait_for(&mut self, event: impl Future) {
        tokio::select! {
            _ = event => {}
            _ = self.stop.changed() => {}
        }
    }

    /// A failure is logged, though not so often as to fill the log through an outage.
    fn note<T>(&mut self, result: Result<T>) -> Option<T> {
        if let Err(error) = &result
            && self.last_complaint.is_none_or(|at| at.elapsed() >= LEAST_BETWEEN_COMPLAINTS)
        {
            self.last_complaint = Some(Instant::now());
            tracing::warn!(cause = error.to_string(), "cannot {}; trying again", self.task);
        }
        result.ok()
    }
}

async fn follow(service: Arc<Service>, mut shift: Shift) {
    while !shift.is_over() {
        shift.note(service.follow_catalogue().await);
        shift.wait_for(sleep(FOLLOW_EVERY)).await;
    }
}

async fn sweep(service: Arc<Service>, mut shift: Shift) {
    let (mut changes, mut clock) = (service.catalogue_changes(), ClockWatch::default());
    while !shift.is_over() {
        let trusts_clock = clock.trusts(service.now().instant, Instant::now().into_std());
        shift.note(service.sweep(trusts_clock).await);
        shift.wait_for(timeout(SWEEP_EVERY, changes.changed())).await;
    }
}
