//! The HTTP server.

mod admission;
mod auth;
mod body;
mod connections;
mod cors;
mod endpoint;
mod limits;
mod media;
mod metrics;
mod pages;
mod reply;
mod request_log;
mod routes;
mod server;
mod ticket;
mod usage;

use std::{num::NonZeroU16, time::Duration};

use serde::Deserialize;

pub use self::{
    auth::{AuthOptions, Authenticator, Secret},
    connections::listen,
    limits::HttpLimits,
    metrics::Metrics,
    pages::{PageOptions, Pages},
    server::{HttpServer, Site},
};
use crate::domain::quoted;

/// The `[http]` table of the configuration.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HttpOptions {
    cors_origins: Vec<String>,
    timeout_seconds: NonZeroU16,
}

impl Default for HttpOptions {
    fn default() -> Self {
        Self { cors_origins: Vec::new(), timeout_seconds: const { NonZeroU16::new(15).unwrap() } }
    }
}

impl HttpOptions {
    pub fn faults(&self) -> Vec<String> {
        let bad = self.cors_origins.iter().filter(|text| origin(text).is_none());
        let fault = |text: &String| {
            format!(
                "http.cors_origins: {} is not one origin, such as https://app.example.com",
                quoted(text)
            )
        };
        bad.map(fault).collect()
    }

    fn origins(&self) -> impl Iterator<Item = String> {
        self.cors_origins.iter().filter_map(|text| origin(text))
    }

    fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout_seconds.get().into())
    }
}

/// The origin as a browser would send it. An app's own scheme, such as capacitor://, counts.
fn origin(text: &str) -> Option<String> {
    let url = url::Url::parse(text)
        .ok()
        .filter(|url| matches!(url.path(), "" | "/") && !text.contains(['*', '?', '#', '@']))?;
    let port = url.port().map_or_else(String::new, |port| format!(":{port}"));
    Some(format!("{}://{}{port}", url.scheme(), url.host_str()?))
}
