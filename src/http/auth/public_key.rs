//! One of a provider's keys, and what it may verify.

use jsonwebtoken::{
    Algorithm,
    jwk::{AlgorithmParameters, EllipticCurve, Jwk, KeyOperations, PublicKeyUse},
};

/// HS256 is not among them: a symmetric key in a public document would let anyone sign.
pub const ALGORITHMS: [Algorithm; 5] =
    [Algorithm::RS256, Algorithm::PS256, Algorithm::ES256, Algorithm::ES384, Algorithm::EdDSA];

/// Whether the key is of the algorithm's kind, and its `alg`, `use` and `key_ops` allow it.
pub fn verifies(key: &Jwk, algorithm: Algorithm) -> bool {
    let is_of_kind = match (&key.algorithm, algorithm) {
        (AlgorithmParameters::RSA(_), Algorithm::RS256 | Algorithm::PS256) => true,
        (AlgorithmParameters::EllipticCurve(key), Algorithm::ES256) => {
            key.curve == EllipticCurve::P256
        }
        (AlgorithmParameters::EllipticCurve(key), Algorithm::ES384) => {
            key.curve == EllipticCurve::P384
        }
        (AlgorithmParameters::OctetKeyPair(key), Algorithm::EdDSA) => {
            key.curve == EllipticCurve::Ed25519
        }
        _ => false,
    };
    let stated = &key.common;
    is_of_kind
        && stated.key_algorithm.is_none_or(|only| only == algorithm.into())
        && stated.public_key_use.as_ref().is_none_or(|only| *only == PublicKeyUse::Signature)
        && stated.key_operations.as_ref().is_none_or(|only| only.contains(&KeyOperations::Verify))
}

pub fn is_usable(key: &Jwk) -> bool {
    ALGORITHMS.into_iter().any(|algorithm| verifies(key, algorithm))
}
