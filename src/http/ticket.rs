//! What an admitted request holds. Dropping it gives everything back.

use std::sync::Arc;

use axum::body::Bytes;
use parking_lot::Mutex;
use tokio::{sync::SemaphorePermit, time::Instant};

use super::{HttpLimits, usage::Usage};
use crate::{graphql::Work, service::Result};

/// What is set aside for each value of a reply that has not been made yet.
const BYTES_PER_VALUE: usize = 32;
/// A reply up to this size goes straight into the socket's buffer.
const SMALL_REPLY_BYTES: usize = 16 << 10;

pub struct Ticket<'a> {
    _place: SemaphorePermit<'a>,
    share: Option<Share>,
    limits: &'a HttpLimits,
}

impl<'a> Ticket<'a> {
    pub fn new(place: SemaphorePermit<'a>, share: Option<Share>, limits: &'a HttpLimits) -> Self {
        Self { _place: place, share, limits }
    }

    /// To be asked just before work starts, so that requests cannot be lined up behind it.
    pub fn check_room(&self) -> Result<()> {
        match &self.share {
            Some(share) => share.usage.lock().check_room(self.limits, Instant::now()),
            None => Ok(()),
        }
    }

    /// Counts the request's work, and sets room aside for a reply of so many values.
    pub fn charge(&mut self, work: Work, reply_values: usize) {
        if let Some(share) = &mut self.share {
            share.usage.lock().add_work(work.values(), self.limits);
            share.hold(reply_values.saturating_mul(BYTES_PER_VALUE));
        }
    }

    /// The reply's body. A large one counts against its user until the last of it has been sent.
    pub fn into_body(self, json: Vec<u8>) -> Bytes {
        match self.share {
            Some(mut share) if json.capacity() > SMALL_REPLY_BYTES => {
                share.hold(json.capacity());
                Bytes::from_owner(Unsent { json, _share: share })
            }
            _ => json.into(),
        }
    }
}

/// One request's part of its user's usage.
pub struct Share {
    usage: Arc<Mutex<Usage>>,
    reply_bytes: usize,
}

impl Share {
    pub fn start(usage: Arc<Mutex<Usage>>, limits: &HttpLimits, now: Instant) -> Result<Self> {
        usage.lock().start_request(limits, now)?;
        Ok(Self { usage, reply_bytes: 0 })
    }

    fn hold(&mut self, reply_bytes: usize) {
        let mut usage = self.usage.lock();
        usage.reply_bytes = usage.reply_bytes - self.reply_bytes + reply_bytes;
        self.reply_bytes = reply_bytes;
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        let mut usage = self.usage.lock();
        usage.requests_under_way -= 1;
        usage.reply_bytes -= self.reply_bytes;
    }
}

struct Unsent {
    json: Vec<u8>,
    _share: Share,
}

impl AsRef<[u8]> for Unsent {
    fn as_ref(&self) -> &[u8] {
        &self.json
    }
}
