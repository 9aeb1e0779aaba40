use super::{
    day::SignDay,
    range::RangeArguments,
    scalars::{Date, YearMonth},
    standing::Standing,
};
use crate::{
    domain::{Day, Invalid, Month, MonthView, Span, Tally},
    graphql::engine::{Execution, Id, Step, object},
};

pub struct SignMonth {
    standing: Standing,
    view: MonthView,
    today: Day,
}

impl SignMonth {
    pub fn of(standing: Standing, execution: &mut Execution, month: Option<Month>) -> Step<Self> {
        let likely = month.unwrap_or_else(|| execution.this_month());
        standing.ask(execution, Some((likely, likely)), |user| {
            let today = user.today();
            let month = month.unwrap_or_else(|| today.month());
            Ok(Self { standing, view: user.calendar_through(month)?.month(month)?, today })
        })
    }

    fn date(&self, number: Option<u32>) -> Option<Date> {
        number.map(|number| Date(self.view.month.day(number)))
    }
}

object!(
    /// One calendar month of a user's.
    impl SignMonth {
        /// Ids below User are unique and stable, so that client caches update after a mutation.
        fn id(&self, execution: &mut Execution) -> Id {
            self.standing.id_of(execution, "month", &[&self.view.month.ascii()])
        }

        /// Which month it is.
        fn month(&self) -> YearMonth {
            YearMonth(self.view.month)
        }

        /// How many of its days are signed or made up.
        fn count(&self) -> i32 {
            self.view.signed.count() as i32
        }

        /// The streak within this month. In a past month it is the run that ends on the last day.
        fn streak(
            &self,
            #[graphql(desc = "Answers as if this date, which is in the month, were today.")] as_of: Option<Date>,
        ) -> Step<i32> {
            let month = self.view.month;
            match as_of {
                Some(Date(date)) if date.month() != month => {
                    Err(Invalid(format!("asOf {date} is not in {month}")).into())
                }
                _ => Ok(self.view.streak(as_of.map_or(self.today, |date| date.0)) as i32),
            }
        }

        /// The longest run within this month.
        fn longest_streak(&self) -> i32 {
            self.view.tally().longest_run as i32
        }

        /// Its first signed day, if any.
        fn first_sign_date(&self) -> Option<Date> {
            self.date(self.view.signed.first())
        }

        /// Its last signed day, if any.
        fn last_sign_date(&self) -> Option<Date> {
            self.date(self.view.signed.last())
        }

        /// How many more of its days may be made up.
        fn make_ups_left(&self, execution: &mut Execution) -> i32 {
            self.view
                .make_ups_left(&execution.programme(self.standing.programme).definition.make_up)
        }

        /// Every day of the month, in order.
        fn days(&self, execution: &mut Execution) -> Step<Vec<SignDay>> {
            SignDay::list(
                self.standing,
                execution,
                Span::whole_months(self.view.month, self.view.month),
            )
        }
    }
);

pub struct SignRange {
    standing: Standing,
    span: Span,
    tally: Tally,
}

impl SignRange {
    pub fn of(standing: Standing, execution: &mut Execution, range: RangeArguments) -> Step<Self> {
        let likely_today = execution.call.now.today.date;
        let likely = range.stated(likely_today).ok().map(|span| {
            (span.map_or(Month::FIRST, |span| span.from.month()), range.end(likely_today).month())
        });
        let range = standing.ask(execution, likely, |user| {
            let end = range.end(user.today());
            let calendar = user.calendar_through(end.month())?;
            let span = match range.stated(user.today()) {
                Ok(Some(span)) => span,
                Ok(None) => calendar.span_to(end)?,
                Err(invalid) => return Ok(Err(invalid)),
            };
            Ok(Ok(Self { standing, span, tally: calendar.tally(span)? }))
        });
        Ok(range??)
    }
}

object!(
    /// A stretch of a user's days, across months and years.
    impl SignRange {
        /// Unique and stable, for client caches.
        fn id(&self, execution: &mut Execution) -> Id {
            self.standing.id_of(
                execution,
                "range",
                &[&self.span.from.ascii(), &self.span.to.ascii()],
            )
        }

        /// Its first day.
        fn from(&self) -> Date {
            Date(self.span.from)
        }

        /// Its last day.
        fn to(&self) -> Date {
            Date(self.span.to)
        }

        /// How many of its days are signed or made up.
        fn count(&self) -> i32 {
            self.tally.count as i32
        }

        /// The longest run within this range.
        fn longest_streak(&self) -> i32 {
            self.tally.longest_run as i32
        }

        /// Its first signed day, if any.
        fn first_sign_date(&self) -> Option<Date> {
            self.tally.first_signed.map(Date)
        }

        /// Its last signed day, if any.
        fn last_sign_date(&self) -> Option<Date> {
            self.tally.last_signed.map(Date)
        }

        /// Every day of the range, in order.
        fn days(&self, execution: &mut Execution) -> Step<Vec<SignDay>> {
            SignDay::list(self.standing, execution, self.span)
        }
    }
);
