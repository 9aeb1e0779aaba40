use compact_str::CompactString;

use super::{
    board::{Board, BoardEntry},
    calendar::{SignMonth, SignRange},
    programme::Programme,
    range::RangeArguments,
    rewards::Reward,
    scalars::{Date, YearMonth},
    streak::{Streak, StreakBreak},
    user::User,
};
use crate::{
    domain::{Month, Need, Participant, ProgrammeId, Span, writes},
    graphql::engine::{Execution, Id, Step, object},
};

#[derive(Clone, Copy)]
pub struct Standing {
    pub user: User,
    pub programme: ProgrammeId,
}

impl Standing {
    /// See [`Execution::ask_in`].
    #[inline]
    pub fn ask<T>(
        self,
        execution: &mut Execution,
        likely: Option<(Month, Month)>,
        question: impl FnOnce(Participant<'_>) -> Result<T, Need>,
    ) -> Step<T> {
        execution.ask_in(self.user.0, self.programme, likely, question)
    }

    /// For a question about the last few weeks.
    pub fn ask_of_late<T>(
        self,
        execution: &mut Execution,
        question: impl FnOnce(Participant<'_>) -> Result<T, Need>,
    ) -> Step<T> {
        let month = execution.this_month();
        self.ask(execution, Some((month.plus(-1), month)), question)
    }

    /// The id of something under the standing. The user's own id comes last, since it is free text.
    pub fn id_of(self, execution: &Execution, kind: &str, dates: &[&[u8]]) -> Id {
        let user = self.user.user_id(execution).as_str();
        let mut id = CompactString::default();
        if self.programme != ProgrammeId::DEFAULT {
            id.push_str(&execution.programme(self.programme).key);
            id.push('/');
        }
        id.push_str(kind);
        for date in dates {
            id.push(':');
            id.push_str(str::from_utf8(date).unwrap_or_default());
        }
        id.push(':');
        id.push_str(user);
        Id::from(id)
    }

    pub fn is_signed(self, execution: &mut Execution, date: Option<Date>) -> Step<bool> {
        let month = date.map_or(execution.this_month(), |date| date.0.month());
        self.ask(execution, Some((month, month)), |user| {
            user.months().is_signed(date.map_or(user.today(), |date| date.0))
        })
    }

    pub fn reward_to_come(self, execution: &mut Execution) -> Step<Reward> {
        let likely = execution.programme(self.programme).months_for(execution.this_month());
        self.ask(execution, Some(likely), |user| writes::next_reward(user).map(Reward))
    }

    pub fn freezes_held(self, execution: &mut Execution) -> Step<i32> {
        self.ask(execution, None, |user| Ok(user.wallet()?.freezes))
    }
}

object!(
    /// A user in one programme. User's fields of the same names are those of the default programme.
    impl Standing {
        /// Unique and stable, for client caches.
        fn id(&self, execution: &mut Execution) -> Id {
            self.id_of(execution, "standing", &[])
        }

        /// Which programme it is in.
        fn programme(&self) -> Programme {
            Programme(self.programme)
        }

        /// Whether the day is signed or made up.
        fn signed(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "Defaults to today.")] date: Option<Date>,
        ) -> Step<bool> {
            self.is_signed(execution, date)
        }

        /// One month's calendar and figures.
        fn sign_month(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "Defaults to the user's current month.")] month: Option<YearMonth>,
        ) -> Step<SignMonth> {
            SignMonth::of(*self, execution, month.map(|month| month.0))
        }

        /// The calendar and figures of any stretch of days, both ends included.
        fn sign_range(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "Defaults to the first signed day.")] from: Option<Date>,
            #[graphql(desc = "Defaults to today.")] to: Option<Date>,
            #[graphql(desc = "In place of from: this many days, ending on to.")] last_days: Option<
                i32,
            >,
        ) -> Step<SignRange> {
            SignRange::of(*self, execution, RangeArguments::new(from, to, last_days))
        }

        /// The live streak, across months and years.
        fn streak(&self, execution: &mut Execution) -> Step<Streak> {
            Streak::of(*self, execution)
        }

        /// What the next check-in pays: today's, or tomorrow's once today is signed.
        fn next_reward(&self, execution: &mut Execution) -> Step<Reward> {
            self.reward_to_come(execution)
        }

        /// The longest ever, in the streak's unit. Pruning does not lower it.
        fn best_streak(&self, execution: &mut Execution) -> Step<i32> {
            let likely = (execution.programme(self.programme).horizon, execution.this_month());
            self.ask(execution, Some(likely), |user| Ok(user.calendar()?.streaks().best()? as i32))
        }

        /// The latest streak that has ended, within the last 12 months.
        fn last_break(&self, execution: &mut Execution) -> Step<Option<StreakBreak>> {
            let month = execution.this_month();
            self.ask(execution, Some((month.plus(-13), month)), |user| {
                Ok(user.calendar()?.streaks().last_break()?.map(StreakBreak))
            })
        }

        /// Each covers one missed day of a live streak, by itself.
        fn freezes(&self, execution: &mut Execution) -> Step<i32> {
            self.freezes_held(execution)
        }

        /// Today's amount so far; the goal once today is signed.
        fn progress(&self, execution: &mut Execution) -> Step<i32> {
            let month = execution.this_month();
            self.ask(execution, Some((month, month)), |user| user.progress())
        }

        /// Signed days in the current week.
        fn days_this_week(&self, execution: &mut Execution) -> Step<i32> {
            self.ask_of_late(execution, |user| Ok(user.stored_calendar().days_this_week()? as i32))
        }

        /// Those that end today or later, earliest first.
        fn pauses(&self, execution: &mut Execution) -> Step<Vec<Pause>> {
            self.ask(execution, None, |user| {
                let pauses = user.track.standing.pauses.as_slice().iter();
                Ok(pauses.filter(|pause| pause.to >= user.today()).copied().map(Pause).collect())
            })
        }

        /// Null if the user is not on that board.
        fn rank(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "One of the programme's boards.")] by: Board,
            #[graphql(desc = "Defaults to the server's month, and is not for STREAK.")]
            month: Option<YearMonth>,
        ) -> Step<Option<BoardEntry>> {
            BoardEntry::of(*self, execution, by, month)
        }
    }
);

pub struct Pause(Span);

object!(
    /// Days on which the user is excused, both ends included.
    impl Pause {
        /// Its first day.
        fn from(&self) -> Date {
            Date(self.0.from)
        }

        /// Its last day.
        fn to(&self) -> Date {
            Date(self.0.to)
        }
    }
);
