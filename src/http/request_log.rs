//! Request ids, and the log's line for a request. It never holds a header, a document or variables.

use std::{
    num::NonZeroU32,
    sync::atomic::{AtomicU64, Ordering},
    time::Duration,
};

use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};

use crate::service::{Code, Error};

pub const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const MAX_ID_BYTES: usize = 64;
/// An outage or an attack must not fill the disk. The metrics still count every error.
const FAILURES_LOGGED_PER_SECOND: NonZeroU32 = NonZeroU32::new(100).unwrap();

pub struct RequestLog {
    next_id: AtomicU64,
    /// Apart, so that clients' mistakes cannot crowd out the server's own failures.
    own_failures: DefaultDirectRateLimiter,
    client_failures: DefaultDirectRateLimiter,
}

impl Default for RequestLog {
    fn default() -> Self {
        let allowance = || RateLimiter::direct(Quota::per_second(FAILURES_LOGGED_PER_SECOND));
        Self {
            next_id: AtomicU64::new(rand::random()),
            own_failures: allowance(),
            client_failures: allowance(),
        }
    }
}

impl RequestLog {
    /// The id that a proxy or the client gave, if it is harmless; else a new one.
    fn id_for(&self, headers: &HeaderMap) -> HeaderValue {
        let is_harmless = |id: &&HeaderValue| {
            let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.:=".contains(byte);
            (1..=MAX_ID_BYTES).contains(&id.len()) && id.as_bytes().iter().all(is_plain)
        };
        let given = headers.get(REQUEST_ID).filter(is_harmless).cloned();
        given.unwrap_or_else(|| self.next_id.fetch_add(1, Ordering::Relaxed).into())
    }

    /// Returns the request's id, unless it has no use: none was given and there is no line to find.
    pub fn record(
        &self,
        headers: &HeaderMap,
        status: StatusCode,
        elapsed: Duration,
        errors: &[Error],
    ) -> Option<HeaderValue> {
        if errors.is_empty()
            && !tracing::enabled!(tracing::Level::DEBUG)
            && !headers.contains_key(REQUEST_ID)
        {
            return None;
        }
        let id = self.id_for(headers);
        let (request_id, status, micros) =
            (id.to_str().unwrap_or_default(), status.as_u16(), elapsed.as_micros() as u64);
        let own_failure =
            errors.iter().find(|error| matches!(error.code(), Code::Unavailable | Code::Internal));
        match (own_failure, errors.first()) {
            (Some(error), _) if self.own_failures.check().is_ok() => {
                tracing::warn!(
                    request_id,
                    status,
                    micros,
                    code = error.code().as_str(),
                    cause = error.to_string(),
                    "request failed"
                );
            }
            (None, Some(error)) if self.client_failures.check().is_ok() => {
                tracing::info!(
                    request_id,
                    status,
                    micros,
                    code = error.code().as_str(),
                    "request refused"
                );
            }
            _ => tracing::debug!(request_id, status, micros, "request answered"),
        }
        Some(id)
    }
}
