//! Where providers write scopes, and how they spell them.

use serde_json::Value;

use super::{
    AuthOptions,
    claims::{Claims, texts},
    refusal,
};
use crate::{
    domain::quoted,
    service::{Result, Scope},
};

const USUAL_CLAIMS: [&str; 2] = ["scope", "scp"];
/// Not believed unless `auth.scope_claim` says so: some providers let users fill these in.
const ROLE_CLAIMS: [&str; 2] = ["roles", "permissions"];

/// The widest of daybit's scopes that the token holds.
pub fn read(claims: &Claims, options: &AuthOptions) -> Result<Scope> {
    let believed: &[&str] = match &options.scope_claim {
        Some(claim) => &[claim],
        None => &USUAL_CLAIMS,
    };
    let prefix = options.scope_prefix.as_deref().unwrap_or_default();
    let held = || believed.iter().flat_map(|claim| names_in(claims, claim));
    if let Some(scope) = held().filter_map(|name| Scope::named(name.strip_prefix(prefix)?)).max() {
        return Ok(scope);
    }

    // Taken as plain, a service's token would check its own client id in as a user.
    if options.scope_prefix.is_none()
        && let Some(name) = held().find(|name| ends_in_scope(name))
    {
        return Err(refusal(&format!(
            "the token's scope {} has a prefix, and the server has no auth.scope_prefix",
            quoted(name)
        )));
    }
    if options.scope_claim.is_none()
        && let Some(claim) =
            ROLE_CLAIMS.iter().find(|claim| names_in(claims, claim).any(ends_in_scope))
    {
        return Err(refusal(&format!(
            "the token has a daybit scope in its {claim} claim, which is read only if auth.scope_claim names it"
        )));
    }
    Ok(Scope::Plain)
}

/// Writes the scope where [`read`] looks for it.
pub fn write(claims: &mut Claims, scope: Scope, options: &AuthOptions) {
    let Some(name) = scope.name() else { return };
    let claim = options.scope_claim.as_deref().unwrap_or(USUAL_CLAIMS[0]);
    let prefix = options.scope_prefix.as_deref().unwrap_or_default();
    claims.insert(claim.into(), Value::from(format!("{prefix}{name}")));
}

fn names_in<'a>(claims: &'a Claims, claim: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    claims.get(claim).into_iter().flat_map(texts).flat_map(|text| text.split(' '))
}

/// As `daybit:read` and `api/daybit:read` do.
fn ends_in_scope(name: &str) -> bool {
    name.rsplit(['/', '.']).next().and_then(Scope::named).is_some()
}
