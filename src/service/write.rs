//! The one way in which a request changes a user.

use serde::{Serialize, de::DeserializeOwned};

use super::{
    Call, Code, Result, Snapshot,
    commit::{MAX_ATTEMPTS, back_off, commit, contended, is_stored},
    retry::Retry,
};
use crate::{
    domain::{Decision, History, Month, Need, UserId},
    store::Cell,
};

const MAX_REASON_BYTES: usize = 1_024;

pub struct Written<T> {
    pub outcome: T,
    /// Whether the outcome is that of an earlier call with the same key.
    pub replayed: bool,
    pub after: Snapshot,
}

/// What a write is, apart from its decision.
pub(super) struct Write {
    pub user: UserId,
    /// The months that the decision will probably need.
    pub likely: (Month, Month),
    pub retry: Option<Retry>,
    pub reason: Option<String>,
}

impl Call {
    pub(super) async fn write<T: Serialize + DeserializeOwned>(
        &self,
        write: Write,
        decide: impl Fn(&History) -> std::result::Result<Decision<T>, Need>,
    ) -> Result<Written<T>> {
        if write.reason.as_ref().is_some_and(|reason| reason.len() > MAX_REASON_BYTES) {
            return Err(Code::LimitExceeded
                .because(format!("reason is longer than {MAX_REASON_BYTES} bytes")));
        }
        let store = &*self.service.store;
        let _turn = self.service.queues.turn(&write.user).await?;
        for attempt in 0..MAX_ATTEMPTS {
            let is_guess = attempt == 0 && self.service.newcomers.are_likely();
            let (snapshot, Decision { outcome, change }, replayed) =
                self.load_and_decide(&write, is_guess, &decide).await?;
            if !is_guess {
                self.service.newcomers.note(snapshot.is_empty());
            } else if change.is_none() {
                // With nothing to store, a read is the cheaper way to be sure.
                continue;
            }
            // A plain token's refusals are not kept, so that no user can fill the store.
            let keeps_receipt = !replayed && (change.is_some() || self.is_service());
            let receipt = write.retry.as_ref().filter(|_| keeps_receipt);
            if change.is_some() || receipt.is_some() || store.reads_ahead_of_durability() {
                let mut commit = commit(&snapshot, change.as_ref(), &self.now, Some(&write));
                if let Some(retry) = receipt {
                    let expires_at = self.now.instant.plus(self.service.keep_receipts_for);
                    retry.add_receipt(&mut commit, &outcome, expires_at);
                }
                if !is_stored(store.commit(vec![commit]).await?.remove(0), &write.user)? {
                    Box::pin(back_off(attempt)).await;
                    continue;
                }
            }
            let after = match change {
                Some(change) => snapshot.after(change),
                None => snapshot,
            };
            return Ok(Written { outcome, replayed, after });
        }
        Err(contended())
    }

    /// Loads until the rule can decide, or finds the receipt of an earlier call and says so.
    async fn load_and_decide<T: DeserializeOwned>(
        &self,
        write: &Write,
        is_guess: bool,
        decide: impl Fn(&History) -> std::result::Result<Decision<T>, Need>,
    ) -> Result<(Snapshot, Decision<T>, bool)> {
        let mut snapshot = Snapshot::new(write.user.clone());
        snapshot.want(write.retry.as_ref().map_or(Cell::Account, Retry::cell));
        snapshot.want_months(write.likely.0, write.likely.1);
        loop {
            if is_guess {
                snapshot.assume_empty(&self.now)?;
            } else {
                let store = &*self.service.store;
                Snapshot::load_all(std::slice::from_mut(&mut snapshot), store, &self.now).await;
            }
            let history = snapshot.loaded()?;
            if let Some(retry) = &write.retry
                && let Some(outcome) = retry.replay(&snapshot, self.now.instant)?
            {
                return Ok((snapshot, Decision::refuse(outcome), true));
            }
            match decide(history) {
                Ok(decision) => return Ok((snapshot, decision, false)),
                Err(need) => snapshot.meet(need),
            };
        }
    }
}
