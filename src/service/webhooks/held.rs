use std::sync::Arc;

use futures_util::future::try_join_all;

use super::{WebhookId, queue::Queue};
use crate::{
    domain::UserId,
    service::{
        Code, LoggedEvent, Result, Service, names,
        stored::{
            self,
            held::{self, StoredHeldEvent, StoredQueue},
        },
    },
};

/// How many users, or events of one user, are read or dropped together.
const AT_ONCE: u64 = 100;

#[derive(Clone)]
pub struct HeldEvent {
    /// Where it was in its partition's log, which tells a dump how new it is.
    pub position: u64,
    pub event: Arc<LoggedEvent>,
}

/// The first event of a user's queue.
pub struct FirstHeld {
    pub event: Arc<LoggedEvent>,
    queue: StoredQueue,
}

impl HeldEvent {
    pub(in crate::service) fn encode(&self) -> Vec<u8> {
        let event = stored::event::encode(LoggedEvent::clone(&self.event));
        held::encode(&StoredHeldEvent { position: self.position, event })
    }

    pub(in crate::service) fn decode(record: &[u8]) -> Result<Self> {
        let StoredHeldEvent { position, event } = held::decode(record)?;
        Ok(Self { position, event: Arc::new(stored::event::decode(&event)?) })
    }
}

impl FirstHeld {
    /// How many tries of it have failed.
    pub fn failures(&self) -> u32 {
        self.queue.failures
    }

    fn is_first_of(&self, queue: &StoredQueue) -> bool {
        (self.queue.id, self.queue.first) == (queue.id, queue.first)
    }
}

/// Times here are on the webhook's own clock: see [`super::WebhookNote`].
impl Service {
    pub async fn has_held(&self, webhook: WebhookId, user: &UserId) -> Result<bool> {
        Ok(self.queue(webhook, user).load().await?.is_some())
    }

    /// Adds one user's events to their queue. If that starts it, it is tried at `due` and its first
    /// event is returned.
    pub async fn hold(
        &self,
        webhook: WebhookId,
        events: &[HeldEvent],
        due: i64,
    ) -> Result<Option<FirstHeld>> {
        let Some(HeldEvent { event, .. }) = events.first() else { return Ok(None) };
        let queue = self.queue(webhook, &event.user);
        let added = queue.change(|draft, catalogue| {
            if !webhook.is_in(catalogue) {
                return Err(Code::Unavailable.because("the webhook has been deleted"));
            }
            let is_new = draft.len() == 0;
            events.iter().for_each(|event| draft.push(event));
            if !is_new {
                return Ok(None);
            }
            draft.due = Some(due);
            Ok(Some(FirstHeld { event: event.clone(), queue: draft.queue }))
        });
        added.await
    }

    /// Some of the users whose next try is due.
    pub async fn due_held(&self, webhook: WebhookId, now: i64, most: usize) -> Result<Vec<UserId>> {
        let due = self.store.due_members(names::retries(webhook), now, most).await?;
        Ok(due.into_iter().map(|(user, _)| user).collect())
    }

    pub async fn first_held(&self, webhook: WebhookId, user: &UserId) -> Result<Option<FirstHeld>> {
        let Some(queue) = self.queue(webhook, user).load().await? else { return Ok(None) };
        let mut events =
            self.queue(webhook, user).events(&queue, queue.first..queue.first + 1).await?;
        Ok(events.pop().map(|held| FirstHeld { event: held.event, queue }))
    }

    /// Takes out an event that has been delivered. The next is due at once.
    pub async fn release_held(&self, webhook: WebhookId, first: &FirstHeld) -> Result<()> {
        let released = self.queue(webhook, &first.event.user).change(|draft, _| {
            if first.is_first_of(&draft.queue) {
                draft.pop();
            }
            Ok(())
        });
        released.await
    }

    /// Records a try that failed.
    pub async fn put_off(&self, webhook: WebhookId, first: &FirstHeld, due: i64) -> Result<()> {
        let put_off = self.queue(webhook, &first.event.user).change(|draft, _| {
            if first.is_first_of(&draft.queue) {
                draft.queue.failures = draft.queue.failures.saturating_add(1);
                draft.due = Some(due);
            }
            Ok(())
        });
        put_off.await
    }

    /// All who have a queue, as of one moment.
    pub async fn held_users(&self, webhook: WebhookId) -> Result<Vec<UserId>> {
        self.first_held_users(webhook, usize::MAX).await
    }

    /// A user's whole queue, in order.
    pub async fn held_events(&self, webhook: WebhookId, user: &UserId) -> Result<Vec<HeldEvent>> {
        let mut events = Vec::new();
        let Some(queue) = self.queue(webhook, user).load().await? else { return Ok(events) };
        for start in (queue.first..queue.next).step_by(AT_ONCE as usize) {
            let numbers = start..queue.next.min(start + AT_ONCE);
            events.extend(self.queue(webhook, user).events(&queue, numbers).await?);
        }
        Ok(events)
    }

    /// Empties the queues of a webhook that has been deleted, unless it is created again. Its index
    /// and counters are left empty rather than discarded, since no catalogue guards a discard.
    pub(in crate::service) async fn drop_held(&self, webhook: WebhookId) -> Result<()> {
        while !webhook.is_in(&self.catalogue()) {
            let users = self.first_held_users(webhook, AT_ONCE as usize).await?;
            if users.is_empty() {
                break;
            }
            let mut drops = Vec::new();
            for user in &users {
                drops.push(self.queue(webhook, user).change(move |draft, catalogue| {
                    if !webhook.is_in(catalogue) {
                        (0..draft.len().min(AT_ONCE)).for_each(|_| draft.pop());
                    }
                    Ok(())
                }));
            }
            try_join_all(drops).await?;
        }
        Ok(())
    }

    async fn first_held_users(&self, webhook: WebhookId, most: usize) -> Result<Vec<UserId>> {
        let members = self.store.first_members(names::retries(webhook), most).await?;
        Ok(members.into_iter().map(|(user, _)| user).collect())
    }

    fn queue<'a>(&'a self, webhook: WebhookId, user: &'a UserId) -> Queue<'a> {
        Queue { service: self, webhook, user }
    }
}
