use async_graphql::{Any, ID};

use super::{
    events::{EventConsumer, SignEventPage, WorkerInput},
    federation::{Entity, Subgraph, is_standalone, is_subgraph},
    rewards::RewardPolicy,
    user::User,
};
use crate::graphql::engine::{Resolved, Step, object};

pub struct Query;

object!(
    /// Calendars, streaks and wallets, and the events that change them.
    impl Query {
        /// The user that the token names.
        #[graphql(visible = "is_standalone")]
        fn me(&self, execution: &mut Execution) -> Step<Option<User>> {
            Ok(Some(User(execution.histories.handle(execution.call.own_user()?))))
        }

        /// Any valid id is a user; one who never checked in has an empty history.
        #[graphql(visible = "is_standalone")]
        fn user(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "1 to 128 bytes of text, compared exactly.")] id: ID,
        ) -> Step<Option<User>> {
            Ok(Some(User::find(execution, &id)?))
        }

        /// Up to 1,000 users, in the order asked. One that the token may not read is null.
        #[graphql(visible = "is_standalone")]
        fn users(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "The users' ids.")] ids: Vec<ID>,
        ) -> Option<Vec<Resolved<Option<User>>>> {
            execution.histories.reserve(ids.len());
            Some(ids.iter().map(|id| Resolved(User::find(execution, id).map(Some))).collect())
        }

        /// What check-ins pay and what make-ups cost.
        fn reward_policy(&self) -> RewardPolicy {
            RewardPolicy
        }

        /// Service only. Events that this consumer has not acknowledged, each user's oldest first.
        fn events(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "A name given to createEventConsumer.")] consumer: String,
            #[graphql(desc = "The most events to give, from 1 to 1,000.", default = 100)]
            first: i32,
            #[graphql(desc = "Left out, one worker gets all events.")] worker: Option<WorkerInput>,
        ) -> Step<Option<SignEventPage>> {
            execution.perform(|call| async move {
                Ok(Some(SignEventPage(
                    call.events(&consumer, first, worker.map(Into::into)).await?,
                )))
            })
        }

        /// Service only. Every consumer, by name.
        fn event_consumers(&self, execution: &mut Execution) -> Step<Option<Vec<EventConsumer>>> {
            execution.perform(|call| async move {
                Ok(Some(call.consumers().await?.into_iter().map(EventConsumer).collect()))
            })
        }

        /// Up to 1,000 users, for a gateway. One that the token may not read is null.
        #[graphql(name = "_entities", visible = "is_subgraph")]
        fn entities(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "Each user's __typename and id.")] representations: Vec<Any>,
        ) -> Vec<Resolved<Option<Entity>>> {
            execution.histories.reserve(representations.len());
            representations
                .iter()
                .map(|key| Resolved(Entity::find(execution, key).map(Some)))
                .collect()
        }

        /// This subgraph, for a gateway.
        #[graphql(name = "_service", visible = "is_subgraph")]
        fn service(&self) -> Subgraph {
            Subgraph
        }
    }
);
