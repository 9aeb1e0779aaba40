use async_graphql::Enum;

use super::{
    calendar::SignMonth, rewards::Milestone, scalars::Date, user::User, wallet::WalletChange,
};
use crate::{
    domain::{self, CheckIn},
    graphql::engine::{Step, enum_output, object},
};

/// How a check-in ended. A refusal pays nothing.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "domain::CheckInStatus")]
pub enum CheckInStatus {
    /// The day is now signed and paid.
    CheckedIn,
    /// The day was signed already.
    AlreadyCheckedIn,
    /// The token may not name this date. It is checked first.
    DateNotAllowed,
}

enum_output!(CheckInStatus);

#[derive(Clone)]
pub struct CheckInPayload {
    pub outcome: CheckIn,
    pub replayed: bool,
    pub user: User,
}

object!(
    /// The result of checkIn.
    impl CheckInPayload {
        /// How it ended.
        fn status(&self) -> CheckInStatus {
            self.outcome.status.into()
        }

        /// The day that it was for.
        fn date(&self) -> Date {
            Date(self.outcome.date)
        }

        /// The day's points plus the milestones' points.
        fn points_awarded(&self) -> i32 {
            self.outcome.reward.points()
        }

        /// The milestones that it reached.
        fn milestones(&self) -> Vec<Milestone> {
            Milestone::list(&self.outcome.reward.milestones)
        }

        /// What the wallet really gained.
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

        /// The month that date is in.
        fn sign_month(&self, execution: &mut Execution) -> Step<Option<SignMonth>> {
            SignMonth::of(self.user, execution, Some(self.outcome.date.month())).map(Some)
        }
    }
);
