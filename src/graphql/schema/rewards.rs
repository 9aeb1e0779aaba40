use async_graphql::Enum;

use crate::{
    domain::{self, Invalid},
    graphql::engine::{Step, enum_output, object},
};

pub struct Reward(pub domain::Reward);

object!(
    /// What a check-in would pay.
    impl Reward {
        /// The reward streak that it reaches: its place on the ladder, from 1.
        fn streak(&self) -> i32 {
            self.0.streak as i32
        }

        /// The day's points plus the milestones' points.
        fn points(&self) -> i32 {
            self.0.points()
        }

        /// The milestones that it reaches.
        fn milestones(&self) -> Vec<Milestone> {
            Milestone::list(&self.0.milestones)
        }
    }
);

/// What a milestone counts.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "domain::MilestoneKind")]
pub enum MilestoneKind {
    /// Days in a row, across months.
    Streak,
    /// Days in a row within a month, once a month.
    MonthStreak,
    /// Signed days in a month, once a month.
    MonthCount,
    /// Every day of a month.
    FullMonth,
}

enum_output!(MilestoneKind);

pub struct Milestone(domain::Milestone);

impl Milestone {
    pub fn list(milestones: &[domain::Milestone]) -> Vec<Self> {
        milestones.iter().cloned().map(Self).collect()
    }
}

object!(
    /// A prize, paid by the check-in or make-up that reaches it.
    impl Milestone {
        /// Its name in the configuration, and in events.
        fn key(&self) -> String {
            self.0.key.clone()
        }

        /// What it counts.
        fn kind(&self) -> MilestoneKind {
            self.0.kind.into()
        }

        /// How many days reach it. Null for FULL_MONTH.
        fn days(&self) -> Option<i32> {
            self.0.days.map(|days| days as i32)
        }

        /// Whether a STREAK milestone pays at every multiple of days, and not just once ever.
        fn repeats(&self) -> bool {
            self.0.repeat
        }

        /// The points that it pays.
        fn points(&self) -> i32 {
            self.0.points
        }

        /// The freezes that it gives.
        fn freezes(&self) -> i32 {
            self.0.freezes
        }

        /// The make-up cards that it gives.
        fn make_up_cards(&self) -> i32 {
            self.0.make_up_cards
        }
    }
);

pub struct RewardPolicy;

object!(
    /// What check-ins pay and what make-ups cost.
    impl RewardPolicy {
        /// What the first, second, ... day in a row pays.
        fn ladder(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "How many days to list, up to 1,000.", default = 7)] first: i32,
        ) -> Step<Vec<i32>> {
            let days =
                u32::try_from(first).map_err(|_| Invalid("first must not be negative".into()))?;
            Ok((1..=days).map(|streak| execution.policy().rewards.points_for(streak)).collect())
        }

        /// How many days the ladder takes to start again; null if it never does.
        fn repeats_after(&self, execution: &mut Execution) -> Option<i32> {
            execution.policy().rewards.repeats_after().map(|days| days as i32)
        }

        /// Whether the ladder starts again on the 1st of each month.
        fn resets_monthly(&self, execution: &mut Execution) -> bool {
            execution.policy().rewards.resets_monthly()
        }

        /// Every milestone.
        fn milestones(&self, execution: &mut Execution) -> Vec<Milestone> {
            Milestone::list(&execution.policy().rewards.milestones)
        }

        /// The most freezes that a user can hold.
        fn max_freezes(&self, execution: &mut Execution) -> i32 {
            execution.policy().freezes.max
        }

        /// How many days back a make-up can reach.
        fn make_up_window_days(&self, execution: &mut Execution) -> i32 {
            execution.policy().make_up.window_days
        }

        /// How many days of one calendar month can be made up.
        fn make_ups_per_month(&self, execution: &mut Execution) -> i32 {
            execution.policy().make_up.per_month
        }

        /// The points that a make-up costs a user with no card; null if only cards pay.
        fn make_up_price(&self, execution: &mut Execution) -> Option<i32> {
            execution.policy().make_up.price
        }
    }
);
