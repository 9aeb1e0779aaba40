use std::{hash::BuildHasher, time::Duration};

use foldhash::fast::RandomState;
use tokio::sync::{Mutex, MutexGuard};

use super::{Code, Result};
use crate::domain::UserId;

/// Makes each user's writes take turns, so that they do not conflict with one another. Users
/// share a fixed number of queues, which keeps the table bounded.
pub struct UserQueues {
    queues: Box<[Mutex<()>]>,
    hasher: RandomState,
    timeout: Duration,
}

impl UserQueues {
    const COUNT: usize = 16_384;

    pub fn new(timeout: Duration) -> Self {
        Self {
            queues: (0..Self::COUNT).map(|_| Mutex::new(())).collect(),
            hasher: RandomState::default(),
            timeout,
        }
    }

    pub async fn turn(&self, user: &UserId) -> Result<MutexGuard<'_, ()>> {
        let queue = &self.queues[self.hasher.hash_one(user) as usize % Self::COUNT];
        if let Ok(turn) = queue.try_lock() {
            return Ok(turn);
        }
        let turn = Box::pin(tokio::time::timeout(self.timeout, queue.lock())).await;
        turn.map_err(|_| {
            Code::Unavailable.because("the store did not finish this user's earlier writes in time")
        })
    }
}
