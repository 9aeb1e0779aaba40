use std::sync::atomic::AtomicU64;

use prometheus_client::{
    metrics::{counter::Counter, gauge::Gauge},
    registry::Registry,
};

/// Each figure is of the work that this server does.
#[derive(Clone, Default)]
pub struct TaskMeter {
    pub(super) timers_fired: Counter,
    pub(super) timer_lag_seconds: Gauge,
    pub(super) pass_users: Counter,
    pub(super) pass_progress: Gauge<f64, AtomicU64>,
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
    }
}
