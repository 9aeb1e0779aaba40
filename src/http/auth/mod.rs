//! Turns a bearer token into a caller.

mod claims;
mod provider;
mod secret;

use std::{num::NonZeroU32, sync::Arc};

use axum::http::{HeaderMap, header};
use jsonwebtoken::{Algorithm, DecodingKey};
use quick_cache::sync::Cache;
use serde::Deserialize;
use sha2::{Digest, Sha256};

pub use self::secret::Secret;
use self::{claims::Grant, provider::Provider};
use crate::{
    domain::Instant,
    service::{Caller, Code, Error, Result},
};

const CACHED_TOKENS: usize = 50_000;

/// The `[auth]` table of the configuration.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AuthOptions {
    user_claim: String,
    jwks_url: Option<String>,
    issuer: Option<String>,
    audience: Option<String>,
    jwks_refresh_seconds: NonZeroU32,
}

impl Default for AuthOptions {
    fn default() -> Self {
        let jwks_refresh_seconds = const { NonZeroU32::new(300).unwrap() };
        Self {
            user_claim: "sub".into(),
            jwks_url: None,
            issuer: None,
            audience: None,
            jwks_refresh_seconds,
        }
    }
}

impl AuthOptions {
    pub fn has_provider(&self) -> bool {
        self.jwks_url.is_some()
    }

    pub fn faults(&self, secret: Option<&str>) -> Vec<String> {
        let lacks = |claim: &Option<String>| {
            self.has_provider() && claim.as_ref().is_none_or(String::is_empty)
        };
        let checks = [
            (
                secret.is_some_and(|secret| secret.len() < Secret::MIN_BYTES),
                "DAYBIT_JWT_SECRET must be 32 bytes or more",
            ),
            (self.user_claim.is_empty(), "auth.user_claim must name a claim"),
            (lacks(&self.issuer), "auth.jwks_url needs auth.issuer"),
            (lacks(&self.audience), "auth.jwks_url needs auth.audience"),
            (
                self.jwks_url.as_deref().is_some_and(|url| !provider::is_trustworthy(url)),
                "auth.jwks_url must be an https:// URL, or an http:// one on loopback",
            ),
        ];
        checks.into_iter().filter(|&(fails, _)| fails).map(|(_, fault)| fault.to_owned()).collect()
    }
}

#[derive(Clone)]
struct Verified {
    grant: Grant,
    /// Which of the provider's key sets was current. Once that changes, the key may be gone.
    key_set: u64,
}

pub struct Authenticator {
    options: AuthOptions,
    secret: Option<DecodingKey>,
    provider: Option<Arc<Provider>>,
    /// By the token's SHA-256, which takes the same room whatever the token's size.
    verified: Cache<[u8; 32], Verified>,
}

impl Authenticator {
    pub fn new(options: &AuthOptions, secret: Option<&Secret>) -> anyhow::Result<Self> {
        Ok(Self {
            options: options.clone(),
            secret: secret.map(Secret::decoding_key).transpose()?,
            provider: Provider::start(options)?,
            verified: Cache::new(CACHED_TOKENS),
        })
    }

    pub async fn caller(&self, headers: &HeaderMap, now: Instant) -> Result<Caller> {
        let credentials = headers
            .get(header::AUTHORIZATION)
            .and_then(|value| value.as_bytes().split_at_checked(7));
        let bearer = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case(b"Bearer "));
        let token = bearer
            .ok_or_else(|| refusal("the request has no Authorization: Bearer token"))?
            .1
            .trim_ascii();

        let digest: [u8; 32] = Sha256::digest(token).into();
        let key_set = self.provider.as_ref().map_or(0, |provider| provider.key_set());
        if let Some(verified) =
            self.verified.get(&digest).filter(|verified| verified.key_set == key_set)
        {
            return verified.grant.at(now);
        }
        let grant = Box::pin(self.verify(token)).await?;
        let caller = grant.clone().at(now)?;
        self.verified.insert(digest, Verified { grant, key_set });
        Ok(caller)
    }

    /// The algorithm picks the kind of key, so that a public key is never taken as a secret.
    async fn verify(&self, token: &[u8]) -> Result<Grant> {
        let header = jsonwebtoken::decode_header(token)
            .map_err(|_| refusal("the token is not a signed JWT"))?;
        match (header.alg, &self.secret, &self.provider) {
            (Algorithm::HS256, Some(secret), _) => {
                Grant::read(token, secret, header.alg, &self.options)
            }
            (Algorithm::RS256 | Algorithm::ES256, _, Some(provider)) => {
                let mut grant =
                    Err(refusal("the identity provider has no key with the token's kid"));
                for key in provider.keys_for(header.kid.as_deref(), header.alg).await? {
                    grant = grant.or_else(|_| Grant::read(token, &key, header.alg, &self.options));
                }
                grant
            }
            (other, ..) => {
                Err(refusal(&format!("this server takes no tokens signed with {other:?}")))
            }
        }
    }
}

fn refusal(cause: &str) -> Error {
    Code::Unauthenticated.because(cause)
}
