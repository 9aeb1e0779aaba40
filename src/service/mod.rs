//! Loads a user, lets the domain decide, commits, and tries again on a conflict.

mod actions;
mod bulk;
mod caller;
mod clock;
pub mod codec;
mod commit;
mod cursor;
mod error;
mod events;
mod histories;
mod newcomers;
mod queues;
mod retry;
mod snapshot;
mod write;

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;

pub use self::{
    actions::{AdjustWallet, CheckInRequest, MakeUpRequest},
    caller::{Caller, Scope},
    clock::{Clock, SystemClock},
    codec::LoggedEvent,
    error::{Code, Error, Result},
    events::{Consumer, EventPage, Worker},
    histories::{Handle, Histories, Unanswered},
    snapshot::Snapshot,
    write::Written,
};
use self::{newcomers::Newcomers, queues::UserQueues};
use crate::{
    domain::{Now, Policy},
    store::{Opened, Record, Store},
};

fn whole(mut loaded: crate::store::Loaded) -> crate::store::Result<Vec<crate::store::Value>> {
    loaded.failures.pop().map_or(Ok(loaded.values), |(_, failure)| Err(failure))
}

/// How the service behaves, apart from what its store records.
#[derive(Clone)]
pub struct ServiceOptions {
    pub policy: Policy,
    pub keep_receipts_for: Duration,
    /// How long a write may wait behind the same user's earlier ones.
    pub queue_timeout: Duration,
}

pub struct Service {
    pub store: Arc<dyn Store>,
    pub record: Record,
    pub policy: Policy,
    keep_receipts_for: Duration,
    queues: UserQueues,
    newcomers: Newcomers,
    clock: Arc<dyn Clock>,
    /// Saves working out the server's date again within one second.
    last_reading: Mutex<Now>,
}

impl Service {
    pub fn new(opened: &Opened, options: ServiceOptions, clock: Arc<dyn Clock>) -> Self {
        Self {
            store: opened.store.clone(),
            record: opened.record.clone(),
            policy: options.policy,
            keep_receipts_for: options.keep_receipts_for,
            queues: UserQueues::new(options.queue_timeout),
            newcomers: Newcomers::default(),
            last_reading: Mutex::new(Now::new(clock.now(), &opened.record.day_rule())),
            clock,
        }
    }

    pub fn now(&self) -> Now {
        let (instant, mut last) = (self.clock.now(), self.last_reading.lock());
        if last.instant != instant {
            *last = Now::new(instant, &last.rule);
        }
        last.clone()
    }
}

/// One request's view of the service: who asks, and its one reading of the clock.
#[derive(Clone)]
pub struct Call {
    pub service: Arc<Service>,
    pub caller: Caller,
    pub now: Now,
}
