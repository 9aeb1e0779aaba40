//! What a token's claims grant.

use compact_str::{CompactString, ToCompactString};
use jsonwebtoken::{Algorithm, DecodingKey, Validation, errors::ErrorKind};
use serde_json::{Map, Value};

use super::{AuthOptions, refusal, scopes};
use crate::{
    domain::{Instant, Invalid, UserId},
    service::{Caller, Error, Result, Scope},
};

/// A provider whose clock is a little ahead issues tokens that are not valid yet.
const NOT_BEFORE_LEEWAY_SECONDS: i64 = 5;
const MAX_ACTOR_BYTES: usize = 128;

pub type Claims = Map<String, Value>;

#[derive(Clone)]
pub struct Grant {
    caller: Caller,
    not_before: i64,
    expires_at: i64,
}

impl Grant {
    /// `keys` are those that may have signed the token.
    pub fn read(
        token: &[u8],
        keys: &[DecodingKey],
        algorithm: Algorithm,
        options: &AuthOptions,
    ) -> Result<Self> {
        let claims = signed_claims(token, keys, algorithm)?;
        if options.issuer.is_some() {
            require(&claims, "iss", options.issuer.as_slice(), "is from another issuer")?;
        }
        if !options.audience.is_empty() {
            let claim = &options.audience_claim;
            require(&claims, claim, &options.audience, "is for another audience")?;
        }
        let not_before = seconds(&claims, "nbf")?.unwrap_or(0);
        Ok(Self {
            caller: caller(&claims, options)?,
            not_before: not_before.saturating_sub(NOT_BEFORE_LEEWAY_SECONDS),
            expires_at: seconds(&claims, "exp")?.ok_or_else(|| missing("exp"))?,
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

/// The texts of a claim that may be one text or an array of them.
pub fn texts(claim: &Value) -> impl Iterator<Item = &str> {
    let values = claim.as_array().map_or(std::slice::from_ref(claim), Vec::as_slice);
    values.iter().filter_map(Value::as_str)
}

/// The library checks only the signature, since it knows neither our clock nor `audience_claim`.
fn signed_claims(token: &[u8], keys: &[DecodingKey], algorithm: Algorithm) -> Result<Claims> {
    let mut validation = Validation::new(algorithm);
    validation.validate_exp = false;
    validation.validate_aud = false;
    validation.required_spec_claims.clear();
    let mut cause = "the identity provider has no key with the token's kid and alg";
    for key in keys {
        cause = match jsonwebtoken::decode(token, key, &validation) {
            Ok(decoded) => return Ok(decoded.claims),
            Err(error) if matches!(error.kind(), ErrorKind::InvalidSignature) => {
                "the token's signature does not match"
            }
            Err(_) => "the token is not a valid JWT",
        };
    }
    Err(refusal(cause))
}

fn require(claims: &Claims, name: &str, accepted: &[String], otherwise: &str) -> Result<()> {
    let claim = claims.get(name).ok_or_else(|| missing(name))?;
    if texts(claim).any(|text| accepted.iter().any(|accepted| accepted == text)) {
        return Ok(());
    }
    Err(refusal(&format!("the token {otherwise}")))
}

fn caller(claims: &Claims, options: &AuthOptions) -> Result<Caller> {
    let scope = scopes::read(claims, options)?;
    let name = &options.user_claim;
    let user = claims.get(name).map(user_id).transpose();
    let user =
        user.map_err(|cause| refusal(&format!("the token's {name} claim is not valid: {cause}")))?;
    match scope {
        Scope::Plain if user.is_none() => Err(missing(name)),
        Scope::Plain => Ok(Caller { user, scope, actor: None }),
        _ => Ok(Caller { user, scope, actor: claims.get("sub").and_then(actor) }),
    }
}

/// An integer too long for 64 bits has been rounded, and could name another user.
fn user_id(claim: &Value) -> std::result::Result<UserId, Invalid> {
    match claim {
        Value::String(text) => text.parse(),
        Value::Number(number) if !number.is_f64() => number.to_string().parse(),
        _ => Err(Invalid("it must be text, or an integer of at most 64 bits".into())),
    }
}

fn actor(subject: &Value) -> Option<CompactString> {
    match subject {
        Value::String(text) => Some(text[..text.floor_char_boundary(MAX_ACTOR_BYTES)].into()),
        Value::Number(number) => Some(number.to_compact_string()),
        _ => None,
    }
}

fn seconds(claims: &Claims, name: &str) -> Result<Option<i64>> {
    match claims.get(name).map(Value::as_f64) {
        None => Ok(None),
        Some(Some(seconds)) => Ok(Some(seconds as i64)),
        Some(None) => Err(refusal(&format!("the token's {name} claim is not a number"))),
    }
}

fn missing(claim: &str) -> Error {
    refusal(&format!("the token has no {claim} claim"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_scoped_token_has_an_actor_and_a_long_one_is_cut() {
        let options = AuthOptions { user_claim: "uid".into(), ..AuthOptions::default() };
        let actor = |subject: Value, scope: &str| {
            let claims = json!({ "uid": "1", "sub": subject, "scope": scope });
            caller(claims.as_object().unwrap(), &options).unwrap().actor
        };
        assert_eq!(actor(json!("ada"), "openid"), None);
        assert_eq!(actor(json!("ada"), "daybit:support").unwrap(), "ada");
        assert_eq!(actor(json!(7), "daybit:admin").unwrap(), "7");
        assert_eq!(actor(json!("名".repeat(50)), "daybit:service").unwrap(), "名".repeat(42));
    }
}
