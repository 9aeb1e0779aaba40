//! The one way in which users change: load, decide, commit, and start over on a conflict. A request
//! makes one write at a time, and timers, passes and commands make hundreds.

use std::{sync::Arc, time::Duration};

use smallvec::SmallVec;

use super::{
    Call, Catalogue, Code, Error, Result, Service, Snapshot,
    commit::{Cause, Committer, Prepared},
    retry::Retry,
    snapshot::State,
    stored::account::Books,
};
use crate::{
    domain::{
        History, Invalid, Need, Now, Participant, Programme, quoted,
        writes::{Change, Decision},
    },
    store::{Commit, Verdict},
};

pub(super) const MAX_ATTEMPTS: u32 = 50;

pub struct Written<T> {
    pub outcome: T,
    /// Whether the outcome is that of an earlier call with the same key.
    pub replayed: bool,
    pub after: Snapshot,
}

pub(super) struct Write<T> {
    snapshot: Snapshot,
    cause: Cause,
    retry: Option<Box<Retry<T>>>,
    stage: Stage<T>,
}

enum Stage<T> {
    Deciding,
    /// The outcome holds if its commit is stored.
    Committing {
        outcome: T,
        replayed: bool,
        prepared: Option<Prepared>,
    },
    Done(Result<(T, bool)>),
}

/// What a decision is made from.
#[derive(Clone, Copy)]
pub(super) struct Facts<'a> {
    pub history: &'a History,
    pub books: &'a Books,
    pub has_account: bool,
    pub catalogue: &'a Catalogue,
    pub now: &'a Now,
}

/// Why there is no decision yet.
pub(super) enum Stop {
    Load(Need),
    Fail(Error),
}

pub(super) type Decided<T> = std::result::Result<Decision<T>, Stop>;

impl<'a> Facts<'a> {
    pub fn in_programme(
        &self,
        programme: &'a Programme,
    ) -> std::result::Result<Participant<'a>, Need> {
        self.history.in_programme(programme, self.now)
    }
}

impl From<Need> for Stop {
    fn from(need: Need) -> Self {
        Self::Load(need)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Fail(error)
    }
}

impl From<Invalid> for Stop {
    fn from(invalid: Invalid) -> Self {
        Self::Fail(invalid.into())
    }
}

impl<T> AsMut<Snapshot> for Write<T> {
    fn as_mut(&mut self) -> &mut Snapshot {
        &mut self.snapshot
    }
}

impl<T> Write<T> {
    pub fn new(snapshot: Snapshot, cause: Cause) -> Self {
        Self { snapshot, cause, retry: None, stage: Stage::Deciding }
    }

    pub fn with_retry(mut self, retry: Option<Box<Retry<T>>>) -> Self {
        if let Some(retry) = &retry {
            self.snapshot.want(retry.cell());
            self.cause.idempotency_key = Some(retry.key.clone());
        }
        Self { retry, ..self }
    }

    pub fn finish(self) -> Result<Written<T>> {
        let Stage::Done(result) = self.stage else { return Err(contended()) };
        let (outcome, replayed) = result?;
        Ok(Written { outcome, replayed, after: self.snapshot })
    }

