use super::{int, scalars::DateTime};
use crate::{
    graphql::engine::{Step, object},
    service::{Consumer, WebhookFailure},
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

        /// How many events it has not acknowledged or, of a webhook, have not been delivered.
        fn pending(&self) -> Step<i32> {
            Ok(int(self.0.pending.clone()?))
        }

        /// Null for one that is polled.
        fn webhook(&self) -> Step<Option<WebhookState>> {
            if !self.0.settings.is_webhook {
                return Ok(None);
            }
            Ok(Some(WebhookState(self.0.failure.clone()?)))
        }
    }
);

pub struct WebhookState(Option<WebhookFailure>);

object!(
    /// How a webhook's deliveries are going. Both fields are null unless a failed event waits for another try.
    impl WebhookState {
        /// Since when some event has been failing.
        fn failing_since(&self) -> Option<DateTime> {
            self.0.as_ref().map(|failure| DateTime(failure.since))
        }

        /// Why the latest try that failed did so.
        fn last_error(&self) -> Option<String> {
            self.0.as_ref().map(|failure| failure.last_error.clone())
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
