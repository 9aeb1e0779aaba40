//! The API's types, a file for each subject. They only translate; the rules are in `domain`.

mod calendar;
mod check_in;
mod day;
mod events;
mod federation;
mod make_up;
mod mutation;
mod query;
mod range;
mod rewards;
pub(super) mod scalars;
mod sdl;
mod sizes;
mod user;
mod wallet;

use async_graphql::{EmptySubscription, Schema, SchemaBuilder, ValidationMode};

pub use self::{federation::Federated, mutation::Mutation, query::Query, sdl::sdl};
use super::gate::Rules;

/// What the gate checks documents against.
pub fn rules(federation: bool) -> anyhow::Result<Rules> {
    Rules::new(sdl::served_schema(federation), sizes::SIZES, scalars::CHECKS)
}

pub fn builder() -> SchemaBuilder<Query, Mutation, EmptySubscription> {
    // The gate has validated and bounded every document that gets here.
    Schema::build(Query, Mutation, EmptySubscription)
        .validation_mode(ValidationMode::Fast)
        .limit_recursive_depth(usize::MAX)
}
