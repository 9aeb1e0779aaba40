use async_graphql::Enum;

use crate::{
    domain::{self, Definition, Invalid, ProgrammeId, writes},
    graphql::engine::{Execution, Step, enum_output, object},
};

pub struct Reward(pub writes::Reward);

object!(
    /// What a check-in would pay.
    impl Reward {
        /// The day's place in its streak or total, from 1, before the ladder repeats or holds.
        fn streak(&self) -> i32 {
            self.0.place as i32
        }

        /// Its place on the ladder, from 1, after repeating or holding.
        fn rung(&self) -> i32 {
            self.0.rung as i32
        }

        /// The keys of the boosts that are in its points.
        fn boosts(&self) -> Vec<String> {
            self.0.boosts.clone()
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
    /// Days in a row across months or, in a weekly programme, weeks.
    Streak,
    /// Days in a row within a month, once a month.
    MonthStreak,
    /// Signed days in a month, once a month.
    MonthCount,
    /// Every day of a month.
    FullMonth,
    /// Signed days since the programme began, once ever.
    Total,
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

pub struct RewardPolicy(pub ProgrammeId);

impl RewardPolicy {
    fn of<'a>(&self, execution: &'a Execution) -> &'a Definition {
        &execution.programme(self.0).definition
    }
}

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
            Ok((1..=days).map(|streak| self.of(execution).rewards.points_for(streak)).collect())
        }

        /// How many days the ladder takes to start again; null if it never does.
        fn repeats_after(&self, execution: &mut Execution) -> Option<i32> {
            self.of(execution).rewards.repeats_after().map(|days| days as i32)
        }

        /// Whether the ladder starts again on the 1st of each month.
        fn resets_monthly(&self, execution: &mut Execution) -> bool {
            self.of(execution).rewards.resets_monthly()
        }

        /// Every milestone.
        fn milestones(&self, execution: &mut Execution) -> Vec<Milestone> {
            Milestone::list(&self.of(execution).rewards.milestones)
        }

        /// The most freezes that a user can hold.
        fn max_freezes(&self, execution: &mut Execution) -> i32 {
            execution.programme(self.0).max_freezes()
        }

        /// How many days back a make-up can reach.
        fn make_up_window_days(&self, execution: &mut Execution) -> i32 {
            self.of(execution).make_up.window_days
        }

        /// How many days of one calendar month can be made up.
        fn make_ups_per_month(&self, execution: &mut Execution) -> i32 {
            self.of(execution).make_up.per_month
        }

        /// The points that a make-up costs a user with no card; null if only cards pay.
        fn make_up_price(&self, execution: &mut Execution) -> Option<i32> {
            self.of(execution).make_up.price
        }
    }
);
