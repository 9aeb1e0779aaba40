use async_graphql::Any;

use super::{
    consumers::EventConsumer,
    events::{SignEventPage, WorkerInput},
    federation::{Entity, Subgraph, is_standalone, is_subgraph},
    programme::Programme,
    programme_edits::ProgrammePreview,
    rewards::RewardPolicy,
    scalars::Json,
    user::User,
};
use crate::{
    domain::ProgrammeId,
    graphql::engine::{Id, Key, Resolved, Step, object},
    service::{Scope, Worker},
};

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
            #[graphql(desc = "1 to 128 bytes of text, compared exactly.")] id: Id,
        ) -> Step<Option<User>> {
            Ok(Some(User::find(execution, &id)?))
        }

        /// Up to 1,000 users, in the order asked. One that the token may not read is null.
        #[graphql(visible = "is_standalone")]
        fn users(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "The users' ids.")] ids: Vec<Id>,
        ) -> Option<Vec<Resolved<Option<User>>>> {
            execution.histories.reserve(ids.len());
            Some(ids.iter().map(|id| Resolved(User::find(execution, id).map(Some))).collect())
        }

        /// What the default programme's check-ins pay, and what its make-ups cost.
        fn reward_policy(&self) -> RewardPolicy {
            RewardPolicy(ProgrammeId::DEFAULT)
        }

        /// Null if there is none.
        fn programme(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "The programme's key.", default)] key: Key,
        ) -> Option<Programme> {
            execution.catalogue.find(&key).map(|programme| Programme(programme.id))
        }

        /// By key. Archived ones, and those not open yet, only for a scoped token.
        fn programmes(&self, execution: &mut Execution) -> Vec<Programme> {
            let (call, first_new) = (&execution.call, execution.call.now.first_new_date());
            let shown = execution.catalogue.sorted(|programme| {
                let definition = &programme.definition;
                call.has(Scope::Read)
                    || (!definition.archived && definition.open_dates().from < first_new)
            });
            shown.into_iter().map(Programme).collect()
        }

        /// Admin. Checks a definition as a save would, and saves nothing.
        fn preview_programme(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "The programme's key.")] key: String,
            #[graphql(desc = "Its settings.")] definition: Json,
            #[graphql(desc = "How many days to work out, from 1 to 1,000.", default = 31)]
            days: i32,
        ) -> Step<Option<ProgrammePreview>> {
            let programme = execution.call.preview_programme(&key, &definition.0)?;
            ProgrammePreview::of(&programme, days, &execution.call.now).map(Some)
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
            let worker = worker.map(Worker::from);
            let question = ("events", consumer.clone(), first, worker);
            let page = execution.look_up(&question, 0, |call, _| async move {
                call.events(&consumer, first, worker).await
            });
            Ok(Some(SignEventPage(page?)))
        }

        /// Admin. Every consumer, by name.
        fn event_consumers(&self, execution: &mut Execution) -> Step<Option<Vec<EventConsumer>>> {
            let consumers = execution
                .look_up(&"consumers", 0, |call, _| async move { call.consumers().await })?;
            Ok(Some(consumers.iter().cloned().map(EventConsumer).collect()))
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
