use std::sync::Arc;

use async_graphql::{Enum, ID, InputObject};

use super::{
    scalars::{Date, DateTime},
    wallet::WalletChange,
};
use crate::{
    domain,
    graphql::engine::{Input, enum_output, object},
    service::{Consumer, EventPage, LoggedEvent, Worker},
};

#[derive(Clone)]
pub struct EventConsumer(pub Consumer);

object!(
    /// A reader of events, with a place of its own in them.
    impl EventConsumer {
        /// The name that it was created with.
        fn name(&self) -> String {
            self.0.name.clone()
        }

        /// How many events it has not acknowledged.
        fn pending(&self) -> i32 {
            self.0.pending.try_into().unwrap_or(i32::MAX)
        }
    }
);

#[derive(Clone)]
pub struct EventConsumerPayload(pub Consumer);

object!(
    /// The result of createEventConsumer or acknowledgeEvents.
    impl EventConsumerPayload {
        /// The consumer, after the write.
        fn consumer(&self) -> Option<EventConsumer> {
            Some(EventConsumer(self.0.clone()))
        }
    }
);

#[derive(Clone)]
pub struct DeleteEventConsumerPayload(pub String);

object!(
    /// The result of deleteEventConsumer.
    impl DeleteEventConsumerPayload {
        /// The name of the consumer that is gone.
        fn name(&self) -> String {
            self.0.clone()
        }
    }
);

/// Splits a consumer's events among parallel workers. One user's events always go to one worker.
#[derive(Clone, InputObject)]
pub struct WorkerInput {
    /// Which worker this is, from 0.
    index: i32,
    /// How many workers there are, from 1 to 64.
    count: i32,
}

impl Input for WorkerInput {}

impl From<WorkerInput> for Worker {
    fn from(WorkerInput { index, count }: WorkerInput) -> Self {
        Self { index, count }
    }
}

#[derive(Clone)]
pub struct SignEventPage(pub EventPage);

object!(
    /// Events to handle. The same ones come again until they are acknowledged.
    impl SignEventPage {
        /// The events, each user's oldest first.
        fn nodes(&self) -> Vec<SignEvent> {
            self.0.events.iter().cloned().map(SignEvent).collect()
        }

        /// Pass it to acknowledgeEvents once nodes are handled.
        fn cursor(&self) -> String {
            self.0.cursor.clone()
        }

        /// Whether more events are waiting behind these.
        fn has_more(&self) -> bool {
            self.0.has_more
        }
    }
);

/// What happened.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "domain::EventKind")]
pub enum SignEventKind {
    /// A day was signed.
    CheckedIn,
    /// A missed day was mended.
    MadeUp,
    /// A freeze covered a day. It is stored with the user's next change.
    FreezeUsed,
    /// A service changed the wallet.
    WalletAdjusted,
    /// The user was erased, and lost the whole wallet.
    UserErased,
}

enum_output!(SignEventKind);

pub struct SignEvent(Arc<LoggedEvent>);

object!(
    /// One line of the ledger: a user's changes add up to what their wallet has gained.
    impl SignEvent {
        /// The same on every delivery.
        fn id(&self) -> ID {
            ID(hex::encode(self.0.id))
        }

        /// What happened.
        fn kind(&self) -> SignEventKind {
            self.0.event.kind.into()
        }

        /// To whom it happened.
        fn user_id(&self) -> ID {
            self.0.user.as_str().into()
        }

        /// When it was stored.
        fn at(&self) -> DateTime {
            DateTime(self.0.at)
        }

        /// The day that was signed, made up or frozen.
        fn date(&self) -> Option<Date> {
            self.0.event.date.map(Date)
        }

        /// The reward streak that ends on date, after a CHECKED_IN or MADE_UP.
        fn streak(&self) -> Option<i32> {
            self.0.event.streak.map(|streak| streak as i32)
        }

        /// The keys of the milestones that it reached.
        fn milestone_keys(&self) -> Vec<String> {
            self.0.event.milestone_keys.clone()
        }

        /// The reason that the mutation gave.
        fn reason(&self) -> Option<String> {
            self.0.reason.clone()
        }

        /// The key that the mutation gave.
        fn idempotency_key(&self) -> Option<String> {
            self.0.idempotency_key.clone()
        }

        /// What the wallet really gained or lost.
        fn change(&self) -> WalletChange {
            WalletChange(self.0.event.change)
        }
    }
);
