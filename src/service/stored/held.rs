//! The records on a user's shelf of events that wait for a webhook.

use serde::{Deserialize, Serialize};

use super::receipt::split_expiry;
use crate::store::{KEPT_FOR_EVER, Result};

const VERSION: u8 = 1;

/// One user's events for one webhook are numbered from `first` up to, but not including, `next`.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct StoredQueue {
    /// Random, since the numbers start again each time that the queue has been empty.
    pub id: u64,
    pub first: u64,
    pub next: u64,
    /// Of the first event.
    pub failures: u32,
}

#[derive(Serialize, Deserialize)]
pub struct StoredHeldEvent {
    /// Where it was in its partition's log.
    pub position: u64,
    #[serde(with = "serde_bytes")]
    pub event: Vec<u8>,
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    [&KEPT_FOR_EVER.to_be_bytes()[..], &super::encode(VERSION, value)].concat()
}

pub fn decode<'a, T: Deserialize<'a>>(record: &'a [u8]) -> Result<T> {
    super::decode(VERSION, split_expiry(record)?.1)
}
