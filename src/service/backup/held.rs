//! In a dump, a held event is a record under its webhook's name, and each user's are in order. A
//! restore holds them afresh, which makes their queues, index and counts again.

use super::SavedRecords;
use crate::{
    domain::UserId,
    service::{HeldEvent, Result, Service, WebhookId},
    store::Shelf,
};

const EVENTS_PER_COMMIT: usize = 200;

impl SavedRecords {
    pub fn of_held(webhook: &str, user: UserId, events: Vec<HeldEvent>) -> Self {
        // In the store that it is restored to, it is older than all of the log.
        let record = |held| (webhook.as_bytes().into(), HeldEvent { position: 0, ..held }.encode());
        Self { user, shelf: Shelf::Held, records: events.into_iter().map(record).collect() }
    }
}

impl Service {
    pub(super) async fn restore_held(&self, saved: SavedRecords) -> Result<()> {
        let Some((name, _)) = saved.records.first() else { return Ok(()) };
        let webhook = WebhookId::of(&String::from_utf8_lossy(name));
        // It was deleted while the dump was being made.
        if !webhook.is_in(&self.catalogue()) {
            return Ok(());
        }
        for records in saved.records.chunks(EVENTS_PER_COMMIT) {
            let events = records.iter().map(|(_, record)| HeldEvent::decode(record));
            self.hold(webhook, &events.collect::<Result<Vec<_>>>()?, 0).await?;
        }
        Ok(())
    }
}
