//! Whether there is room for a request: in the server, and in its user's share.

use std::{
    sync::{Arc, Weak},
    time::Duration,
};

use foldhash::HashMap;
use parking_lot::Mutex;
use tokio::{sync::Semaphore, time::Instant};

use super::{
    HttpLimits,
    ticket::{Share, Ticket},
    usage::Usage,
};
use crate::{
    domain::UserId,
    service::{Caller, Code, Result, Scope},
};

/// The table holds only the users seen since the last sweep, and those who still hold or owe.
const SWEEP_EVERY: Duration = Duration::from_secs(1);

type Users = Mutex<HashMap<UserId, Arc<Mutex<Usage>>>>;

pub struct Admission {
    places: Semaphore,
    users: Arc<Users>,
    limits: HttpLimits,
}

impl Admission {
    pub fn new(limits: HttpLimits) -> Self {
        let users = Arc::default();
        tokio::spawn(sweep(Arc::downgrade(&users)));
        Self { places: Semaphore::new(limits.concurrent_requests as usize), users, limits }
    }

    /// A token with a scope is the operator's own, and only the server's limit holds for it.
    pub fn enter(&self, caller: &Caller, now: Instant) -> Result<Ticket<'_>> {
        let share = match &caller.user {
            Some(user) if caller.scope == Scope::Plain => {
                Some(Share::start(self.usage_of(user, now), &self.limits, now)?)
            }
            _ => None,
        };
        let place = self.places.try_acquire().map_err(|_| {
            let most = self.limits.concurrent_requests;
            Code::Unavailable.because(format!(
                "the server is overloaded: it is working on its limit of {most} requests"
            ))
        })?;
        Ok(Ticket::new(place, share, &self.limits))
    }

    fn usage_of(&self, user: &UserId, now: Instant) -> Arc<Mutex<Usage>> {
        let new = || Arc::new(Mutex::new(Usage::new(now)));
        self.users.lock().entry(user.clone()).or_insert_with(new).clone()
    }
}

async fn sweep(users: Weak<Users>) {
    loop {
        tokio::time::sleep(SWEEP_EVERY).await;
        let Some(users) = users.upgrade() else { return };
        let now = Instant::now();
        users
            .lock()
            .retain(|_, usage| Arc::strong_count(usage) > 1 || !usage.lock().is_settled(now));
    }
}
