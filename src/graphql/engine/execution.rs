//! The state of one request while its fields are being resolved.

use std::any::Any;

use async_graphql::Name;
use futures_util::future::BoxFuture;

use crate::{
    domain::{History, Invalid, Month, Need, Policy},
    service::{self, Call, Error, Handle, Histories, Unanswered, Written},
};

/// A field's answer, or why it has none yet. A field that waits is called again from its start.
pub type Step<T> = Result<T, Halt>;

pub enum Halt {
    /// It has noted what it needs in the request's histories.
    Load,
    Perform(Effect),
    Fail(Error),
}

/// A root field's call to the service, which ends by leaving its outcome in the execution.
pub type Effect = BoxFuture<'static, Finish>;

type Finish = Box<dyn FnOnce(&mut Execution) -> Outcome + Send>;
type Outcome = service::Result<Box<dyn Any + Send + Sync>>;

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Fail(error)
    }
}

impl From<Invalid> for Halt {
    fn from(invalid: Invalid) -> Self {
        Self::Fail(invalid.into())
    }
}

/// What a field's function returns: its value or, if it can wait or fail, a [`Step`].
pub trait Returned {
    type Value;

    fn into_step(self) -> Step<Self::Value>;
}

impl<T: super::Output> Returned for T {
    type Value = T;

    fn into_step(self) -> Step<T> {
        Ok(self)
    }
}

impl<T> Returned for Step<T> {
    type Value = T;

    fn into_step(self) -> Self {
        self
    }
}

pub struct Execution {
    pub call: Call,
    pub histories: Histories,
    /// The response key of the root field that is being resolved.
    pub(super) root_key: Option<Name>,
    /// By response key, so that no effect happens twice.
    outcomes: Vec<(Option<Name>, Outcome)>,
}

impl Execution {
    pub fn new(call: Call, max_months: usize) -> Self {
        Self { call, histories: Histories::new(max_months), root_key: None, outcomes: Vec::new() }
    }

    pub fn policy(&self) -> &Policy {
        &self.call.service.policy
    }

    /// The server's current month, which is nearly always the user's too.
    pub fn this_month(&self) -> Month {
        self.call.now.today.date.month()
    }

    /// See [`Histories::ask`].
    pub fn ask<T>(
        &mut self,
        user: Handle,
        likely: Option<(Month, Month)>,
        question: impl FnOnce(&History, &Policy) -> Result<T, Need>,
    ) -> Step<T> {
        let policy = &self.call.service.policy;
        self.histories.ask(user, likely, |history| question(history, policy)).map_err(
            |unanswered| match unanswered {
                Unanswered::NotLoaded => Halt::Load,
                Unanswered::Failed(error) => Halt::Fail(error),
            },
        )
    }

    /// Calls the service once for the current root field, however often the field is resolved.
    pub fn perform<T, F>(&mut self, start: impl FnOnce(Call) -> F) -> Step<T>
    where
        T: Clone + Send + Sync + 'static,
        F: Future<Output = service::Result<T>> + Send + 'static,
    {
        self.once(start, |_, result| result)
    }

    /// Like [`Self::perform`], for a write. `payload` gets its outcome, whether that was replayed,
    /// and its user, whose fields will show the state that it left.
    pub fn write<T: Send + 'static, P: Clone + Send + Sync + 'static, F>(
        &mut self,
        start: impl FnOnce(Call) -> F,
        payload: fn(T, bool, Handle) -> P,
    ) -> Step<P>
    where
        F: Future<Output = service::Result<Written<T>>> + Send + 'static,
    {
        self.once(start, move |execution, result| {
            // Even a write that failed may have been stored.
            execution.histories.forget();
            let Written { outcome, replayed, after } = result?;
            Ok(payload(outcome, replayed, execution.histories.adopt(after)))
        })
    }

    fn once<T: Clone + Send + Sync + 'static, F: Future<Output: Send> + Send + 'static>(
        &mut self,
        start: impl FnOnce(Call) -> F,
        finish: impl FnOnce(&mut Self, F::Output) -> service::Result<T> + Send + 'static,
    ) -> Step<T> {
        if let Some((_, outcome)) = self.outcomes.iter().find(|(key, _)| *key == self.root_key) {
            let value = outcome.as_ref().map_err(Error::clone)?;
            return Ok(value
                .downcast_ref::<T>()
                .expect("a response key belongs to one field")
                .clone());
        }
        let call = start(self.call.clone());
        Err(Halt::Perform(Box::pin(async move {
            let result = call.await;
            Box::new(move |execution: &mut Self| -> Outcome {
                Ok(Box::new(finish(execution, result)?))
            }) as Finish
        })))
    }

    pub(super) async fn carry_out(&mut self, root_key: Option<Name>, effect: Effect) {
        let outcome = effect.await(self);
        self.outcomes.push((root_key, outcome));
    }

    pub(super) async fn load(&mut self) {
        self.histories.load(&self.call).await;
    }
}
