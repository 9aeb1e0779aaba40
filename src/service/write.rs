//! The one way in which a request changes a user.

use std::{hash::BuildHasher, time::Duration};

use foldhash::fast::RandomState;
use serde::{Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};
use tokio::sync::{Mutex, MutexGuard};

use super::{
    Call, Code, Error, Result, Snapshot,
    codec::{self, LoggedEvent, Receipt},
};
use crate::{
    domain::{Change, Decision, Event, EventKind, History, Month, Need, Now, UserId, quoted},
    store::{Action, Cell, Commit, Verdict},
};

const MAX_KEY_BYTES: usize = 128;
const MAX_REASON_BYTES: usize = 1_024;
pub(super) const MAX_ATTEMPTS: u32 = 50;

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

    async fn turn(&self, user: &UserId) -> Result<MutexGuard<'_, ()>> {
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

pub struct Written<T> {
    pub outcome: T,
    /// Whether the outcome is that of an earlier call with the same key.
    pub replayed: bool,
    pub after: Snapshot,
}

/// An idempotency key, with what must match for a call to count as a repeat.
pub(super) struct Retry {
    key: String,
    receipt_name: Box<[u8]>,
    arguments_digest: [u8; 16],
}

impl Retry {
    fn cell(&self) -> Cell {
        Cell::Receipt(self.receipt_name.clone())
    }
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
    /// `mutation` is a letter that keeps each mutation's keys apart.
    pub(super) fn retry(
        &self,
        mutation: u8,
        key: Option<String>,
        arguments: &impl Serialize,
    ) -> Result<Option<Retry>> {
        let Some(key) = key else { return Ok(None) };
        if key.is_empty() || key.len() > MAX_KEY_BYTES {
            let length = key.len();
            return Err(Code::BadUserInput.because(format!(
                "idempotencyKey is 1 to {MAX_KEY_BYTES} bytes long, not {length}"
            )));
        }
        let token_kind = if self.is_service() { b's' } else { b'u' };
        let receipt_name = [&[mutation, token_kind, b':'], key.as_bytes()].concat().into();
        let digest = Sha256::digest(codec::encode(arguments));
        Ok(Some(Retry {
            key,
            receipt_name,
            arguments_digest: std::array::from_fn(|index| digest[index]),
        }))
    }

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
                    self.add_receipt(&mut commit, retry, &outcome);
                }
                if !is_stored(store.commit(vec![commit]).await?[0], &write.user)? {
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
            if let Some(outcome) = self.replay(&snapshot, write.retry.as_ref())? {
                return Ok((snapshot, Decision::refuse(outcome), true));
            }
            match decide(history) {
                Ok(decision) => return Ok((snapshot, decision, false)),
                Err(need) => snapshot.meet(need),
            };
        }
    }

    fn replay<T: DeserializeOwned>(
        &self,
        snapshot: &Snapshot,
        retry: Option<&Retry>,
    ) -> Result<Option<T>> {
        let Some(retry) = retry else { return Ok(None) };
        let stored = snapshot.stored(&retry.cell()).unwrap_or_default();
        match Receipt::decode_all(stored, self.now.instant)?.pop() {
            None => Ok(None),
            Some((receipt, _)) if receipt.arguments_digest == retry.arguments_digest => {
                Ok(Some(codec::decode(&receipt.outcome)?))
            }
            Some(_) => {
                let key = quoted(&retry.key);
                Err(Code::IdempotencyConflict
                    .because(format!("idempotencyKey {key} was first used with other arguments")))
            }
        }
    }

    fn add_receipt(&self, commit: &mut Commit, retry: &Retry, outcome: &impl Serialize) {
        let (name, arguments_digest) = (retry.receipt_name.clone(), retry.arguments_digest);
        let receipt = Receipt { name, arguments_digest, outcome: codec::encode(outcome) };
        let value = receipt.encode(self.now.instant.plus(self.service.keep_receipts_for));
        if let Some(edit) =
            commit.edits.iter_mut().find(|edit| matches!(edit.cell, Cell::Receipt(_)))
        {
            edit.action = Action::Put(value);
        }
    }
}

/// The commit that stores a change and its events; with no change, one that only checks.
pub(super) fn commit(
    snapshot: &Snapshot,
    change: Option<&Change>,
    now: &Now,
    write: Option<&Write>,
) -> Commit {
    let logged = |event: &Event| {
        // Freezes fell due by themselves, whichever write happens to store them.
        let cause = write.filter(|_| event.kind != EventKind::FreezeUsed);
        codec::encode(&LoggedEvent {
            id: rand::random(),
            user: snapshot.user.clone(),
            at: now.instant,
            event: event.clone(),
            reason: cause.and_then(|write| write.reason.clone()),
            idempotency_key: cause.and_then(|write| Some(write.retry.as_ref()?.key.clone())),
        })
    };
    let events = change.iter().flat_map(|change| &change.events).map(logged).collect();
    Commit {
        user: snapshot.user.clone(),
        edits: snapshot.edits(change, now),
        events,
        at: now.instant,
    }
}

pub(super) fn is_stored(verdict: Verdict, user: &UserId) -> Result<bool> {
    match verdict {
        Verdict::Stored => Ok(true),
        Verdict::Conflict => Ok(false),
        Verdict::WrongType => Err(Code::Unavailable.because(format!(
            "a month's key of user {} holds something other than a bitmap",
            quoted(user.as_str())
        ))),
    }
}

/// Random, so that processes which keep meeting fall out of step.
pub(super) async fn back_off(attempt: u32) {
    if attempt > 0 {
        tokio::time::sleep(Duration::from_millis(rand::random_range(0..=attempt.min(20).into())))
            .await;
    }
}

pub(super) fn contended() -> Error {
    Code::Unavailable.because("other writers kept changing this user; nothing was stored")
}
