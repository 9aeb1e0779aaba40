//! Sends each webhook's events to its endpoint. One server at a time does, under a lease.
//!
//! A round takes a page of the log and sends it, each user's events one after another. Whatever has
//! not been delivered after a moment is held (see `service::webhooks`), and the page is then
//! acknowledged. Held events are sent in the background, as they come due.
//!
//! An event is sent only once the user's one before it has been delivered, and leaves the log or its
//! queue only after that. So a kill, a takeover or a failover can repeat events, and nothing worse.

mod courier;
mod drain;
mod endpoint;
mod options;
mod pace;
mod payload;
mod secrets;

use std::{sync::Arc, time::Duration};

use tokio::time::{Instant, sleep};

use self::drain::Drain;
pub use self::{
    endpoint::{Answer, Endpoint},
    options::WebhookOptions,
};
use super::{Shift, TaskMeter};
use crate::service::{Lease, Result, Service, WebhookId, WebhookNote};

const LEASE_PATIENCE: Duration = Duration::from_secs(5);
const LOOK_FOR_LEASE_EVERY: Duration = Duration::from_millis(500);
const NOTE_EVERY: Duration = Duration::from_millis(1_500);
/// So that an endpoint which fails in changing ways does not cause a write for each.
const LEAST_BETWEEN_NOTES: Duration = Duration::from_millis(100);

struct Task {
    service: Arc<Service>,
    endpoint: Arc<Endpoint>,
    meter: TaskMeter,
    lease: Lease,
    noted_at: Instant,
    /// While this server has the lease.
    drain: Option<Drain>,
}

pub(super) async fn run(
    service: Arc<Service>,
    endpoint: Endpoint,
    meter: TaskMeter,
    mut shift: Shift,
) {
    let lease = Lease::new(&WebhookId::of(&endpoint.name).job(), LEASE_PATIENCE);
    let (endpoint, noted_at) = (Arc::new(endpoint), Instant::now());
    let mut task = Task { service, endpoint, meter, lease, noted_at, drain: None };
    while !shift.is_over() {
        let has_more = shift.note(task.step().await);
        match (has_more, &mut task.drain) {
            (Some(true), _) => {}
            (Some(false), Some(drain)) => shift.wait_for(drain.rest()).await,
            _ => shift.wait_for(sleep(LOOK_FOR_LEASE_EVERY)).await,
        }
    }
    shift.note(task.hand_over().await);
}

impl Task {
    /// Tells whether there is more to do at once.
    async fn step(&mut self) -> Result<bool> {
        // One that has been deleted stays so until a server starts with it again.
        if !WebhookId::of(&self.endpoint.name).is_in(&self.service.catalogue()) {
            self.drain = None;
            self.lease.release(&self.service).await?;
            return Ok(false);
        }
        if !self.lease.hold(&self.service).await? {
            self.drain = None;
            return Ok(false);
        }
        let noted = WebhookNote::decode(self.lease.note())?;
        let drain = self.drain.get_or_insert_with(|| {
            Drain::new(self.service.clone(), self.endpoint.clone(), &self.meter, noted.clone())
        });
        let has_more = drain.round().await?;

        let has_news = drain.note().failure != noted.failure;
        if self.noted_at.elapsed() >= if has_news { LEAST_BETWEEN_NOTES } else { NOTE_EVERY } {
            self.noted_at = Instant::now();
            let checked = drain.check_for_recovery().await;
            self.lease.leave_note(&self.service, drain.note().encode()).await?;
            checked?;
        }
        Ok(has_more)
    }

    async fn hand_over(mut self) -> Result<()> {
        if let Some(drain) = self.drain {
            self.lease.leave_note(&self.service, drain.finish().await.encode()).await?;
        }
        self.lease.release(&self.service).await
    }
}
