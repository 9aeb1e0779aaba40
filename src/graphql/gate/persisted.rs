//! Automatic persisted queries, as Apollo Client sends them: a hash first, and the text only if
//! this server has not seen it.

use std::sync::Arc;

use quick_cache::{Weighter, sync::Cache};
use sha2::{Digest, Sha256};

use super::request::PersistedQuery;
use crate::service::{Code, Result};

const CACHE_BYTES: u64 = 4 << 20;
const ENTRY_BYTES: u64 = 128;

type Hash = [u8; 32];

#[derive(Clone)]
struct Bytes;

impl Weighter<Hash, Arc<str>> for Bytes {
    fn weight(&self, _: &Hash, query: &Arc<str>) -> u64 {
        ENTRY_BYTES + query.len() as u64
    }
}

pub struct PersistedQueries(Cache<Hash, Arc<str>, Bytes>);

impl Default for PersistedQueries {
    fn default() -> Self {
        Self(Cache::with_weighter(1_000, CACHE_BYTES, Bytes))
    }
}

impl PersistedQueries {
    pub fn recall(&self, persisted: &PersistedQuery) -> Result<Arc<str>> {
        // Clients look for this very message.
        self.0
            .get(&hash(persisted)?)
            .ok_or_else(|| Code::PersistedQueryNotFound.because("PersistedQueryNotFound"))
    }

    pub fn remember(&self, persisted: &PersistedQuery, query: &str) -> Result<()> {
        let hash = hash(persisted)?;
        if Sha256::digest(query)[..] != hash {
            return Err(
                Code::BadRequest.because("persistedQuery.sha256Hash is not the hash of the query")
            );
        }
        self.0.insert(hash, query.into());
        Ok(())
    }
}

fn hash(persisted: &PersistedQuery) -> Result<Hash> {
    let mut hash = Hash::default();
    if persisted.version != 1 || hex::decode_to_slice(&persisted.sha256_hash, &mut hash).is_err() {
        return Err(Code::BadRequest
            .because("persistedQuery needs version 1 and a sha256Hash of 64 hexadecimal digits"));
    }
    Ok(hash)
}
