//! What the store keeps for a webhook, besides its place in the log. `tasks` does the sending.
//!
//! An event that is not delivered at once is *held*: it moves from the log to a queue of its user's,
//! and so do that user's later events for as long as the queue is there. An index has the time of
//! each queue's next try. So the log goes on, and only that user waits.

mod held;
mod queue;
mod state;

use sha2::{Digest, Sha256};

pub use self::{
    held::{FirstHeld, HeldEvent},
    state::{WebhookFailure, WebhookNote},
};
use super::Catalogue;

/// Stands for a webhook in the store's names, which cannot hold a user's text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WebhookId(pub(super) i64);

impl WebhookId {
    pub fn of(name: &str) -> Self {
        let digest = Sha256::digest(name);
        Self(i64::from_be_bytes(std::array::from_fn(|index| digest[index])) & i64::MAX)
    }

    pub fn is_in(self, catalogue: &Catalogue) -> bool {
        catalogue.webhooks().any(|name| Self::of(name) == self)
    }
}
