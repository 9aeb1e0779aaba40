use std::sync::Arc;

use async_graphql::{Enum, InputObject};

use super::{
    scalars::{Date, DateTime},
    wallet::WalletChange,
};
use crate::{
    domain,
    graphql::engine::{Id, Input, enum_input, enum_output, object},
    service::{EventPage, LoggedEvent, Worker},
};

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

pub struct SignEventPage(pub Arc<EventPage>);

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
    /// A freeze covered a day. It is stored with the user's next change or, with notices on, when the day ends.
    FreezeUsed,
    /// A service changed the wallet.
    WalletAdjusted,
    /// The user was erased, and lost the whole wallet.
    UserErased,
    /// A frozen day was signed or excused, which freed its freeze.
    FreezeReturned,
    /// A signed day was revoked, and its reward taken back.
    CheckInRevoked,
    /// A live streak ends with this day unless the user checks in. It is never in the ledger.
    StreakAtRisk,
    /// The end of a day broke a live streak. It is never in the ledger.
    StreakEnded,
    /// A zone, tier, board name, block, listing or pause changed. It is only in the ledger.
    SettingsChanged,
}

enum_output!(SignEventKind);
enum_input!(SignEventKind);

impl SignEventKind {
    pub fn all_of(kinds: Option<Vec<Self>>) -> Option<Vec<domain::EventKind>> {
        kinds.map(|kinds| kinds.into_iter().map(Into::into).collect())
    }
}

pub struct SignEvent(Arc<LoggedEvent>);

object!(
    /// Something that happened to a user. A user's changes add up to what their wallet has gained.
    impl SignEvent {
        /// The same on every delivery.
        fn id(&self) -> Id {
            Id::from(hex::encode(self.0.id))
        }

        /// What happened.
        fn kind(&self) -> SignEventKind {
            self.0.kind.into()
        }

        /// To whom it happened.
        fn user_id(&self) -> Id {
            self.0.user.as_str().into()
        }

        /// When it was stored.
        fn at(&self) -> DateTime {
            DateTime(self.0.at)
        }

        /// The key of its programme; null where none is concerned.
        fn programme(&self) -> Option<String> {
            self.0.programme.as_deref().map(str::to_owned)
        }

        /// The day that was signed, made up, frozen, freed, revoked, at risk or missed.
        fn date(&self) -> Option<Date> {
            self.0.date.map(Date)
        }

        /// Of a CHECKED_IN or MADE_UP: the day's place in its streak or total, before the ladder repeats or holds.
        fn streak(&self) -> Option<i32> {
            self.0.place.map(|streak| streak as i32)
        }

        /// Of a CHECKED_IN or MADE_UP: its place on the ladder, after repeating or holding.
        fn rung(&self) -> Option<i32> {
            self.0.rung.map(|rung| rung as i32)
        }

        /// Of a STREAK_AT_RISK or STREAK_ENDED.
        fn streak_length(&self) -> Option<i32> {
            self.0.streak_length.map(|length| length as i32)
        }

        /// The keys of the milestones that it reached, or that a revoked day had.
        fn milestone_keys(&self) -> Vec<String> {
            self.0.milestone_keys.clone()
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
            WalletChange(self.0.change)
        }
    }
);
