//! How a webhook is doing, as any server can see it.

use serde::{Deserialize, Serialize};

use super::{
    WebhookId,
    queue::{FAILING_USERS, HELD_EVENTS},
};
use crate::{
    domain::Instant,
    service::{Lease, Result, Service, names, stored},
};

const VERSION: u8 = 1;

/// The note on a webhook's lease.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct WebhookNote {
    /// The webhook's own clock, by which its retries are due: for how many milliseconds servers have
    /// been draining it. So no retry depends on a time of day that jumps, or on two that agree.
    pub clock: i64,
    pub failure: Option<WebhookFailure>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WebhookFailure {
    pub since: Instant,
    /// It has nothing of the URL, nor of the reply's body.
    pub last_error: String,
}

impl WebhookNote {
    pub fn encode(&self) -> Vec<u8> {
        stored::encode(VERSION, self)
    }

    pub fn decode(note: &[u8]) -> Result<Self> {
        Ok(if note.is_empty() { Self::default() } else { stored::decode(VERSION, note)? })
    }
}

impl WebhookId {
    /// The job of draining it, for its lease.
    pub fn job(self) -> String {
        format!("webhook:{}", self.0)
    }
}

impl Service {
    /// Whether an event whose last try failed is waiting for its next.
    pub async fn is_failing(&self, webhook: WebhookId) -> Result<bool> {
        Ok(self.held_count(webhook, FAILING_USERS).await? > 0)
    }

    pub(in crate::service) async fn count_held(&self, webhook: WebhookId) -> Result<u64> {
        self.held_count(webhook, HELD_EVENTS).await
    }

    pub(in crate::service) async fn webhook_failure(
        &self,
        webhook: WebhookId,
    ) -> Result<Option<WebhookFailure>> {
        if !self.is_failing(webhook).await? {
            return Ok(None);
        }
        Ok(WebhookNote::decode(&Lease::note_on(&webhook.job(), self).await?)?.failure)
    }

    async fn held_count(&self, webhook: WebhookId, wanted: u32) -> Result<u64> {
        let sums = self.store.counters(vec![names::held(webhook)]).await?.remove(0);
        let sum = sums.into_iter().find(|&(field, _)| field == wanted).map_or(0, |(_, sum)| sum);
        Ok(sum.max(0) as u64)
    }
}
