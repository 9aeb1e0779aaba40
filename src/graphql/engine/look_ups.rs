//! A request's calls to the service that read something other than a user: a rank, a ledger page, a
//! consumer's events. Each is made once, by what it asks, and together with the others of its pass.

use std::{any::Any, sync::Arc};

use foldhash::HashMap;
use futures_util::{StreamExt, future::BoxFuture, stream};

use crate::service::Result;

/// So that one request leaves room at the store for others.
const AT_ONCE: usize = 64;

pub type Found = Result<Arc<dyn Any + Send + Sync>>;

#[derive(Default)]
pub struct LookUps {
    /// Nothing, for one that is waiting.
    answers: HashMap<String, Option<Found>>,
    waiting: Vec<(String, BoxFuture<'static, Found>)>,
}

impl LookUps {
    /// Nothing, if it has not been asked; and nothing within that, if it waits.
    pub fn get(&self, question: &str) -> Option<&Option<Found>> {
        self.answers.get(question)
    }

    pub fn ask(&mut self, question: String, answer: BoxFuture<'static, Found>) {
        self.answers.insert(question.clone(), None);
        self.waiting.push((question, answer));
    }

    pub fn are_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub async fn answer_all(&mut self) {
        let (questions, answers): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.waiting).into_iter().unzip();
        let answers: Vec<Found> = stream::iter(answers).buffered(AT_ONCE).collect().await;
        self.answers.extend(questions.into_iter().zip(answers.into_iter().map(Some)));
    }
}
