//! What a token's claims grant.

use jsonwebtoken::{Algorithm, DecodingKey, Validation, errors::ErrorKind};
use serde_json::{Map, Value};

use super::{AuthOptions, refusal};
use crate::{
    domain::{Instant, Invalid, UserId},
    service::{Caller, Result, Scope},
};

/// A provider whose clock is a little ahead issues tokens that are not valid yet.
const NOT_BEFORE_LEEWAY_SECONDS: i64 = 5;

#[derive(Clone)]
pub struct Grant {
    caller: Caller,
    not_before: i64,
    expires_at: i64,
}

impl Grant {
    pub fn read(
        token: &[u8],
        key: &DecodingKey,
        algorithm: Algorithm,
        options: &AuthOptions,
    ) -> Result<Self> {
        let decoded =
            jsonwebtoken::decode::<Map<String, Value>>(token, key, &validation(algorithm, options));
        let claims = decoded
            .map_err(|error| match error.kind() {
                ErrorKind::InvalidSignature => refusal("the token's signature does not match"),
                ErrorKind::InvalidIssuer => refusal("the token is from another issuer"),
                ErrorKind::InvalidAudience => refusal("the token is for another audience"),
                ErrorKind::MissingRequiredClaim(claim) => {
                    refusal(&format!("the token has no {claim} claim"))
                }
                _ => refusal("the token is not a valid JWT"),
            })?
            .claims;

        let scopes = claims.get("scope").and_then(Value::as_str).unwrap_or_default().split(' ');
        let scope = scopes.map(|name| match name {
            Scope::SERVICE => Scope::Service,
            Scope::READ => Scope::Read,
            _ => Scope::Plain,
        });
        let (scope, name) = (scope.max().unwrap_or(Scope::Plain), &options.user_claim);
        let user = match claims.get(name).map(user_id) {
            Some(user) => Some(user.map_err(|cause| {
                refusal(&format!("the token's {name} claim is not valid: {cause}"))
            })?),
            None if scope == Scope::Plain => {
                return Err(refusal(&format!("the token has no {name} claim")));
            }
            None => None,
        };
        let seconds = |name: &str| {
            let number = |value: &Value| {
                value
                    .as_f64()
                    .ok_or_else(|| refusal(&format!("the token's {name} claim is not a number")))
            };
            claims
                .get(name)
                .map(number)
                .transpose()
                .map(|seconds| seconds.map(|seconds| seconds as i64))
        };
        Ok(Self {
            caller: Caller { user, scope },
            not_before: seconds("nbf")?.unwrap_or(0).saturating_sub(NOT_BEFORE_LEEWAY_SECONDS),
            expires_at: seconds("exp")?.ok_or_else(|| refusal("the token has no exp claim"))?,
        })
    }

    /// Judged on every request, so that a cached token still expires on time.
    pub fn at(self, now: Instant) -> Result<Caller> {
        match now.unix_seconds() {
            now if now >= self.expires_at => Err(refusal("the token has expired")),
            now if now < self.not_before => Err(refusal("the token is not valid yet")),
            _ => Ok(self.caller),
        }
    }
}

fn validation(algorithm: Algorithm, options: &AuthOptions) -> Validation {
    let mut validation = Validation::new(algorithm);
    validation.validate_exp = false;
    validation.validate_aud = options.audience.is_some();
    validation.iss = options.issuer.clone().map(|issuer| [issuer].into());
    validation.aud = options.audience.clone().map(|audience| [audience].into());
    // The library passes a token that lacks a claim, unless the claim is required.
    let required =
        [options.issuer.as_ref().map(|_| "iss"), options.audience.as_ref().map(|_| "aud")];
    validation.required_spec_claims = required.into_iter().flatten().map(str::to_owned).collect();
    validation
}

/// An integer too long for 64 bits has been rounded, and could name another user.
fn user_id(claim: &Value) -> std::result::Result<UserId, Invalid> {
    match claim {
        Value::String(text) => text.parse(),
        Value::Number(number) if !number.is_f64() => number.to_string().parse(),
        _ => Err(Invalid("it must be text, or an integer of at most 64 bits".into())),
    }
}
