//! The API's types, a file for each subject. They only translate; the rules are in `domain`.

mod board;
mod calendar;
mod check_in;
mod consumers;
mod day;
mod events;
mod federation;
mod ledger;
mod make_up;
mod mutation;
mod payloads;
mod programme;
mod programme_edits;
mod query;
mod range;
mod rewards;
pub(super) mod scalars;
mod sdl;
mod sizes;
mod standing;
mod streak;
mod user;
mod wallet;

use async_graphql::{EmptySubscription, Schema, SchemaBuilder, ValidationMode};

pub use self::{federation::Federated, mutation::Mutation, query::Query, sdl::sdl};
use super::gate::Rules;

/// GraphQL's Int has 32 bits.
fn int(number: impl TryInto<i32>) -> i32 {
    number.try_into().unwrap_or(i32::MAX)
}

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
