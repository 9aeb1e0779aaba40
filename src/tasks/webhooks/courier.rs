//! Sends one user's events in order, and records what came of each.

use std::{sync::Arc, time::Duration};

use futures_util::{FutureExt, future::BoxFuture};
use parking_lot::Mutex;
use prometheus_client::metrics::counter::Counter;
use tokio::time::{Instant, timeout_at};

use super::{
    Endpoint,
    endpoint::Failure,
    pace::{Pace, wait_after},
};
use crate::{
    domain::UserId,
    service::{
        FirstHeld, HeldEvent, LoggedEvent, Result, Service, WebhookFailure, WebhookId, WebhookNote,
    },
    tasks::TaskMeter,
};

/// After this many, a long queue lets others have a turn.
const HELD_IN_A_ROW: usize = 100;

type Outcome = std::result::Result<(), Failure>;

/// Each has its own pace, so that users whose retries keep failing do not slow the log.
#[derive(Clone, Copy)]
pub enum Source {
    Log,
    Held,
}

pub struct Courier {
    pub service: Arc<Service>,
    pub endpoint: Arc<Endpoint>,
    webhook: WebhookId,
    /// A reading of the webhook's own clock, and when it was taken.
    clock: (i64, Instant),
    paces: Mutex<[Pace; 2]>,
    failure: Mutex<Option<WebhookFailure>>,
    /// When a try last failed, if it has on this server.
    failed_at: Mutex<Option<Instant>>,
    deliveries: Counter,
    failures: Counter,
}

impl Courier {
    pub fn new(
        service: Arc<Service>,
        endpoint: Arc<Endpoint>,
        meter: &TaskMeter,
        note: WebhookNote,
    ) -> Self {
        let (deliveries, failures) = meter.of_webhook(&endpoint.name);
        Self {
            webhook: WebhookId::of(&endpoint.name),
            clock: (note.clock, Instant::now()),
            paces: Mutex::default(),
            failure: Mutex::new(note.failure),
            failed_at: Mutex::default(),
            service,
            endpoint,
            deliveries,
            failures,
        }
    }

    pub fn note(&self) -> WebhookNote {
        WebhookNote { clock: self.clock_in(Duration::ZERO), failure: self.failure.lock().clone() }
    }

    /// How many requests may be started now.
    pub fn room(&self, source: Source) -> usize {
        self.paces.lock()[source as usize].room(Instant::now())
    }

    pub async fn due_users(&self, most: usize) -> Result<Vec<UserId>> {
        self.service.due_held(self.webhook, self.clock_in(Duration::ZERO), most).await
    }

    /// Forgets the failure once every event that failed has been delivered.
    pub async fn check_for_recovery(&self) -> Result<()> {
        let failed_at = *self.failed_at.lock();
        // A failure reaches the store a little after it happens.
        let is_recent = failed_at.is_some_and(|at| at.elapsed() < Duration::from_secs(1));
        if self.failure.lock().is_none() || is_recent {
            return Ok(());
        }
        if !self.service.is_failing(self.webhook).await? && *self.failed_at.lock() == failed_at {
            *self.failure.lock() = None;
            tracing::info!(webhook = self.endpoint.name, "a webhook has stopped failing");
        }
        Ok(())
    }

    /// Each of one user's events from the log is delivered by the deadline, or else held. If a request
    /// is still unanswered then, what is returned sees it through.
    pub async fn send_new(
        self: &Arc<Self>,
        events: &[HeldEvent],
        deadline: Instant,
    ) -> Result<Option<BoxFuture<'static, Result<()>>>> {
        let (service, webhook) = (&self.service, self.webhook);
        // Asked after the log was read, so that an earlier event which has left it is found here.
        if service.has_held(webhook, &events[0].event.user).await? {
            service.hold(webhook, events, self.clock_in(Duration::ZERO)).await?;
            return Ok(None);
        }
        for (index, held) in events.iter().enumerate() {
            let mut request = self.clone().send(held.event.clone(), Source::Log).boxed();
            let answered = timeout_at(deadline, &mut request).await.ok();
            if matches!(answered, Some(Ok(()))) {
                continue;
            }
            let now = self.clock_in(Duration::ZERO);
            let Some(first) = service.hold(webhook, &events[index..], now).await? else { break };
            if let Some(outcome) = answered {
                self.record(&first, outcome).await?;
                break;
            }
            let courier = self.clone();
            return Ok(Some(async move { courier.record(&first, request.await).await }.boxed()));
        }
        Ok(None)
    }

    /// Goes through a user's queue, until an event fails.
    pub async fn send_held(self: Arc<Self>, user: &UserId) -> Result<()> {
        for _ in 0..HELD_IN_A_ROW {
            let Some(first) = self.service.first_held(self.webhook, user).await? else { break };
            let outcome = self.clone().send(first.event.clone(), Source::Held).await;
            let has_failed = outcome.is_err();
            self.record(&first, outcome).await?;
            if has_failed {
                break;
            }
        }
        Ok(())
    }

    async fn record(&self, first: &FirstHeld, outcome: Outcome) -> Result<()> {
        let Err(failure) = outcome else {
            return self.service.release_held(self.webhook, first).await;
        };
        let wait = wait_after(first.failures(), failure.retry_after);
        self.service.put_off(self.webhook, first, self.clock_in(wait)).await
    }

    async fn send(self: Arc<Self>, event: Arc<LoggedEvent>, source: Source) -> Outcome {
        self.paces.lock()[source as usize].started(Instant::now());
        let outcome = self.endpoint.deliver(&event, self.service.now().instant).await;
        match &outcome {
            Ok(()) => {
                self.deliveries.inc();
                self.paces.lock().iter_mut().for_each(Pace::succeeded);
            }
            Err(failure) => {
                self.failures.inc();
                self.paces.lock()[source as usize].failed(Instant::now(), failure.retry_after);
                self.remember(failure.cause.clone());
            }
        }
        outcome
    }

    fn remember(&self, last_error: String) {
        *self.failed_at.lock() = Some(Instant::now());
        let mut failure = self.failure.lock();
        let since = failure.as_ref().map_or_else(|| self.service.now().instant, |old| old.since);
        if failure.is_none() {
            let webhook = &self.endpoint.name;
            tracing::warn!(webhook, cause = last_error, "a webhook is failing; trying again");
        }
        *failure = Some(WebhookFailure { since, last_error });
    }

    /// What the webhook's own clock will read after this long.
    fn clock_in(&self, wait: Duration) -> i64 {
        let (reading, taken_at) = self.clock;
        reading + (taken_at.elapsed() + wait).as_millis() as i64
    }
}
