//! What a pass over the fields leaves behind: the needs of those that wait, and the errors of those
//! that failed. Both executors keep one.

use std::pin::pin;

use async_graphql::Name;
use tokio::time::{Instant, timeout_at};

use super::{
    Execution,
    execution::{Effect, Halt},
};
use crate::{
    graphql::errors::{Errors, MOST_LISTED, Reported, Segment},
    service::{Code, Error},
};

pub struct Pass {
    effects: Vec<(Option<Name>, Effect)>,
    must_load: bool,
    /// The first of the failures.
    errors: Vec<Reported>,
    failures: usize,
    deadline: Instant,
    /// Once the deadline has passed, a field fails with this in place of waiting.
    late: Option<Error>,
}

impl Pass {
    pub fn new(deadline: Instant) -> Self {
        Self {
            effects: Vec::new(),
            must_load: false,
            errors: Vec::new(),
            failures: 0,
            deadline,
            late: None,
        }
    }

    /// Notes what a field waits for, or returns why it fails.
    pub fn halt(&mut self, halt: Halt, execution: &Execution) -> Option<Error> {
        match halt {
            Halt::Fail(error) => return Some(error),
            _ if self.late.is_some() => return self.late.clone(),
            Halt::Load => self.must_load = true,
            Halt::Perform(effect) => self.effects.push((execution.root_key.clone(), effect)),
        }
        None
    }

    pub fn fail(&mut self, error: impl FnOnce() -> Reported) {
        self.failures += 1;
        if self.errors.len() < MOST_LISTED {
            self.errors.push(error());
        }
    }

    pub fn failures(&self) -> usize {
        self.failures
    }

    /// Starts with this segment the path of every failure after the first `earlier`.
    #[cold]
    pub fn place_under(&mut self, segment: Segment, earlier: usize) {
        for error in self.errors.iter_mut().skip(earlier) {
            error.path.insert(0, segment.clone());
        }
    }

    pub fn is_waiting(&self) -> bool {
        self.must_load || !self.effects.is_empty()
    }

    /// Does what the fields wait for, so that the pass can be made again.
    pub async fn meet_needs(&mut self, execution: &mut Execution) {
        self.errors.clear();
        self.failures = 0;
        let effects = std::mem::take(&mut self.effects);
        let must_load = std::mem::take(&mut self.must_load);
        let needs = pin!(async {
            for (root_key, effect) in effects {
                execution.carry_out(root_key, effect).await;
            }
            if must_load {
                execution.load().await;
            }
        });
        if timeout_at(self.deadline, needs).await.is_err() {
            self.late = Some(Code::Unavailable.because(
                "the request passed its deadline, limits.request_timeout_ms; a write that was under way may have been stored",
            ));
        }
    }

    /// Hands over the errors of a pass in which no field waited.
    pub fn report_to(&mut self, errors: &mut Errors) {
        let unlisted = std::mem::take(&mut self.failures) - self.errors.len();
        errors.add(std::mem::take(&mut self.errors), unlisted);
    }
}
