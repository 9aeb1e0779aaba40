//! The GraphQL API.
//!
//! A request passes the `gate`, which turns its document into a bounded, valid, cached plan. The
//! `engine` runs the plan. Neither knows a type of the API: those are in `schema`, where each field
//! is defined once.

mod engine;
mod errors;
mod gate;
mod schema;
#[cfg(test)]
mod tests;

use serde::Deserialize;
use tokio::time::Instant;

use self::{
    engine::Engine,
    gate::Gate,
    schema::{Federated, Mutation, Query},
};
pub use self::{
    engine::Reply,
    errors::{Errors, Reported},
    gate::{Admitted, GraphqlLimits, Refusal, Request, Work},
    schema::sdl,
};
use crate::service::Call;

/// The `[graphql]` table of the configuration.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GraphqlOptions {
    pub federation: bool,
    pub fast_path: bool,
}

impl Default for GraphqlOptions {
    fn default() -> Self {
        Self { federation: false, fast_path: true }
    }
}

pub struct Api {
    gate: Gate,
    engine: Engine<Query, Mutation>,
}

impl Api {
    /// Fails if the schema has a list with no size, or a scalar with no check.
    pub fn new(options: GraphqlOptions, limits: GraphqlLimits) -> anyhow::Result<Self> {
        let executable = schema::builder().data(Federated(options.federation)).finish();
        Ok(Self {
            gate: Gate::new(schema::rules(options.federation)?, limits),
            engine: Engine::new(executable, Query, Mutation, options.fast_path),
        })
    }

    /// A refusal comes before any field runs, and so has no data. `work` grows by what checking
    /// the request took and, if it is admitted, by what running it can take.
    pub fn admit(
        &self,
        request: Request<'_>,
        call: &Call,
        work: &mut Work,
    ) -> Result<Admitted, Refusal> {
        self.gate.admit(request, call, work)
    }

    /// Fields that are still waiting at the deadline fail, and the others keep their answers.
    pub fn run(
        &self,
        request: &Admitted,
        call: Call,
        deadline: Instant,
    ) -> impl Future<Output = Reply> {
        self.engine.run(request, call, deadline)
    }
}
