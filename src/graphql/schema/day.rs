use async_graphql::{Enum, ID};

use super::{scalars::Date, user::User};
use crate::{
    domain::{self, Day, Span},
    graphql::engine::{Execution, Step, enum_output, object},
};

/// How a day stands.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "domain::DayStatus")]
pub enum DayStatus {
    /// Checked in.
    Signed,
    /// Missed, and mended later. It counts as signed.
    MadeUp,
    /// Missed, and covered by a freeze. It keeps a streak alive and is not signed.
    Frozen,
    /// Any other past day.
    Missed,
    /// Today, not signed yet.
    Open,
    /// After today.
    Future,
}

enum_output!(DayStatus);

pub struct SignDay {
    user: User,
    date: Day,
    status: DayStatus,
}

impl SignDay {
    pub fn list(user: User, execution: &mut Execution, span: Span) -> Step<Vec<Self>> {
        execution.ask(user.0, None, |history, _| {
            history.days(span, |date, status| Self { user, date, status: status.into() })
        })
    }
}

object!(
    /// One day of a user's calendar.
    impl SignDay {
        /// Unique and stable, and the same in a month as in a range.
        fn id(&self, execution: &mut Execution) -> ID {
            self.user.id_of(execution, "day", &[&self.date.ascii()])
        }

        /// Which day it is.
        fn date(&self) -> Date {
            Date(self.date)
        }

        /// Day of the month, from 1.
        fn day(&self) -> i32 {
            self.date.number() as i32
        }

        /// Monday is 1, Sunday is 7.
        fn weekday(&self) -> i32 {
            self.date.weekday() as i32
        }

        /// True for SIGNED and MADE_UP.
        fn signed(&self) -> bool {
            matches!(self.status, DayStatus::Signed | DayStatus::MadeUp)
        }

        /// How the day stands.
        fn status(&self) -> DayStatus {
            self.status
        }

        /// Whether the day and the monthly limit allow a make-up, whatever the wallet holds.
        fn can_make_up(&self, execution: &mut Execution) -> Step<bool> {
            if self.status != DayStatus::Missed {
                return Ok(false);
            }
            execution
                .ask(self.user.0, None, |history, policy| history.can_make_up(policy, self.date))
        }
    }
);
