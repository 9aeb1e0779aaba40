use super::int;
use crate::{
    graphql::engine::{Step, object},
    service::Consumer,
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
        fn pending(&self) -> Step<i32> {
            Ok(int(self.0.pending.clone()?))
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
