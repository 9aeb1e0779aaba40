//! Turns a bearer token into a caller.

mod claims;
mod options;
mod provider;
mod public_key;
mod scopes;
mod secret;

use std::{slice, sync::Arc};

use axum::http::{HeaderMap, header};
use jsonwebtoken::{Algorithm, DecodingKey};
use quick_cache::sync::Cache;
use sha2::{Digest, Sha256};

use self::{claims::Grant, provider::Provider};
pub use self::{options::AuthOptions, secret::Secret};
use crate::{
    domain::Instant,
    service::{Caller, Code, Error, Result},
};

const CACHED_TOKENS: usize = 50_000;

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

    /// Why a provider's tokens cannot be checked, while none of its keys is known.
    pub fn unready_cause(&self) -> Option<&'static str> {
        self.provider.as_ref().filter(|provider| !provider.has_keys()).map(|_| provider::NO_KEYS)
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
                Grant::read(token, slice::from_ref(secret), header.alg, &self.options)
            }
            (algorithm, _, Some(provider)) if public_key::ALGORITHMS.contains(&algorithm) => {
                let keys = provider.keys_for(header.kid.as_deref(), algorithm).await?;
                Grant::read(token, &keys, algorithm, &self.options)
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
