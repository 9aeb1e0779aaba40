//! The first result under an idempotency key.

use serde::{Deserialize, Serialize};

use super::version_1;
use crate::store::{Result, StoreError};

const VERSION: u8 = 2;

#[derive(Serialize, Deserialize)]
pub struct Receipt<'a> {
    /// The account's, as the write left it. A dump leaves out receipts newer than its account.
    pub revision: u32,
    pub arguments_digest: [u8; 16],
    pub outcome: &'a [u8],
}

impl<'a> Receipt<'a> {
    pub fn encode(&self, expires_at: i64) -> Vec<u8> {
        with_expiry(expires_at, &super::encode(VERSION, self))
    }

    /// With its expiry, in Unix seconds.
    pub fn decode(bytes: &'a [u8]) -> Result<(Self, i64)> {
        let (expires_at, rest) = split_expiry(bytes)?;
        if rest.first() == Some(&version_1::VERSION) {
            return Ok((version_1::receipt(rest)?, expires_at));
        }
        Ok((super::decode(VERSION, rest)?, expires_at))
    }
}

/// A record starts with its expiry, where the store looks for it.
pub fn with_expiry(expires_at: i64, bytes: &[u8]) -> Vec<u8> {
    [&expires_at.to_be_bytes(), bytes].concat()
}

pub fn split_expiry(record: &[u8]) -> Result<(i64, &[u8])> {
    match record.split_first_chunk() {
        Some((expiry, rest)) => Ok((i64::from_be_bytes(*expiry), rest)),
        None => Err(StoreError::damaged("a record is cut short")),
    }
}