    /// Moves on from deciding, unless more must be loaded. Returns the commit that it then waits for.
    fn step(
        &mut self,
        committer: &Committer<'_>,
        decide: impl FnOnce(Facts<'_>) -> Decided<T>,
    ) -> Option<Commit> {
        match self.plan(committer, decide) {
            Ok((stage, commit)) => {
                self.stage = stage;
                return commit;
            }
            Err(Stop::Load(need)) => drop(self.snapshot.meet(need)),
            Err(Stop::Fail(error)) => self.stage = Stage::Done(Err(error)),
        }
        None
    }

    fn plan(
        &self,
        committer: &Committer<'_>,
        decide: impl FnOnce(Facts<'_>) -> Decided<T>,
    ) -> std::result::Result<(Stage<T>, Option<Commit>), Stop> {
        let State { history, books, .. } = self.snapshot.state()?;
        let Committer { catalogue, now, .. } = *committer;
        let unchanged = |outcome, replayed| match committer.check(&self.snapshot, &self.cause) {
            Some(check) => (Stage::Committing { outcome, replayed, prepared: None }, Some(check)),
            None => (Stage::Done(Ok((outcome, replayed))), None),
        };
        if let Some(retry) = &self.retry
            && let Some(outcome) = retry.replay(&self.snapshot, now.instant)?
        {
            return Ok(unchanged(outcome, true));
        }
        let has_account = self.snapshot.has_account();
        let Decision { outcome, change } =
            decide(Facts { history, books, has_account, catalogue, now })?;
        let change = match (change, &self.retry) {
            (Some(change), _) => change,
            (None, Some(retry)) if retry.keeps_refusals => Change::none(history),
            (None, _) => return Ok(unchanged(outcome, false)),
        };
        let (mut commit, prepared) = committer.prepare(&self.snapshot, change, &self.cause)?;
        if let Some(retry) = &self.retry {
            commit.edits.push(retry.receipt(&outcome, prepared.revision));
        }
        Ok((Stage::Committing { outcome, replayed: false, prepared: Some(prepared) }, Some(commit)))
    }

    fn conclude(&mut self, verdict: Verdict, service: &Service) {
        let Stage::Committing { outcome, replayed, prepared } =
            std::mem::replace(&mut self.stage, Stage::Deciding)
        else {
            return;
        };
        let stored = match verdict {
            Verdict::WrongType => Err(Code::Unavailable.because(format!(
                "a month's key of user {} holds something other than a bitmap",
                quoted(self.snapshot.user.as_str())
            ))),
            verdict => is_stored(verdict),
        };
        match stored {
            Ok(true) => {
                if let Some(Prepared { after, signings, .. }) = prepared {
                    for (id, points) in signings {
                        service.meter.count(&service.catalogue().get(id).key, points);
                    }
                    if let Some(after) = after {
                        self.snapshot.advance(after);
                    }
                }
                self.stage = Stage::Done(Ok((outcome, replayed)));
            }
            Ok(false) => self.snapshot.reset(),
            Err(error) => self.stage = Stage::Done(Err(error)),
        }
    }

    fn is_deciding(&self) -> bool {
        matches!(self.stage, Stage::Deciding)
    }
}

impl Service {
    /// Carries each write through. `decide` gets a write's place in the list, and may be called
    /// several times for one. An error here is of all those that had not finished.
    pub(super) async fn write_all<T>(
        &self,
        writes: &mut [Write<T>],
        now: &Now,
        decide: impl Fn(usize, Facts<'_>) -> Decided<T>,
    ) -> Result<()> {
        for attempt in 0..MAX_ATTEMPTS {
            let (mut commits, mut places) = (Vec::new(), SmallVec::<[usize; 1]>::new());
            while writes.iter().any(Write::is_deciding) {
                Snapshot::load_all(writes, &*self.store, now).await;
                // After the load, which has met a header and so knows of any save that was answered.
                let catalogue: Arc<Catalogue> = self.keeper.caught_up(now.instant).await?;
                let committer = Committer { service: self, catalogue: &catalogue, now };
                for (place, write) in writes.iter_mut().enumerate() {
                    if write.is_deciding()
                        && let Some(commit) = write.step(&committer, |facts| decide(place, facts))
                    {
                        commits.push(commit);
                        places.push(place);
                    }
                }
            }
            if commits.is_empty() {
                break;
            }
            for (place, verdict) in places.into_iter().zip(self.store.commit(commits).await?) {
                writes[place].conclude(verdict, self);
            }
            if !writes.iter().any(Write::is_deciding) {
                break;
            }
            Box::pin(back_off(attempt)).await;
        }
        Ok(())
    }
}

impl Call {
    /// It is not an `async fn`, whose future would hold the write twice over.
    pub(super) fn write<T>(
        &self,
        write: Write<T>,
        decide: impl Fn(Facts<'_>) -> Decided<T>,
    ) -> impl Future<Output = Result<Written<T>>> {
        let mut writes = [write];
        async move {
            let _turn = self.service.queues.turn(&writes[0].snapshot.user).await?;
            self.service.write_all(&mut writes, &self.now, |_, facts| decide(facts)).await?;
            let [write] = writes;
            write.finish()
        }
    }
}

/// False if it should be decided again.
pub(super) fn is_stored(verdict: Verdict) -> Result<bool> {
    match verdict {
        Verdict::Stored => Ok(true),
        Verdict::Conflict | Verdict::Outdated => Ok(false),
        Verdict::WrongType => {
            Err(Code::Unavailable
                .because("a key holds something other than daybit would put there"))
        }
        Verdict::Failed(failure) => Err(failure.into()),
    }
}

/// Random, so that processes which keep meeting fall out of step.
pub(super) async fn back_off(attempt: u32) {
    if attempt > 0 {
        let most_ms = u64::from(attempt.min(20));
        tokio::time::sleep(Duration::from_millis(rand::random_range(0..=most_ms))).await;
    }
}

pub(super) fn contended() -> Error {
    Code::Unavailable.because("other writers kept changing the same data; nothing was stored")
}
