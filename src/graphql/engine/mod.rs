//! Runs a plan.
//!
//! A field is a plain function, which answers or says what it is waiting for (see [`Step`]).
//! async-graphql is the executor: it runs any request, and alone reports errors and answers
//! introspection. The fast path calls the same functions and writes their answers straight to JSON.
//! When a field fails it hands over, and async-graphql finds everything loaded and done already.

mod execution;
mod executor;
mod fast_path;
mod object;

use async_graphql::{EmptySubscription, Response, Schema};

use self::fast_path::Answered;
pub(super) use self::object::{enum_output, object};
pub use self::{
    execution::{Execution, Returned, Step},
    executor::{Federated, Resolved, resolve},
    fast_path::{Input, Object, Output, Writer},
};
use super::{
    GraphqlOptions,
    gate::Admitted,
    schema::{Mutation, Query, builder},
};
use crate::service::Error;

pub enum Reply {
    /// The whole body of a reply with no errors.
    Json(Vec<u8>),
    /// With the causes of its errors, for the log.
    Executed(Box<Response>, Vec<Error>),
}

pub struct Engine {
    schema: Schema<Query, Mutation, EmptySubscription>,
    has_fast_path: bool,
}

impl Engine {
    pub fn new(options: GraphqlOptions) -> Self {
        Self {
            schema: builder().data(Federated(options.federation)).finish(),
            has_fast_path: options.fast_path,
        }
    }

    pub async fn run(&self, request: &Admitted, mut execution: Execution) -> Reply {
        let mut answered = Answered::default();
        if self.has_fast_path {
            match fast_path::run(request, &mut execution).await {
                Ok(json) => return Reply::Json(json),
                Err(part) => answered = part,
            }
        }
        let (response, causes) =
            Box::pin(executor::run(&self.schema, request, answered, execution)).await;
        Reply::Executed(Box::new(response), causes)
    }
}
