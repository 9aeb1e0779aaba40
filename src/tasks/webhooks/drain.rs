//! Decides what is sent when, for as long as this server has a webhook's lease.

use std::{sync::Arc, time::Duration};

use foldhash::HashSet;
use futures_util::future::join_all;
use indexmap::IndexMap;
use tokio::{
    task::JoinSet,
    time::{Instant, sleep, timeout},
};

use super::{
    Endpoint,
    courier::{Courier, Source},
};
use crate::{
    domain::UserId,
    service::{HeldEvent, Result, Service, WebhookNote},
    tasks::TaskMeter,
};

/// The longest that one user's events keep the log waiting.
const MOMENT: Duration = Duration::from_millis(250);
const LOOK_EVERY: Duration = Duration::from_millis(200);
/// Retries take at most half, so that those which hang leave room for the log.
const MOST_REQUESTS: usize = 512;
const TIME_TO_FINISH: Duration = Duration::from_secs(2);

pub struct Drain {
    courier: Arc<Courier>,
    /// Each works on one user's queue.
    retries: JoinSet<(UserId, Result<()>)>,
    /// The users of those.
    busy: HashSet<UserId>,
    /// One that ended while the drain rested.
    ended: Option<(UserId, Result<()>)>,
    /// The events of a page that the store would not take an acknowledgement for, so that they are
    /// not sent over and over while it is in trouble.
    done: HashSet<[u8; 16]>,
}

impl Drain {
    pub fn new(
        service: Arc<Service>,
        endpoint: Arc<Endpoint>,
        meter: &TaskMeter,
        note: WebhookNote,
    ) -> Self {
        Self {
            courier: Arc::new(Courier::new(service, endpoint, meter, note)),
            retries: JoinSet::new(),
            busy: HashSet::default(),
            ended: None,
            done: HashSet::default(),
        }
    }

    /// Tells whether the log may have more to send at once.
    pub async fn round(&mut self) -> Result<bool> {
        let retried = self.start_retries().await;
        let has_more = self.send_page().await?;
        retried.map(|()| has_more)
    }

    /// Until it is time to look again, or a retry ends and leaves room for another.
    pub async fn rest(&mut self) {
        tokio::select! {
            () = sleep(LOOK_EVERY) => {}
            Some(ended) = self.retries.join_next() => {
                self.ended = Some(ended.expect("a retry does not panic"));
            }
        }
    }

    pub fn note(&self) -> WebhookNote {
        self.courier.note()
    }

    pub async fn check_for_recovery(&self) -> Result<()> {
        self.courier.check_for_recovery().await
    }

    /// A request that is still not answered is dropped, and the next server sends it again.
    pub async fn finish(mut self) -> WebhookNote {
        let all_ended = async { while self.retries.join_next().await.is_some() {} };
        let _ = timeout(TIME_TO_FINISH, all_ended).await;
        self.note()
    }

    async fn start_retries(&mut self) -> Result<()> {
        let mut outcome = Ok(());
        while let Some((user, result)) = self.next_ended() {
            self.busy.remove(&user);
            outcome = outcome.and(result);
        }
        let free = (MOST_REQUESTS / 2).saturating_sub(self.retries.len());
        let room = self.courier.room(Source::Held).min(free);
        if room == 0 {
            return outcome;
        }
        let mut due = self.courier.due_users(room + self.busy.len()).await?;
        due.retain(|user| !self.busy.contains(user));
        for user in due.into_iter().take(room) {
            let courier = self.courier.clone();
            self.spawn(user.clone(), async move { courier.send_held(&user).await });
        }
        outcome
    }

    fn next_ended(&mut self) -> Option<(UserId, Result<()>)> {
        let joined = || Some(self.retries.try_join_next()?.expect("a retry does not panic"));
        self.ended.take().or_else(joined)
    }

    fn spawn(&mut self, user: UserId, retry: impl Future<Output = Result<()>> + Send + 'static) {
        self.busy.insert(user.clone());
        self.retries.spawn(async { (user, retry.await) });
    }

    async fn send_page(&mut self) -> Result<bool> {
        let courier = self.courier.clone();
        let room = courier.room(Source::Log).min(MOST_REQUESTS.saturating_sub(self.retries.len()));
        if room == 0 {
            return Ok(false);
        }
        let (service, name) = (&courier.service, &courier.endpoint.name);
        let page = service.webhook_page(name, room).await?;
        if page.events.is_empty() {
            return Ok(page.has_more);
        }
        let mut by_user: IndexMap<&UserId, Vec<HeldEvent>> = IndexMap::new();
        for (event, &position) in page.events.iter().zip(&page.positions) {
            if !self.done.contains(&event.id) {
                let held = HeldEvent { position, event: event.clone() };
                by_user.entry(&event.user).or_default().push(held);
            }
        }

        let deadline = Instant::now() + MOMENT;
        let sends: Vec<_> = by_user.values().map(|all| courier.send_new(all, deadline)).collect();
        let mut outcome = Ok(());
        for ((&user, events), sent) in by_user.iter().zip(join_all(sends).await) {
            match sent {
                Ok(unanswered) => {
                    self.done.extend(events.iter().map(|held| held.event.id));
                    if let Some(request) = unanswered {
                        self.spawn(user.clone(), request);
                    }
                }
                Err(error) => outcome = Err(error),
            }
        }
        outcome?;
        service.acknowledge_page(name, &page.cursor).await?;
        self.done.clear();
        Ok(true)
    }
}
