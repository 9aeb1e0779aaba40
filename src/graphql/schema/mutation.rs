use async_graphql::MaybeUndefined;

use super::{
    check_in::CheckInPayload,
    consumers::{DeleteEventConsumerPayload, EventConsumerPayload},
    events::SignEventKind,
    make_up::MakeUpPayload,
    payloads::{EraseUserPayload, PausePayload, RevokePayload, SetTimeZonePayload, UserPayload},
    programme::Programme,
    programme_edits::{ExcusePayload, SaveProgrammePayload},
    scalars::{Date, DateTime, Json},
    user::User,
    wallet::{AdjustWalletPayload, WalletChangeInput},
};
use crate::{
    domain::{
        Span,
        writes::{MakeUpRequest, SettingsUpdate},
    },
    graphql::engine::{Execution, Id, Key, Step, object},
    service::{AdjustWallet, CheckInCall, MakeUpCall, PauseCall, RevokeCall, Target},
};

pub struct Mutation;

fn target(user_id: Option<Id>, programme: &str) -> Target {
    Target { user_id: user_id.map(|id| id.0), programme: programme.into() }
}

fn span(from: Date, to: Date) -> Span {
    Span { from: from.0, to: to.0 }
}

fn pause_or_resume(execution: &mut Execution, call: PauseCall) -> Step<Option<PausePayload>> {
    let key = call.target.programme.clone();
    let (status, user) = execution.write(
        |caller| async move { caller.pause(call).await },
        |status, _, user| (status.into(), User(user)),
    )?;
    Ok(Some(PausePayload { status, standing: user.in_programme(execution, &key)? }))
}

