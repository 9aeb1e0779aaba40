use std::{
    num::{NonZeroU32, NonZeroUsize},
    time::Duration,
};

use serde::Deserialize;

use crate::{graphql::GraphqlLimits, http::HttpLimits};

/// The `[limits]` table, from which each room gets its own. docs/running.md says what each one bounds.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub body_bytes: NonZeroUsize,
    pub nesting: NonZeroUsize,
    pub document_tokens: NonZeroUsize,
    pub values: NonZeroUsize,
    pub scoped_values: NonZeroUsize,
    pub months: NonZeroUsize,
    pub scoped_months: NonZeroUsize,
    pub mutation_fields: NonZeroUsize,
    pub requests_per_second: NonZeroU32,
    pub request_burst: NonZeroU32,
    pub values_per_second: NonZeroU32,
    pub reply_bytes: NonZeroUsize,
    pub concurrent_requests: NonZeroU32,
    pub connections: NonZeroU32,
    pub store_timeout_ms: NonZeroU32,
    pub request_timeout_ms: NonZeroU32,
}

impl Limits {
    pub fn graphql(&self) -> GraphqlLimits {
        GraphqlLimits {
            body_bytes: self.body_bytes.get(),
            nesting: self.nesting.get(),
            document_tokens: self.document_tokens.get(),
            mutation_fields: self.mutation_fields.get(),
            values: self.values.get(),
            scoped_values: self.scoped_values.get(),
            months: self.months.get(),
            scoped_months: self.scoped_months.get(),
        }
    }

    pub fn http(&self) -> HttpLimits {
        HttpLimits {
            body_bytes: self.body_bytes.get(),
            requests_per_second: self.requests_per_second.get(),
            request_burst: self.request_burst.get(),
            values_per_second: self.values_per_second.get(),
            reply_bytes: self.reply_bytes.get(),
            concurrent_requests: self.concurrent_requests.get(),
            connections: self.connections.get(),
            request_timeout: Duration::from_millis(self.request_timeout_ms.get().into()),
        }
    }

    pub fn store_timeout(&self) -> Duration {
        Duration::from_millis(self.store_timeout_ms.get().into())
    }
}

impl Default for Limits {
    fn default() -> Self {
        let size = |limit: usize| NonZeroUsize::new(limit).expect("no default is zero");
        let count = |limit: u32| NonZeroU32::new(limit).expect("no default is zero");
        Self {
            body_bytes: size(256 << 10),
            nesting: size(32),
            document_tokens: size(20_000),
            values: size(100_000),
            scoped_values: size(2_000_000),
            months: size(1_000),
            scoped_months: size(50_000),
            mutation_fields: size(100),
            requests_per_second: count(100),
            request_burst: count(200),
            values_per_second: count(500_000),
            reply_bytes: size(16 << 20),
            concurrent_requests: count(2_048),
            connections: count(10_000),
            store_timeout_ms: count(2_000),
            request_timeout_ms: count(15_000),
        }
    }
}
