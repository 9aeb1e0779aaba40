//! An identity provider's public keys. They are fetched on a schedule and when a token names an
//! unknown one, and the last ones fetched stay in use while the provider is down.

use std::{
    sync::{
        Arc, Weak,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use http_body_util::{BodyExt, Limited};
use jsonwebtoken::{Algorithm, DecodingKey, jwk::Jwk};
use parking_lot::RwLock;
use serde::Deserialize;
use tokio::time::{Instant, sleep, sleep_until};
use url::{Host, Url};

use super::{AuthOptions, public_key};
use crate::service::{Code, Result};

/// However many unknown keys are named, the provider is asked no more often.
const LEAST_BETWEEN_FETCHES: Duration = Duration::from_secs(1);
const FETCH_TIMEOUT: Duration = Duration::from_secs(3);
const MAX_DOCUMENT_BYTES: usize = 1 << 20;
/// Some firewalls block a request that has none.
const USER_AGENT: &str = concat!("daybit/", env!("CARGO_PKG_VERSION"));

pub const NO_KEYS: &str = "no keys have been fetched from the identity provider at auth.jwks_url";

/// Whoever can change the keys on their way can sign in as anyone.
pub fn is_trustworthy(url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| match (url.scheme(), url.host()) {
        ("https", Some(_)) | ("http", Some(Host::Domain("localhost"))) => true,
        ("http", Some(Host::Ipv4(address))) => address.is_loopback(),
        ("http", Some(Host::Ipv6(address))) => address.is_loopback(),
        _ => false,
    })
}

pub struct Provider {
    url: String,
    client: reqwest::Client,
    keys: RwLock<Vec<Jwk>>,
    key_set: AtomicU64,
    /// When the last fetch began. It is held during a fetch.
    last_fetch: tokio::sync::Mutex<Option<Instant>>,
}

impl Provider {
    /// A provider that is down does not stop the start.
    pub fn start(options: &AuthOptions) -> anyhow::Result<Option<Arc<Self>>> {
        let Some(url) = options.jwks_url.clone() else { return Ok(None) };
        let client = reqwest::Client::builder()
            .user_agent(USER_AGENT)
            .timeout(FETCH_TIMEOUT)
            .https_only(url.starts_with("https:"))
            .build()?;
        let provider = Arc::new(Self {
            url,
            client,
            keys: RwLock::default(),
            key_set: AtomicU64::new(0),
            last_fetch: None.into(),
        });
        let period = Duration::from_secs(options.jwks_refresh_seconds.get().into());
        tokio::spawn(keep_fresh(Arc::downgrade(&provider), period));
        Ok(Some(provider))
    }

    /// A number that changes whenever the keys do.
    pub fn key_set(&self) -> u64 {
        self.key_set.load(Ordering::Acquire)
    }

    pub fn has_keys(&self) -> bool {
        !self.keys.read().is_empty()
    }

    /// The keys that may have signed a token: with no `kid`, all those of its algorithm.
    pub async fn keys_for(
        &self,
        kid: Option<&str>,
        algorithm: Algorithm,
    ) -> Result<Vec<DecodingKey>> {
        let known = || -> Vec<DecodingKey> {
            let keys = self.keys.read();
            let fitting = keys.iter().filter(|key| {
                public_key::verifies(key, algorithm)
                    && (kid.is_none() || key.common.key_id.as_deref() == kid)
            });
            fitting.filter_map(|key| DecodingKey::from_jwk(key).ok()).collect()
        };
        if known().is_empty() {
            self.refresh(|| known().is_empty()).await;
        }
        if !self.has_keys() {
            return Err(Code::Unavailable.because(NO_KEYS));
        }
        Ok(known())
    }

    /// Returns once a fetch that began after this call has ended, or none is needed any more.
    async fn refresh(&self, is_needed: impl Fn() -> bool) {
        let asked_at = Instant::now();
        let mut last_fetch = self.last_fetch.lock().await;
        if !is_needed() || last_fetch.is_some_and(|began| began > asked_at) {
            return;
        }
        if let Some(began) = *last_fetch {
            sleep_until(began + LEAST_BETWEEN_FETCHES).await;
        }
        *last_fetch = Some(Instant::now());
        match self.fetch().await {
            Ok(keys) if keys == *self.keys.read() => {}
            Ok(keys) => {
                *self.keys.write() = keys;
                self.key_set.fetch_add(1, Ordering::Release);
            }
            Err(error) => tracing::warn!(
                cause = format!("{error:#}"),
                "cannot fetch the keys at auth.jwks_url"
            ),
        }
    }

    async fn fetch(&self) -> anyhow::Result<Vec<Jwk>> {
        #[derive(Deserialize)]
        struct KeySet {
            keys: Vec<serde_json::Value>,
        }
        let response =
            self.client.get(&self.url).send().await.and_then(reqwest::Response::error_for_status);
        let body = Limited::new(
            reqwest::Body::from(response.map_err(reqwest::Error::without_url)?),
            MAX_DOCUMENT_BYTES,
        );
        let bytes = body.collect().await.map_err(anyhow::Error::from_boxed)?.to_bytes();
        // One key of a kind that we cannot use must not spoil the others.
        let keys = serde_json::from_slice::<KeySet>(&bytes)?
            .keys
            .into_iter()
            .filter_map(|key| serde_json::from_value(key).ok());
        let usable: Vec<Jwk> = keys.filter(public_key::is_usable).collect();
        if usable.is_empty() {
            tracing::warn!("auth.jwks_url has no key that verifies {:?}", public_key::ALGORITHMS);
        }
        Ok(usable)
    }
}

async fn keep_fresh(provider: Weak<Provider>, period: Duration) {
    while let Some(provider) = provider.upgrade() {
        provider.refresh(|| true).await;
        // An unready server is sent no tokens, so nothing else would prompt another try.
        let pause = if provider.has_keys() { period } else { LEAST_BETWEEN_FETCHES };
        drop(provider);
        sleep(pause).await;
    }
}
