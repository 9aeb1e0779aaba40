//! The `[auth]` table of the configuration.

use std::num::NonZeroU32;

use serde::{Deserialize, Deserializer};

use super::{Secret, provider};

#[derive(Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AuthOptions {
    pub(super) user_claim: String,
    /// Unset, both `scope` and `scp` are read.
    pub(super) scope_claim: Option<String>,
    /// What a provider puts before a scope's name: `api/` in `api/daybit:service`.
    pub(super) scope_prefix: Option<String>,
    pub(super) jwks_url: Option<String>,
    pub(super) issuer: Option<String>,
    /// A token must name one of these, if there are any.
    #[serde(deserialize_with = "one_or_more")]
    pub(super) audience: Vec<String>,
    pub(super) audience_claim: String,
    pub(super) jwks_refresh_seconds: NonZeroU32,
}

impl Default for AuthOptions {
    fn default() -> Self {
        Self {
            user_claim: "sub".into(),
            scope_claim: None,
            scope_prefix: None,
            jwks_url: None,
            issuer: None,
            audience: Vec::new(),
            audience_claim: "aud".into(),
            jwks_refresh_seconds: const { NonZeroU32::new(300).unwrap() },
        }
    }
}

impl AuthOptions {
    pub fn has_provider(&self) -> bool {
        self.jwks_url.is_some()
    }

    pub fn faults(&self, secret: Option<&str>) -> Vec<String> {
        let lacks_issuer = self.issuer.as_ref().is_none_or(String::is_empty);
        let lacks_audience = self.audience.is_empty() || self.audience.iter().any(String::is_empty);
        let checks = [
            (
                secret.is_some_and(|secret| secret.len() < Secret::MIN_BYTES),
                "DAYBIT_JWT_SECRET must be 32 bytes or more",
            ),
            (self.user_claim.is_empty(), "auth.user_claim must name a claim"),
            (self.scope_claim.as_deref() == Some(""), "auth.scope_claim must name a claim"),
            (self.audience_claim.is_empty(), "auth.audience_claim must name a claim"),
            (
                self.scope_prefix.as_ref().is_some_and(|prefix| prefix.contains(' ')),
                "auth.scope_prefix cannot hold a space, which separates scopes",
            ),
            (self.has_provider() && lacks_issuer, "auth.jwks_url needs auth.issuer"),
            (self.has_provider() && lacks_audience, "auth.jwks_url needs auth.audience"),
            (
                self.jwks_url.as_deref().is_some_and(|url| !provider::is_trustworthy(url)),
                "auth.jwks_url must be an https:// URL, or an http:// one on loopback",
            ),
        ];
        checks.into_iter().filter(|&(fails, _)| fails).map(|(_, fault)| fault.to_owned()).collect()
    }
}

fn one_or_more<'de, D: Deserializer<'de>>(setting: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "it must be text, or a list of texts")]
    enum Texts {
        One(String),
        More(Vec<String>),
    }
    Ok(match Texts::deserialize(setting)? {
        Texts::One(text) => vec![text],
        Texts::More(texts) => texts,
    })
}
