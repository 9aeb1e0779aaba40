use async_graphql::Enum;

use super::{
    scalars::{Date, DateTime},
    standing::Standing,
};
use crate::{
    domain::{self, Run},
    graphql::engine::{Execution, Id, Step, enum_output, object},
};

/// What a streak counts.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
pub enum StreakUnit {
    /// Signed days.
    Days,
    /// Weeks with the programme's daysAWeek signed days.
    Weeks,
}

enum_output!(StreakUnit);

pub struct Streak {
    standing: Standing,
    run: Run,
}

impl Streak {
    pub fn of(standing: Standing, execution: &mut Execution) -> Step<Self> {
        let run = standing.ask_of_late(execution, |user| user.calendar()?.streaks().live())?;
        Ok(Self { standing, run })
    }
}

object!(
    /// Signed days or met weeks in a row, up to now. Today, or this week, breaks nothing until it ends.
    impl Streak {
        /// Unique and stable, for client caches.
        fn id(&self, execution: &mut Execution) -> Id {
            self.standing.id_of(execution, "streak", &[])
        }

        /// In its unit. A frozen or excused day keeps a streak alive and adds nothing.
        fn length(&self) -> i32 {
            self.run.length as i32
        }

        /// Its first signed day; null with no live streak.
        fn start_date(&self) -> Option<Date> {
            self.run.first_signed.map(Date)
        }

        /// Its last signed day; null with no live streak.
        fn end_date(&self) -> Option<Date> {
            self.run.last_signed.map(Date)
        }

        /// What its length counts.
        fn unit(&self, execution: &mut Execution) -> StreakUnit {
            let is_weekly = execution.programme(self.standing.programme).is_weekly();
            if is_weekly { StreakUnit::Weeks } else { StreakUnit::Days }
        }

        /// When it ends if the user does nothing more, freezes and excused days counted. Null with no live streak, or one that nothing can end.
        fn ends_at(&self, execution: &mut Execution) -> Step<Option<DateTime>> {
            self.standing.ask(execution, None, |user| {
                Ok(user.calendar()?.streaks().ends_at()?.map(DateTime))
            })
        }
    }
);

pub struct StreakBreak(pub domain::StreakBreak);

object!(
    /// The end of a streak.
    impl StreakBreak {
        /// The missed or revoked day, or the last day of the week that fell short.
        fn date(&self) -> Date {
            Date(self.0.date)
        }

        /// How long the streak was, in its unit.
        fn length(&self) -> i32 {
            self.0.length as i32
        }
    }
);
