//! Runs a plan.
//!
//! A field is a plain function, which answers or says what it is waiting for (see [`Step`]). A pass
//! calls every field that it can reach, in the document's order. If some have to wait, all that
//! they need is loaded at once and the pass is made again, so most requests take two passes and
//! one round trip.
//!
//! The fast path makes a pass by writing each answer straight to JSON. async-graphql, the general
//! executor, answers introspection. It can also make every pass, and gives the same bytes.

mod document;
mod execution;
mod executor;
mod fast_path;
mod input;
mod look_ups;
mod object;
mod output;
mod pass;
mod ranks;
mod short_text;

use async_graphql::{EmptySubscription, ObjectType, Schema, Value};
use tokio::time::Instant;

pub(super) use self::object::{enum_input, enum_output, object};
pub use self::{
    execution::{Execution, Returned, Step},
    executor::{Answer, resolve},
    fast_path::Writer,
    input::Input,
    output::{Object, Output, Resolved},
    short_text::{Id, Key},
};
use super::{Errors, GraphqlOptions, gate::Admitted};
use crate::service::{Call, Error};

pub struct Reply {
    pub json: Vec<u8>,
    /// The causes of the errors that it lists.
    pub errors: Vec<Error>,
    pub used_general_executor: bool,
}

pub struct Engine<Query, Mutation> {
    schema: Schema<Query, Mutation, EmptySubscription>,
    query: Query,
    mutation: Mutation,
    options: GraphqlOptions,
}

impl<Query: Object + ObjectType, Mutation: Object + ObjectType> Engine<Query, Mutation> {
    pub fn new(
        schema: Schema<Query, Mutation, EmptySubscription>,
        query: Query,
        mutation: Mutation,
        options: GraphqlOptions,
    ) -> Self {
        Self { schema, query, mutation, options }
    }

    pub async fn run(&self, request: &Admitted, call: Call, deadline: Instant) -> Reply {
        let mut execution = Execution::new(call, request.max_months, self.options.federation);
        let mut errors = Errors::default();
        let plan = &request.plan;
        let mut json = if self.options.fast_path {
            let mut introspected = Value::Null;
            if plan.introspects {
                introspected = Box::pin(executor::introspect(&self.schema, request)).await;
            }
            let mut writer = Writer::new(request, &mut execution, &introspected, deadline);
            if plan.is_mutation {
                writer.root(&self.mutation, plan, &mut errors).await;
            } else {
                writer.root(&self.query, plan, &mut errors).await;
            }
            writer.json
        } else {
            Box::pin(executor::run(&self.schema, request, execution, deadline, &mut errors)).await
        };
        let errors = errors.put_into(&mut json);
        Reply { json, errors, used_general_executor: plan.introspects || !self.options.fast_path }
    }
}