object!(
    /// Each is stored whole or not at all. A refusal is a status in the payload, not an error.
    impl Mutation {
        /// Signs a day and pays for it, once, however often it is sent.
        fn check_in(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "Defaults to a plain token's user.")] user_id: Option<Id>,
            #[graphql(desc = "Defaults to the user's today. A service may name an earlier day.")]
            date: Option<Date>,
            #[graphql(desc = "1 to 128 bytes. A repeat with it gets the first result.")]
            idempotency_key: Option<String>,
            #[graphql(desc = "The programme's key.", default)] programme: Key,
            #[graphql(desc = "Service only. In place of date: when it happened.")] at: Option<
                DateTime,
            >,
            #[graphql(desc = "What it adds towards the day's goal; 1 or more.", default = 1)]
            amount: i32,
        ) -> Step<Option<CheckInPayload>> {
            let target = target(user_id, &programme);
            let (date, at) = (date.map(|date| date.0), at.map(|at| at.0));
            let call = CheckInCall { target, date, at, amount, idempotency_key };
            let (outcome, replayed, user) = execution.write(
                |caller| async move { caller.check_in(call).await },
                |outcome, replayed, user| (outcome, replayed, User(user)),
            )?;
            let standing = user.in_programme(execution, &programme)?;
            Ok(Some(CheckInPayload { outcome, replayed, standing }))
        }

        /// Mends a missed day, for a card or else for points.
        fn make_up(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "Defaults to a plain token's user.")] user_id: Option<Id>,
            #[graphql(desc = "The missed day.")] date: Date,
            #[graphql(desc = "Support. No price, window or limit.", default)] free: bool,
            #[graphql(desc = "Up to 1,024 bytes, kept in the event and the ledger.")]
            reason: Option<String>,
            #[graphql(desc = "1 to 128 bytes. A repeat with it gets the first result.")]
            idempotency_key: Option<String>,
            #[graphql(desc = "The programme's key.", default)] programme: Key,
            #[graphql(desc = "A price in points above this is CANNOT_PAY.")] max_points: Option<
                i32,
            >,
        ) -> Step<Option<MakeUpPayload>> {
            let target = target(user_id, &programme);
            let request = MakeUpRequest { date: date.0, free, max_points };
            let call = MakeUpCall { target, request, reason, idempotency_key };
            let (outcome, replayed, user) = execution.write(
                |caller| async move { caller.make_up(call).await },
                |outcome, replayed, user| (outcome, replayed, User(user)),
            )?;
            let standing = user.in_programme(execution, &programme)?;
            Ok(Some(MakeUpPayload { outcome, replayed, standing }))
        }

        /// Gives the user a zone of their own. It never re-dates history or shortens today.
        fn set_time_zone(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "Defaults to a plain token's user.")] user_id: Option<Id>,
            #[graphql(desc = "An IANA name, such as Asia/Shanghai.")] time_zone: String,
        ) -> Step<Option<SetTimeZonePayload>> {
            execution.write(
                |call| async move { call.set_time_zone(user_id.as_deref(), &time_zone).await },
                |(), _, user| Some(SetTimeZonePayload(User(user))),
            )
        }

        /// Excuses up to 366 of a user's days. Pauses that overlap join, so a retry is harmless.
        fn pause(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "Defaults to a plain token's user.")] user_id: Option<Id>,
            #[graphql(desc = "The programme's key.", default)] programme: Key,
            #[graphql(desc = "The first day. Only support may name a past one.")] from: Date,
            #[graphql(desc = "The last day.")] to: Date,
            #[graphql(desc = "Up to 1,024 bytes, kept in the ledger unless it is the user's own.")]
            reason: Option<String>,
        ) -> Step<Option<PausePayload>> {
            let target = target(user_id, &programme);
            pause_or_resume(execution, PauseCall { target, span: Some(span(from, to)), reason })
        }

        /// Drops the user's paused days after today.
        fn resume(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "Defaults to a plain token's user.")] user_id: Option<Id>,
            #[graphql(desc = "The programme's key.", default)] programme: Key,
        ) -> Step<Option<PausePayload>> {
            let target = target(user_id, &programme);
            pause_or_resume(execution, PauseCall { target, span: None, reason: None })
        }

        /// Admin. Adds or takes points, freezes and cards, all or nothing.
        fn adjust_wallet(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "Whose wallet.")] user_id: Id,
            #[graphql(desc = "What to add or take.")] change: WalletChangeInput,
            #[graphql(desc = "Up to 1,024 bytes, kept in the event and the ledger.")]
            reason: Option<String>,
            #[graphql(
                desc = "1 to 128 bytes. A repeat with it gets the first result, however late."
            )]
            idempotency_key: String,
            #[graphql(desc = "The programme whose freezes it changes.", default)] programme: Key,
        ) -> Step<Option<AdjustWalletPayload>> {
            let target = target(Some(user_id), &programme);
            let call = AdjustWallet { target, change: change.into(), reason, idempotency_key };
            execution.write(
                |caller| async move { caller.adjust_wallet(call).await },
                |status, replayed, user| {
                    Some(AdjustWalletPayload { status: status.into(), replayed, user: User(user) })
                },
            )
        }

        /// Admin. A setting that is left out stays. A user may set their own `listed`.
        fn update_user(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "Defaults to a plain token's user.")] user_id: Option<Id>,
            #[graphql(desc = "1 to 64 bytes, for boosts. Null removes it.")] tier: MaybeUndefined<
                String,
            >,
            #[graphql(desc = "1 to 64 bytes, for boards. Null removes it.")]
            board_name: MaybeUndefined<String>,
            #[graphql(desc = "Whether check-ins and make-ups are BLOCKED.")] blocked: Option<bool>,
            #[graphql(desc = "Whether the user is on boards.")] listed: Option<bool>,
            #[graphql(desc = "Up to 1,024 bytes, kept in the ledger unless it is the user's own.")]
            reason: Option<String>,
        ) -> Step<Option<UserPayload>> {
            let update = SettingsUpdate {
                tier: tier.into(),
                board_name: board_name.into(),
                blocked,
                listed,
            };
            execution.write(
                |call| async move { call.update_user(user_id.as_deref(), &update, reason).await },
                |(), _, user| Some(UserPayload(User(user))),
            )
        }

        /// Admin. Revokes the signed days among up to 366, and takes back what they paid, once.
        fn revoke_check_ins(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "Whose days.")] user_id: Id,
            #[graphql(desc = "The programme's key.", default)] programme: Key,
            #[graphql(desc = "The first day.")] from: Date,
            #[graphql(desc = "The last day.")] to: Date,
            #[graphql(desc = "1 to 1,024 bytes, kept in the events and the ledger.")]
            reason: String,
            #[graphql(desc = "1 to 128 bytes. A repeat with it gets the first result.")]
            idempotency_key: Option<String>,
        ) -> Step<Option<RevokePayload>> {
            let target = target(Some(user_id), &programme);
            let call = RevokeCall { target, span: span(from, to), reason, idempotency_key };
            execution.write(
                |caller| async move { caller.revoke_check_ins(call).await },
                |outcome, replayed, user| {
                    Some(RevokePayload { outcome, replayed, user: User(user) })
                },
            )
        }

        /// Service only. Removes all that the user has, in every programme. The id is then a new user.
        fn erase_user(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "Whom to erase.")] user_id: Id,
        ) -> Step<Option<EraseUserPayload>> {
            execution.write(
                |call| async move { call.erase_user(&user_id).await },
                |(), _, user| Some(EraseUserPayload(User(user))),
            )
        }

        /// Admin. Makes a programme, or replaces its whole definition.
        fn save_programme(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "1 to 32 of a-z, 0-9, - and _.")] key: String,
            #[graphql(desc = "Its settings, up to 64 KiB. One that is left out has its default.")]
            definition: Json,
            #[graphql(desc = "The version that was edited; 0 for a new programme.")]
            expected_version: i32,
        ) -> Step<Option<SaveProgrammePayload>> {
            let saved_key = key.clone();
            let status = execution.perform(|call| async move {
                call.save_programme(&saved_key, &definition.0, expected_version).await
            })?;
            let programme = execution.catalogue.find(&key).map(|saved| Programme(saved.id));
            Ok(Some(SaveProgrammePayload { status: status.into(), programme }))
        }

        /// Admin. Excuses up to 366 days for everyone, and gives back the freezes that they cost.
        fn excuse_everyone(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "Left out, every programme that is not archived.")] programme: Option<
                String,
            >,
            #[graphql(desc = "The first day, at most 90 days back.")] from: Date,
            #[graphql(desc = "The last day.")] to: Date,
            #[graphql(desc = "1 to 1,024 bytes, which users can read.")] reason: String,
        ) -> Step<Option<ExcusePayload>> {
            let programmes = execution.perform(|call| async move {
                call.excuse_everyone(programme.as_deref(), span(from, to), &reason).await
            });
            Ok(Some(ExcusePayload(programmes?)))
        }

        /// Admin. Takes back everyone's excuse for those of the dates that have begun nowhere.
        fn cancel_excuse(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "Left out, every programme that is not archived.")] programme: Option<
                String,
            >,
            #[graphql(desc = "The first day.")] from: Date,
            #[graphql(desc = "The last day.")] to: Date,
        ) -> Step<Option<ExcusePayload>> {
            let programmes = execution.perform(|call| async move {
                call.cancel_excuse(programme.as_deref(), span(from, to)).await
            });
            Ok(Some(ExcusePayload(programmes?)))
        }

        /// Service only. Events are kept from now until this consumer acknowledges them.
        fn create_event_consumer(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "1 to 128 bytes. Creating it twice is not an error.")] name: String,
            #[graphql(desc = "The kinds that it is given; left out, all. They cannot be changed.")]
            kinds: Option<Vec<SignEventKind>>,
        ) -> Step<Option<EventConsumerPayload>> {
            execution.perform(|call| async move {
                let consumer = call.create_consumer(&name, SignEventKind::all_of(kinds)).await?;
                Ok(Some(EventConsumerPayload(consumer)))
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
