//! The GraphQL API.
//!
//! A request passes the `gate`, which turns its document into a bounded, valid, cached plan. The
//! `engine` runs the plan against the types in `schema`, whose fields are each defined once.

mod engine;
mod gate;
mod request;
mod schema;
mod sdl;

use serde::Deserialize;

pub use self::{engine::Reply, gate::Refusal, request::Request, sdl::sdl};
use self::{
    engine::{Engine, Execution},
    gate::Gate,
};
use crate::{config::Limits, service::Call};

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
    engine: Engine,
}

impl Api {
    pub fn new(options: GraphqlOptions, limits: &Limits) -> Self {
        Self {
            gate: Gate::new(sdl::served_schema(options.federation), limits),
            engine: Engine::new(options),
        }
    }

    /// A refusal comes before any work, and so has no data.
    pub async fn execute(&self, request: Request<'_>, call: Call) -> Result<Reply, Refusal> {
        let admitted = self.gate.admit(request, &call)?;
        let execution = Execution::new(call, admitted.max_months);
        Ok(self.engine.run(&admitted, execution).await)
    }
}
