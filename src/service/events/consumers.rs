//! A consumer is an entry in the catalogue, which tells writers to store events for it, and a cursor
//! in each partition's log. It gets the first before the second and loses it after, so no cursor ever
//! misses an event.

use std::collections::BTreeMap;

use crate::{
    domain::{EventKind, Invalid, check_name, quoted},
    service::{
        Call, Catalogue, Code, ConsumerSettings, Error, Result, Scope, Service, WebhookFailure,
        WebhookId, stored,
    },
    store::{CursorMove, LogRange, Partition},
};

const MAX_NAME_BYTES: usize = 128;
/// Of a backlog longer than this, the rest is counted as if it were all of the consumer's kinds.
const MOST_SIFTED: u64 = 5_000;

#[derive(Clone, Debug)]
pub struct Consumer {
    pub name: String,
    pub settings: ConsumerSettings,
    /// Unknown while a partition does not answer.
    pub pending: Result<u64>,
    /// Only a webhook has one.
    pub failure: Result<Option<WebhookFailure>>,
}

impl Consumer {
    pub const MOST: usize = 100;

    pub fn check_name(name: &str) -> std::result::Result<(), Invalid> {
        check_name("a consumer's name", name, MAX_NAME_BYTES)
    }

    pub(super) fn unknown(name: &str) -> Error {
        Code::BadUserInput.because(format!(
            "there is no consumer {}; createEventConsumer makes one",
            quoted(name)
        ))
    }
}

impl ConsumerSettings {
    pub fn new(
        mut kinds: Option<Vec<EventKind>>,
        is_webhook: bool,
    ) -> std::result::Result<Self, Invalid> {
        if let Some(kinds) = &mut kinds {
            if kinds.is_empty() || !kinds.iter().all(|kind| kind.is_for_consumers()) {
                let cause = "kinds must name a kind of event, and SETTINGS_CHANGED is never one";
                return Err(Invalid(cause.into()));
            }
            kinds.sort_unstable();
            kinds.dedup();
        }
        Ok(Self { kinds, is_webhook })
    }
}

impl Service {
    /// By name.
    pub async fn consumers(&self) -> Result<Vec<Consumer>> {
        self.consumers_where(|_| true).await
    }

    /// Events are kept for it from when this answers. Creating it again changes nothing.
    pub async fn create_consumer(&self, name: &str, settings: &ConsumerSettings) -> Result<()> {
        Consumer::check_name(name)?;
        let add = |catalogue: &mut Catalogue| {
            let consumers = &mut catalogue.consumers;
            let name_taken =
                |how: &str| Err(Invalid(format!("consumer {} {how}", quoted(name))).into());
            match consumers.get(name) {
                Some(old) if old.is_webhook && !settings.is_webhook => name_taken("is a webhook"),
                Some(old) if !old.is_webhook && settings.is_webhook => {
                    name_taken("is polled; delete it, or choose another name")
                }
                // A webhook's kinds are its file's to change.
                Some(old) if old.kinds != settings.kinds && !settings.is_webhook => {
                    name_taken("exists with other kinds; delete it first")
                }
                None if consumers.len() >= Consumer::MOST => Err(Code::LimitExceeded
                    .because(format!("there are already {} consumers", Consumer::MOST))),
                _ => {
                    consumers.insert(name.to_owned(), settings.clone());
                    Ok(())
                }
            }
        };
        self.keeper.edit(self.now().instant, None, add).await?;
        self.move_everywhere(name, CursorMove::Create).await
    }

    pub async fn delete_consumer(&self, name: &str) -> Result<()> {
        Consumer::check_name(name)?;
        self.move_everywhere(name, CursorMove::Delete).await?;
        let remove = |catalogue: &mut Catalogue| {
            catalogue.consumers.remove(name);
            Ok(())
        };
        self.keeper.edit(self.now().instant, None, remove).await?;
        self.drop_held(WebhookId::of(name)).await
    }

    pub(in crate::service) async fn move_everywhere(
        &self,
        name: &str,
        movement: CursorMove,
    ) -> Result<()> {
        let moves = Partition::all().map(|partition| (partition, movement.clone())).collect();
        Ok(self.store.move_cursors(name, moves).await?)
    }

    pub(super) async fn consumer(&self, name: &str) -> Result<Consumer> {
        self.consumers_where(|other| other == name)
            .await?
            .pop()
            .ok_or_else(|| Consumer::unknown(name))
    }

    async fn consumers_where(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Consumer>> {
        let states = self.store.log_states(Partition::all().collect()).await;
        let failure =
            states.iter().find_map(|state| state.as_ref().err()).cloned().map(Error::from);
        if let Some(failure) = failure.clone().filter(|_| states.iter().all(|state| state.is_err()))
        {
            return Err(failure);
        }
        let mut backlogs: BTreeMap<String, Vec<LogRange>> = BTreeMap::new();
        for (partition, state) in Partition::all().zip(states) {
            let Ok(state) = state else { continue };
            for (name, after) in state.cursors.into_iter().filter(|(name, _)| is_wanted(name)) {
                let range = LogRange { partition, after, last: state.head.max(after) };
                backlogs.entry(name).or_default().push(range);
            }
        }

        let catalogue = self.keeper.caught_up(self.now().instant).await?;
        let mut consumers = Vec::new();
        for (name, backlog) in backlogs {
            let settings = catalogue.consumers.get(&name).cloned().unwrap_or_default();
            let pending = match &failure {
                Some(failure) => Err(failure.clone()),
                None => self.count_pending(&settings, backlog).await,
            };
            let mut consumer = Consumer { name, settings, pending, failure: Ok(None) };
            if consumer.settings.is_webhook {
                // After the log, so that an event on its way from there to a queue is not missed.
                let webhook = WebhookId::of(&consumer.name);
                if let Ok(in_log) = consumer.pending {
                    consumer.pending = self.count_held(webhook).await.map(|held| in_log + held);
                }
                consumer.failure = match &failure {
                    Some(failure) => Err(failure.clone()),
                    None => self.webhook_failure(webhook).await,
                };
            }
            consumers.push(consumer);
        }
        Ok(consumers)
    }

    async fn count_pending(
        &self,
        settings: &ConsumerSettings,
        mut backlog: Vec<LogRange>,
    ) -> Result<u64> {
        let mut pending: u64 = backlog.iter().map(|range| range.last - range.after).sum();
        if settings.kinds.is_none() || pending == 0 {
            return Ok(pending);
        }
        let mut room = MOST_SIFTED;
        for range in &mut backlog {
            range.last = range.last.min(range.after + room);
            room -= range.last - range.after;
        }
        backlog.retain(|range| range.last > range.after);
        for entries in self.store.log_entries(backlog).await {
            for (_, bytes) in entries? {
                pending -= u64::from(!settings.wants(stored::event::decode(&bytes)?.kind));
            }
        }
        Ok(pending)
    }
}

impl Call {
    pub async fn consumers(&self) -> Result<Vec<Consumer>> {
        self.require(Scope::Admin, "eventConsumers")?;
        self.service.consumers().await
    }

    pub async fn create_consumer(
        &self,
        name: &str,
        kinds: Option<Vec<EventKind>>,
    ) -> Result<Consumer> {
        self.require(Scope::Service, "createEventConsumer")?;
        self.service.create_consumer(name, &ConsumerSettings::new(kinds, false)?).await?;
        self.service.consumer(name).await
    }

    pub async fn delete_consumer(&self, name: &str) -> Result<()> {
        self.require(Scope::Service, "deleteEventConsumer")?;
        self.service.delete_consumer(name).await
    }
}
