use async_graphql::Enum;

use super::{
    calendar::SignMonth, rewards::Milestone, scalars::Date, standing::Standing, user::User,
    wallet::WalletChange,
};
use crate::{
    domain::writes::{self, CheckIn},
    graphql::engine::{Step, enum_output, object},
};

/// How a check-in ended. Refusals pay nothing, and are checked in the order BLOCKED, NOT_OPEN, DATE_NOT_ALLOWED, ALREADY_CHECKED_IN.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "writes::CheckInStatus")]
pub enum CheckInStatus {
    /// The day is now signed and paid.
    CheckedIn,
    /// The day was signed already.
    AlreadyCheckedIn,
    /// The token may not name this date, or the day has been revoked.
    DateNotAllowed,
    /// The amount is kept, and the day's goal is not reached yet.
    InProgress,
    /// The date is outside the programme's, or the programme is archived.
    NotOpen,
    /// The user is blocked.
    Blocked,
}

enum_output!(CheckInStatus);

#[derive(Clone)]
pub struct CheckInPayload {
    pub outcome: CheckIn,
    pub replayed: bool,
    pub standing: Standing,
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
            Some(self.standing.user)
        }

        /// The user in the programme, after the write.
        fn standing(&self) -> Option<Standing> {
            Some(self.standing)
        }

        /// The month that date is in.
        fn sign_month(&self, execution: &mut Execution) -> Step<Option<SignMonth>> {
            SignMonth::of(self.standing, execution, Some(self.outcome.date.month())).map(Some)
        }
    }
);
