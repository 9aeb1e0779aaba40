use async_graphql::Enum;

use super::{
    calendar::SignMonth, rewards::Milestone, scalars::Date, standing::Standing, user::User,
    wallet::WalletChange,
};
use crate::{
    domain::writes::{self, MakeUp},
    graphql::engine::{Step, enum_output, object},
};

/// How a make-up ended. Refusals cost nothing, and are checked in this order, with BLOCKED first.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "writes::MakeUpStatus")]
pub enum MakeUpStatus {
    /// The day now counts as signed.
    MadeUp,
    /// The day was signed or made up already.
    AlreadyCheckedIn,
    /// The day is not a MISSED one within the window.
    DateNotAllowed,
    /// The day's month has had all its make-ups.
    MonthlyLimitReached,
    /// The wallet has no card, and not the price in points, or the price is above maxPoints.
    CannotPay,
    /// The user is blocked.
    Blocked,
}

enum_output!(MakeUpStatus);

#[derive(Clone)]
pub struct MakeUpPayload {
    pub outcome: MakeUp,
    pub replayed: bool,
    pub standing: Standing,
}

object!(
    /// The result of makeUp.
    impl MakeUpPayload {
        /// Whether the day was mended, or why not.
        fn status(&self) -> MakeUpStatus {
            self.outcome.status.into()
        }

        /// The day to be mended.
        fn date(&self) -> Date {
            Date(self.outcome.date)
        }

        /// The points that it cost.
        fn points_spent(&self) -> i32 {
            -self.outcome.price.points
        }

        /// The cards that it cost.
        fn cards_spent(&self) -> i32 {
            -self.outcome.price.make_up_cards
        }

        /// The milestones' points. A make-up pays no daily points.
        fn points_awarded(&self) -> i32 {
            self.outcome.reward.points()
        }

        /// The milestones that it reached.
        fn milestones(&self) -> Vec<Milestone> {
            Milestone::list(&self.outcome.reward.milestones)
        }

        /// What the wallet really gained or lost, net of the price.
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
