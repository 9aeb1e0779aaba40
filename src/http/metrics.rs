use std::time::Duration;

use axum::http::StatusCode;
use prometheus_client::{
    encoding::text::{encode_eof, encode_registry},
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};

use crate::{
    service::{Error, Service},
    store::Meter,
};

const PREFIX: &str = "daybit";

pub struct Metrics {
    registry: Registry,
    requests: Family<[(&'static str, u16); 1], Counter>,
    /// The usual status, held to save a look-up.
    requests_ok: Counter,
    seconds: Histogram,
    errors: Family<[(&'static str, &'static str); 1], Counter>,
    general_executions: Counter,
}

impl Metrics {
    pub fn new(store: &Meter) -> Self {
        let (requests, errors) = (Family::<_, Counter>::default(), Family::default());
        let seconds = Histogram::new(exponential_buckets(0.000_25, 2.0, 15));
        let mut registry = Registry::with_prefix(PREFIX);
        registry.register("requests", "GraphQL requests, by HTTP status", requests.clone());
        registry.register("request_seconds", "Time to answer a GraphQL request", seconds.clone());
        registry.register("errors", "GraphQL errors, by code", errors.clone());
        let general_executions = Counter::default();
        registry.register(
            "general_executions",
            "GraphQL requests that needed more than the fast path",
            general_executions.clone(),
        );
        store.register(&mut registry);
        let requests_ok = requests.get_or_create(&[("status", StatusCode::OK.as_u16())]).clone();
        Self { registry, requests, requests_ok, seconds, errors, general_executions }
    }

    pub fn count(&self, status: StatusCode, elapsed: Duration, errors: &[Error]) {
        match status {
            StatusCode::OK => self.requests_ok.inc(),
            other => self.requests.get_or_create(&[("status", other.as_u16())]).inc(),
        };
        self.seconds.observe(elapsed.as_secs_f64());
        for error in errors {
            self.errors.get_or_create(&[("code", error.code().as_str())]).inc();
        }
    }

    pub fn count_general_execution(&self) {
        self.general_executions.inc();
    }

    /// Backlogs are read from the store now. While it is down they are left out, not shown as zero.
    pub async fn render(&self, service: &Service) -> String {
        let (consumers, store_up) = (service.consumers().await, Gauge::<i64>::default());
        store_up.set(consumers.is_ok().into());
        let backlogs = Family::<[(&str, String); 1], Gauge>::default();
        for consumer in consumers.unwrap_or_default() {
            backlogs.get_or_create(&[("consumer", consumer.name)]).set(consumer.pending as i64);
        }
        let mut current = Registry::with_prefix(PREFIX);
        current.register("store_up", "Whether the store answered this scrape", store_up);
        current.register(
            "consumer_backlog",
            "Events that a consumer has not acknowledged",
            backlogs,
        );

        let mut text = String::new();
        encode_registry(&mut text, &self.registry)
            .and_then(|()| encode_registry(&mut text, &current))
            .and_then(|()| encode_eof(&mut text))
            .expect("a String takes any write");
        text
    }
}
