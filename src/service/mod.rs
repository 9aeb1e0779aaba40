//! Loads a user, lets the domain decide, commits, and tries again on a conflict. It also keeps the
//! catalogue of programmes. Nothing above it touches the store.

mod actions;
mod backup;
mod boards;
mod bulk;
mod caller;
mod catalogue;
mod clock;
mod commit;
mod counts;
mod error;
mod events;
mod histories;
mod lease;
mod ledger;
mod meter;
mod names;
mod old_receipts;
mod queues;
mod retry;
mod snapshot;
pub mod stored;
mod ticket;
mod upkeep;
mod webhooks;
mod write;

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;

pub use self::{
    actions::{AdjustWallet, CheckInCall, MakeUpCall, PauseCall, RevokeCall, Target},
    backup::{SavedCatalogue, SavedGroup, SavedRecords, SavedUser},
    boards::{BoardEntry, BoardName, Leaders},
    bulk::{Import, ImportedUser},
    caller::{Caller, Scope},
    catalogue::{Catalogue, ConsumerSettings, Origin, Proposal, SaveStatus, Version},
    clock::{Clock, SystemClock},
    error::{Code, Error, Result},
    events::{Consumer, EventPage, LoggedEvent, Worker},
    histories::{Handle, Histories, Unanswered},
    lease::Lease,
    ledger::{LedgerEntry, LedgerLine, LedgerPage, LedgerQuery},
    meter::CheckInMeter,
    snapshot::Snapshot,
    upkeep::{PassStep, TimersFired},
    webhooks::{FirstHeld, HeldEvent, WebhookFailure, WebhookId, WebhookNote},
    write::Written,
};
use self::{catalogue::Keeper, queues::UserQueues};
use crate::{
    domain::Now,
    store::{Opened, Record, Store},
};

/// How the service behaves, apart from what its store records.
#[derive(Clone)]
pub struct ServiceOptions {
    /// For how many days results under idempotency keys, and amounts towards goals, are kept.
    pub keep_days: u16,
    pub users_set_zone: bool,
    /// How long a write may wait behind the same user's earlier ones.
    pub queue_timeout: Duration,
}

pub struct Service {
    pub record: Record,
    pub meter: CheckInMeter,
    store: Arc<dyn Store>,
    keeper: Keeper,
    options: ServiceOptions,
    queues: UserQueues,
    clock: Arc<dyn Clock>,
    /// Saves working out the server's date again within one second.
    last_reading: Mutex<Now>,
}

impl Service {
    /// It only reads. Whatever will write calls [`Self::set_up`] next.
    pub async fn open(
        opened: &Opened,
        options: ServiceOptions,
        clock: Arc<dyn Clock>,
    ) -> Result<Self> {
        Ok(Self {
            record: opened.record.clone(),
            meter: CheckInMeter::default(),
            store: opened.store.clone(),
            keeper: Keeper::open(opened.store.clone()).await?,
            queues: UserQueues::new(options.queue_timeout),
            options,
            last_reading: Mutex::new(Now::new(clock.now(), &opened.record.day_rule())),
            clock,
        })
    }

    pub fn now(&self) -> Now {
        let instant = self.clock.now();
        let mut last = self.last_reading.lock();
        if last.instant != instant {
            *last = Now::new(instant, &last.rule);
        }
        last.clone()
    }

    /// The last that this process has seen, which in a server is under a second old.
    pub fn catalogue(&self) -> Arc<Catalogue> {
        self.keeper.current()
    }

    /// Succeeds if the store can serve at least some users.
    pub async fn ping(&self) -> Result<()> {
        Ok(self.store.ping().await?)
    }
}

/// One request's view of the service: who asks, and its one reading of the clock.
#[derive(Clone)]
pub struct Call {
    pub service: Arc<Service>,
    pub caller: Caller,
    pub now: Now,
}
