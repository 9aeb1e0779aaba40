//! The results of the mutations that set something on a user or take something away.

use async_graphql::Enum;

use super::{scalars::Date, standing::Standing, user::User, wallet::WalletChange};
use crate::{
    domain::writes::{self, Revocation},
    graphql::engine::{Id, enum_output, object},
};

#[derive(Clone)]
pub struct SetTimeZonePayload(pub User);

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
pub struct UserPayload(pub User);

object!(
    /// The result of updateUser.
    impl UserPayload {
        /// The user, after the write.
        fn user(&self) -> Option<User> {
            Some(self.0)
        }
    }
);

#[derive(Clone)]
pub struct EraseUserPayload(pub User);

object!(
    /// The result of eraseUser.
    impl EraseUserPayload {
        /// Who was erased.
        fn user_id(&self, execution: &mut Execution) -> Id {
            self.0.user_id(execution).as_str().into()
        }
    }
);

/// How a pause or a resume ended. A refusal changes nothing.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "writes::PauseStatus")]
pub enum PauseStatus {
    /// The user's pauses are now as asked.
    Saved,
    /// It starts in pruned history or, for a user's own, not within the 366 days from today.
    DateNotAllowed,
    /// It would take a year's paused days above the programme's pause_days.
    LimitReached,
}

enum_output!(PauseStatus);

pub struct PausePayload {
    pub status: PauseStatus,
    pub standing: Standing,
}

object!(
    /// The result of pause or resume.
    impl PausePayload {
        /// How it ended.
        fn status(&self) -> PauseStatus {
            self.status
        }

        /// The user in the programme, after the write.
        fn standing(&self) -> Option<Standing> {
            Some(self.standing)
        }
    }
);

#[derive(Clone)]
pub struct RevokePayload {
    pub outcome: Revocation,
    pub replayed: bool,
    pub user: User,
}

object!(
    /// The result of revokeCheckIns.
    impl RevokePayload {
        /// The days that were signed, and are now revoked.
        fn dates(&self) -> Vec<Date> {
            self.outcome.dates.iter().copied().map(Date).collect()
        }

        /// Those of the dates for which the ledger has no payment, so that nothing was taken back.
        fn unpaid_dates(&self) -> Vec<Date> {
            self.outcome.unpaid_dates.iter().copied().map(Date).collect()
        }

        /// What the wallet lost, in negative amounts.
        fn change(&self) -> WalletChange {
            WalletChange(self.outcome.change)
        }

        /// True when the idempotency key was seen before, and this is the first call's result.
        fn replayed(&self) -> bool {
            self.replayed
        }

        /// The user, after the write.
        fn user(&self) -> Option<User> {
            Some(self.user)
        }
    }
);
