use std::time::Instant;

use prometheus_client::{
    metrics::{
        counter::Counter,
        family::Family,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};

use super::Result;

type Labels<const N: usize> = [(&'static str, &'static str); N];

/// Counts and times calls to the store. A call serves a whole batch of requests.
#[derive(Clone)]
pub struct Meter {
    calls: Family<Labels<2>, Counter>,
    seconds: Family<Labels<1>, Histogram, fn() -> Histogram>,
}

impl Default for Meter {
    fn default() -> Self {
        let histogram = || Histogram::new(exponential_buckets(0.000_1, 4.0, 9));
        Self { calls: Family::default(), seconds: Family::new_with_constructor(histogram) }
    }
}

impl Meter {
    pub fn register(&self, registry: &mut Registry) {
        registry.register("store_calls", "Calls to the store", self.calls.clone());
        registry.register("store_call_seconds", "Time of a store call", self.seconds.clone());
    }

    pub(super) async fn time<T>(
        &self,
        operation: &'static str,
        call: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let start = Instant::now();
        let result = call.await;
        let outcome = if result.is_ok() { "ok" } else { "failed" };
        self.calls.get_or_create(&[("operation", operation), ("outcome", outcome)]).inc();
        let seconds = start.elapsed().as_secs_f64();
        self.seconds.get_or_create(&[("operation", operation)]).observe(seconds);
        result
    }
}
