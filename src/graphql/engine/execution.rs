//! The state of one request while its fields are being resolved.

use std::{any::Any, fmt::Debug, sync::Arc};

use async_graphql::Name;
use futures_util::{FutureExt, future::BoxFuture};

use super::{look_ups::LookUps, ranks::Ranks};
use crate::{
    domain::{History, Invalid, Month, Need, Participant, Programme, ProgrammeId},
    service::{self, Call, Catalogue, Error, Handle, Histories, Unanswered, Written},
};

/// A field's answer, or why it has none yet. A field that waits is called again from its start.
pub type Step<T> = Result<T, Halt>;

pub enum Halt {
    /// It has noted what it needs in the request's histories or look-ups.
    Load,
    Perform(Effect),
    Fail(Error),
}

/// A mutation's call to the service, which ends by leaving its outcome in the execution.
pub type Effect = BoxFuture<'static, Finish>;

type Finish = Box<dyn FnOnce(&mut Execution) -> Outcome + Send>;
type Outcome = service::Result<Box<dyn Any + Send + Sync>>;

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Fail(error)
    }
}

impl From<Unanswered> for Halt {
    fn from(unanswered: Unanswered) -> Self {
        match unanswered {
            Unanswered::NotLoaded => Self::Load,
            Unanswered::Failed(error) => Self::Fail(error),
        }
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
    /// As of the request's start, or of its last mutation.
    pub catalogue: Arc<Catalogue>,
    pub is_subgraph: bool,
    /// The response key of the root field that is being resolved.
    pub(super) root_key: Option<Name>,
    /// By response key, so that no effect happens twice.
    outcomes: Vec<(Option<Name>, Outcome)>,
    look_ups: LookUps,
    ranks: Option<Ranks>,
}

impl Execution {
    pub fn new(call: Call, max_months: usize, is_subgraph: bool) -> Self {
        Self {
            histories: Histories::new(max_months),
            catalogue: call.service.catalogue(),
            call,
            is_subgraph,
            root_key: None,
            outcomes: Vec::new(),
            look_ups: LookUps::default(),
            ranks: None,
        }
    }

    pub fn programme(&self, id: ProgrammeId) -> &Programme {
        self.catalogue.get(id)
    }

    /// The server's current month, which is nearly always the user's too.
    pub fn this_month(&self) -> Month {
        self.call.now.month()
    }

    /// Answers from a user's account.
    pub fn ask<T>(&mut self, user: Handle, question: impl FnOnce(&History) -> T) -> Step<T> {
        Ok(self.histories.ask(user, || None, |history| Ok(question(history)))?)
    }

    /// Answers about a user in a programme. `likely` are the first and last month that it will
    /// probably need; see [`Histories::ask`].
    #[inline]
    pub fn ask_in<T>(
        &mut self,
        user: Handle,
        id: ProgrammeId,
        likely: Option<(Month, Month)>,
        question: impl FnOnce(Participant<'_>) -> Result<T, Need>,
    ) -> Step<T> {
        let (programme, now) = (self.catalogue.get(id), &self.call.now);
        let likely = || match likely {
            Some((first, last)) => Some(Need::of(id, first, last)),
            None => (!programme.is_default()).then_some(Need::Standing(id)),
        };
        Ok(self
            .histories
            .ask(user, likely, |history| question(history.in_programme(programme, now)?))?)
    }

    /// Calls the service once for each distinct `question`, which must say all that is asked. It
    /// counts against the request's limit as much as reading `months` would.
    pub fn look_up<T, F>(
        &mut self,
        question: &impl Debug,
        months: usize,
        start: impl FnOnce(Call, Arc<Catalogue>) -> F,
    ) -> Step<Arc<T>>
    where
        T: Send + Sync + 'static,
        F: Future<Output = service::Result<T>> + Send + 'static,
    {
        let question = format!("{question:?}");
        match self.look_ups.get(&question) {
            Some(Some(found)) => {
                Ok(found.clone()?.downcast().expect("a question has one kind of answer"))
            }
            Some(None) => Err(Halt::Load),
            None => {
                self.histories.spend(months)?;
                let answer = start(self.call.clone(), self.catalogue.clone());
                self.look_ups.ask(question, Box::pin(async { Ok(Arc::new(answer.await?) as _) }));
                Err(Halt::Load)
            }
        }
    }

    pub fn ranks(&mut self) -> Ranks {
        self.ranks.get_or_insert_with(|| Ranks::new(self.call.service.clone())).clone()
    }

    /// Calls the service once for the current mutation, however often its field is resolved.
    pub fn perform<T, F>(&mut self, start: impl FnOnce(Call) -> F) -> Step<T>
    where
        T: Clone + Send + Sync + 'static,
        F: Future<Output = service::Result<T>> + Send + 'static,
    {
        self.once(start, |_, result| result)
    }

    /// Like [`Self::perform`], for a write to a user. `payload` gets its outcome, whether that was
    /// replayed, and its user, whose fields will show the state that it left.
    pub fn write<T: Send + 'static, P: Clone + Send + Sync + 'static, F>(
        &mut self,
        start: impl FnOnce(Call) -> F,
        payload: fn(T, bool, Handle) -> P,
    ) -> Step<P>
    where
        F: Future<Output = service::Result<Written<T>>> + Send + 'static,
    {
        self.once(start, move |execution, result| {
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
        // An async block would hold the call twice over, and it is large.
        Err(Halt::Perform(Box::pin(start(self.call.clone()).map(move |result| {
            Box::new(move |execution: &mut Self| -> Outcome {
                // Even a mutation that failed may have been stored.
                execution.histories.forget();
                execution.look_ups = LookUps::default();
                execution.catalogue = execution.call.service.catalogue();
                Ok(Box::new(finish(execution, result)?))
            }) as Finish
        }))))
    }

    pub(super) async fn carry_out(&mut self, root_key: Option<Name>, effect: Effect) {
        let outcome = effect.await(self);
        self.outcomes.push((root_key, outcome));
    }

    pub(super) async fn load(&mut self) {
        let users = self.histories.load(&self.call);
        if self.look_ups.are_waiting() {
            Box::pin(futures_util::future::join(users, self.look_ups.answer_all())).await;
        } else {
            users.await;
        }
    }
}
