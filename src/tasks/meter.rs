use std::sync::atomic::AtomicU64;

use prometheus_client::{
    metrics::{counter::Counter, family::Family, gauge::Gauge},
    registry::Registry,
};

type ByWebhook = Family<[(&'static str, String); 1], Counter>;

/// Each figure is of the work that this server does.
#[derive(Clone, Default)]
pub struct TaskMeter {
    pub(super) timers_fired: Counter,
    pub(super) timer_lag_seconds: Gauge,
    pub(super) pass_users: Counter,
    pub(super) pass_progress: Gauge<f64, AtomicU64>,
    webhook_deliveries: ByWebhook,
    webhook_failures: ByWebhook,
}

impl TaskMeter {
    pub fn register(&self, registry: &mut Registry) {
        registry.register("timers_fired", "Timers that were due", self.timers_fired.clone());
        registry.register(
            "timer_lag_seconds",
            "How long overdue the timers being fired are; 0 with none due",
            self.timer_lag_seconds.clone(),
        );
        registry.register("pass_users", "Users that passes have met", self.pass_users.clone());
        registry.register(
            "pass_progress",
            "How much of the pass under way is done; 1 with none under way",
            self.pass_progress.clone(),
        );
        registry.register(
            "webhook_deliveries",
            "Events that a webhook's endpoint has accepted",
            self.webhook_deliveries.clone(),
        );
        registry.register(
            "webhook_failures",
            "Tries of a webhook's endpoint that failed",
            self.webhook_failures.clone(),
        );
    }

    /// Its deliveries and its failures.
    pub(super) fn of_webhook(&self, name: &str) -> (Counter, Counter) {
        let labels = [("webhook", name.to_owned())];
        let counter = |family: &ByWebhook| family.get_or_create(&labels).clone();
        (counter(&self.webhook_deliveries), counter(&self.webhook_failures))
    }
}
