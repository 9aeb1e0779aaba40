use async_graphql::ID;

use super::{
    check_in::CheckInPayload,
    events::{DeleteEventConsumerPayload, EventConsumerPayload},
    make_up::MakeUpPayload,
    scalars::Date,
    user::User,
    wallet::{AdjustWalletPayload, WalletChangeInput},
};
use crate::{
    graphql::engine::{Step, object},
    service::{AdjustWallet, CheckInRequest, MakeUpRequest},
};

pub struct Mutation;

object!(
    /// Each is stored whole or not at all. A refusal is a status in the payload, not an error.
    impl Mutation {
        /// Signs a day and pays for it, once, however often it is sent.
        fn check_in(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "Defaults to a plain token's user.")] user_id: Option<ID>,
            #[graphql(desc = "Defaults to the user's today. A service may name an earlier day.")]
            date: Option<Date>,
            #[graphql(desc = "1 to 128 bytes. A repeat with it gets the first result.")]
            idempotency_key: Option<String>,
        ) -> Step<Option<CheckInPayload>> {
            let request = CheckInRequest {
                user_id: user_id.map(|id| id.0),
                date: date.map(|date| date.0),
                idempotency_key,
            };
            execution.write(
                |call| async move { call.check_in(request).await },
                |outcome, replayed, user| {
                    Some(CheckInPayload { outcome, replayed, user: User(user) })
                },
            )
        }

        /// Mends a missed day, for a card or else for points.
        fn make_up(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "Defaults to a plain token's user.")] user_id: Option<ID>,
            #[graphql(desc = "The missed day.")] date: Date,
            #[graphql(desc = "Service only. No price, window or limit.", default)] free: bool,
            #[graphql(desc = "Up to 1,024 bytes, kept in the event.")] reason: Option<String>,
            #[graphql(desc = "1 to 128 bytes. A repeat with it gets the first result.")]
            idempotency_key: Option<String>,
        ) -> Step<Option<MakeUpPayload>> {
            let request = MakeUpRequest {
                user_id: user_id.map(|id| id.0),
                date: date.0,
                free,
                reason,
                idempotency_key,
            };
            execution.write(
                |call| async move { call.make_up(request).await },
                |outcome, replayed, user| {
                    Some(MakeUpPayload { outcome, replayed, user: User(user) })
                },
            )
        }

        /// Gives the user a zone of their own. It never re-dates history or shortens today.
        fn set_time_zone(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "Defaults to a plain token's user.")] user_id: Option<ID>,
            #[graphql(desc = "An IANA name, such as Asia/Shanghai.")] time_zone: String,
        ) -> Step<Option<SetTimeZonePayload>> {
            execution.write(
                |call| async move {
                    call.set_time_zone(user_id.as_ref().map(|id| id.as_str()), &time_zone).await
                },
                |(), _, user| Some(SetTimeZonePayload(User(user))),
            )
        }

        /// Service only. Adds or takes points, freezes and cards, all or nothing.
        fn adjust_wallet(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "Whose wallet.")] user_id: ID,
            #[graphql(desc = "What to add or take.")] change: WalletChangeInput,
            #[graphql(desc = "Up to 1,024 bytes, kept in the event.")] reason: Option<String>,
            #[graphql(desc = "1 to 128 bytes. A repeat with it gets the first result.")]
            idempotency_key: String,
        ) -> Step<Option<AdjustWalletPayload>> {
            let request =
                AdjustWallet { user_id: user_id.0, change: change.into(), reason, idempotency_key };
            execution.write(
                |call| async move { call.adjust_wallet(request).await },
                |status, replayed, user| {
                    Some(AdjustWalletPayload { status: status.into(), replayed, user: User(user) })
                },
            )
        }

        /// Service only. Removes the user's months, account and receipts. The id is then a new user.
        fn erase_user(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "Whom to erase.")] user_id: ID,
        ) -> Step<Option<EraseUserPayload>> {
            execution.write(
                |call| async move { call.erase_user(&user_id).await },
                |(), _, user| Some(EraseUserPayload(User(user))),
            )
        }

        /// Service only. Events are kept from now until this consumer acknowledges them.
        fn create_event_consumer(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "1 to 128 bytes. Creating it twice is not an error.")] name: String,
        ) -> Step<Option<EventConsumerPayload>> {
            execution.perform(|call| async move {
                Ok(Some(EventConsumerPayload(call.create_consumer(&name).await?)))
            })
        }

        /// Service only. Drops the consumer, and the events that only it was waiting for.
        fn delete_event_consumer(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "Deleting it twice is not an error.")] name: String,
        ) -> Step<Option<DeleteEventConsumerPayload>> {
            execution.perform(|call| async move {
                call.delete_consumer(&name).await?;
                Ok(Some(DeleteEventConsumerPayload(name)))
            })
        }

        /// Service only. Marks a page's events as handled. A stale cursor is harmless.
        fn acknowledge_events(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "The consumer that read the page.")] consumer: String,
            #[graphql(desc = "The page's cursor.")] cursor: String,
        ) -> Step<Option<EventConsumerPayload>> {
            execution.perform(|call| async move {
                Ok(Some(EventConsumerPayload(call.acknowledge(&consumer, &cursor).await?)))
            })
        }
    }
);

#[derive(Clone)]
pub struct SetTimeZonePayload(User);

object!(
    /// The result of setTimeZone.
    impl SetTimeZonePayload {
        /// The user, after the write.
        fn user(&self) -> Option<User> {
            Some(self.0)
        }
    }
);

#[derive(Clone)]
pub struct EraseUserPayload(User);

object!(
    /// The result of eraseUser.
    impl EraseUserPayload {
        /// Who was erased.
        fn user_id(&self, execution: &mut Execution) -> ID {
            execution.histories.user(self.0.0).as_str().into()
        }
    }
);
