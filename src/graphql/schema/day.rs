use async_graphql::Enum;

use super::{scalars::Date, standing::Standing};
use crate::{
    domain::{self, Day, Span, writes},
    graphql::engine::{Execution, Id, Step, enum_output, object},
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
    /// Unsigned and over, and excused. It keeps a streak alive and costs no freeze.
    Excused,
    /// Signed once, and taken back. It breaks a streak, and never pays again.
    Revoked,
    /// Outside the programme's dates.
    Closed,
    /// In a month that pruning has dropped.
    Pruned,
}

enum_output!(DayStatus);

/// Why a day is excused. A day with several reasons has the first.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "domain::ExcuseKind")]
pub enum ExcuseKind {
    /// One of the programme's rest weekdays.
    RestDay,
    /// A holiday or an outage, excused for everyone.
    Everyone,
    /// Within one of the user's pauses.
    Pause,
    /// Skipped or cut short by a change of zone.
    Travel,
}

enum_output!(ExcuseKind);

pub struct SignDay {
    standing: Standing,
    date: Day,
    status: DayStatus,
}

impl SignDay {
    pub fn list(standing: Standing, execution: &mut Execution, span: Span) -> Step<Vec<Self>> {
        standing.ask(execution, None, |user| {
            let calendar = user.calendar_through(span.to.month())?;
            calendar.days(span, |date, status| Self { standing, date, status: status.into() })
        })
    }
}

object!(
    /// One day of a user's calendar.
    impl SignDay {
        /// Unique and stable, and the same in a month as in a range.
        fn id(&self, execution: &mut Execution) -> Id {
            self.standing.id_of(execution, "day", &[&self.date.ascii()])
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
            self.standing.ask(execution, None, |user| {
                writes::can_make_up(user.calendar_through(self.date.month())?, self.date)
            })
        }

        /// Why an unsigned day is excused, on today and later days too.
        fn excuse(&self, execution: &mut Execution) -> Step<Option<ExcuseKind>> {
            if !matches!(self.status, DayStatus::Excused | DayStatus::Open | DayStatus::Future) {
                return Ok(None);
            }
            self.standing.ask(execution, None, |user| {
                Ok(user.stored_calendar().excuse_on(self.date).map(Into::into))
            })
        }
    }
);
