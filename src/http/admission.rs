//! Whether there is room for a request: in the server, and in its user's rate.

use std::{
    sync::{Arc, Weak},
    time::Duration,
};

use foldhash::fast::RandomState;
use governor::{Quota, RateLimiter, clock::DefaultClock, state::keyed::HashMapStateStore};
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::{
    config::Limits,
    domain::UserId,
    service::{Caller, Code, Result, Scope},
};

/// The table of rates holds only the users seen since the last sweep, or still over their rate.
const SWEEP_EVERY: Duration = Duration::from_secs(1);

type Rates = RateLimiter<UserId, HashMapStateStore<UserId, RandomState>, DefaultClock>;

pub struct Admission {
    places: Semaphore,
    rates: Arc<Rates>,
    limits: Limits,
}

impl Admission {
    pub fn new(limits: &Limits) -> Self {
        let quota = Quota::per_second(limits.requests_per_second).allow_burst(limits.request_burst);
        let rates = Arc::new(RateLimiter::hashmap_with_hasher(quota, RandomState::default()));
        tokio::spawn(sweep(Arc::downgrade(&rates)));
        Self {
            places: Semaphore::new(limits.concurrent_requests.get() as usize),
            rates,
            limits: limits.clone(),
        }
    }

    /// The request's place, to be held until it is answered.
    pub fn enter(&self) -> Result<SemaphorePermit<'_>> {
        self.places.try_acquire().map_err(|_| {
            let most = self.limits.concurrent_requests;
            Code::Unavailable.because(format!(
                "the server is overloaded: it is working on its limit of {most} requests"
            ))
        })
    }

    pub fn check_rate(&self, caller: &Caller) -> Result<()> {
        match &caller.user {
            Some(user) if caller.scope == Scope::Plain && self.rates.check_key(user).is_err() => {
                let Limits { requests_per_second, request_burst, .. } = self.limits;
                Err(Code::LimitExceeded.because(format!(
                    "a user may send {requests_per_second} requests a second, in bursts of {request_burst}"
                )))
            }
            _ => Ok(()),
        }
    }
}

async fn sweep(rates: Weak<Rates>) {
    loop {
        tokio::time::sleep(SWEEP_EVERY).await;
        let Some(rates) = rates.upgrade() else { return };
        rates.retain_recent();
    }
}
