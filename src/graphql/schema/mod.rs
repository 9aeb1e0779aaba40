//! The API's types, a file for each subject. They only translate; the rules are in `domain`.

mod calendar;
mod check_in;
mod day;
mod events;
mod federation;
mod make_up;
mod mutation;
mod query;
mod rewards;
mod scalars;
mod user;
mod wallet;

use async_graphql::{EmptySubscription, Schema, SchemaBuilder, ValidationMode};

pub use self::{
    federation::{ACCOUNT_FIELDS, FEDERATION_NAMES},
    mutation::Mutation,
    query::Query,
    scalars::{Date, YearMonth},
};

/// The most users, events or rungs that one field gives.
pub const MAX_LIST: usize = 1_000;

pub fn builder() -> SchemaBuilder<Query, Mutation, EmptySubscription> {
    // The gate has validated and bounded every document that gets here.
    Schema::build(Query, Mutation, EmptySubscription)
        .validation_mode(ValidationMode::Fast)
        .limit_recursive_depth(usize::MAX)
}
