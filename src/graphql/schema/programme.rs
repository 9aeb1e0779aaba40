use async_graphql::Enum;

use super::{
    board::{Board, Leaderboard},
    int,
    programme_edits::ProgrammeVersion,
    rewards::RewardPolicy,
    scalars::{Date, Json, YearMonth},
};
use crate::{
    domain::{self, Day, Definition, Invalid, ProgrammeId, Span},
    graphql::engine::{Execution, Id, Step, enum_output, object},
    service::Scope,
};

/// What a past definition, and a month of counts, weigh against a request's limit on months.
const MONTHS_PER_VERSION: usize = 10;
const MONTHS_PER_COUNTED_MONTH: usize = 4;

/// A day of the week.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "domain::Weekday")]
pub enum Weekday {
    /// Monday.
    Mon,
    /// Tuesday.
    Tue,
    /// Wednesday.
    Wed,
    /// Thursday.
    Thu,
    /// Friday.
    Fri,
    /// Saturday.
    Sat,
    /// Sunday.
    Sun,
}

enum_output!(Weekday);

/// What a programme may let users do with their own tokens.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "domain::UserAction")]
pub enum UserAction {
    /// Check in for today, unless the programme has a goal.
    CheckIn,
    /// Make up a missed day, for its price.
    MakeUp,
    /// Pause and resume.
    Pause,
}

enum_output!(UserAction);

#[derive(Clone, Copy)]
pub struct Programme(pub ProgrammeId);

impl Programme {
    fn settings<'a>(&self, execution: &'a Execution) -> &'a Definition {
        &execution.programme(self.0).definition
    }
}

object!(
    /// One thing to check in to.
    impl Programme {
        /// What mutations name it by.
        fn key(&self, execution: &mut Execution) -> Id {
            execution.programme(self.0).key.as_str().into()
        }

        /// What to show people.
        fn name(&self, execution: &mut Execution) -> String {
            self.settings(execution).name.clone().unwrap_or_default()
        }

        /// How many definitions have been saved. The default programme starts at 0.
        fn version(&self, execution: &mut Execution) -> i32 {
            int(execution.programme(self.0).version)
        }

        /// Its first date; null if it has always been open.
        fn from(&self, execution: &mut Execution) -> Option<Date> {
            self.settings(execution).from.map(Date)
        }

        /// Its last date; null if it does not end.
        fn to(&self, execution: &mut Execution) -> Option<Date> {
            self.settings(execution).to.map(Date)
        }

        /// An archived programme can only be read.
        fn archived(&self, execution: &mut Execution) -> bool {
            self.settings(execution).archived
        }

        /// The amount that signs a day. Above 1, only a service checks in.
        fn goal(&self, execution: &mut Execution) -> i32 {
            self.settings(execution).goal
        }

        /// The signed days that meet a week. Null in a daily programme.
        fn days_a_week(&self, execution: &mut Execution) -> Option<i32> {
            self.settings(execution).streak.days_a_week.map(Into::into)
        }

        /// The first day of its weeks.
        fn week_starts(&self, execution: &mut Execution) -> Weekday {
            self.settings(execution).streak.week_starts.into()
        }

        /// The weekdays that are excused.
        fn rest_weekdays(&self, execution: &mut Execution) -> Vec<Weekday> {
            self.settings(execution).streak.rest_weekdays.iter().map(|&day| day.into()).collect()
        }

        /// What users may do with their own tokens.
        fn user_may(&self, execution: &mut Execution) -> Vec<UserAction> {
            self.settings(execution).user_may.iter().map(|&action| action.into()).collect()
        }

        /// The boards that it has.
        fn boards(&self, execution: &mut Execution) -> Vec<Board> {
            self.settings(execution).boards.iter().map(|&board| board.into()).collect()
        }

        /// What its check-ins pay and what its make-ups cost.
        fn reward_policy(&self) -> RewardPolicy {
            RewardPolicy(self.0)
        }

        /// The days that are excused for everyone, earliest first.
        fn excuses(&self, execution: &mut Execution) -> Vec<Excuse> {
            execution.programme(self.0).excuses.everyone.iter().cloned().map(Excuse).collect()
        }

        /// Scoped tokens. Its settings, with their defaults filled in, as saveProgramme takes them.
        fn definition(&self, execution: &mut Execution) -> Step<Option<Json>> {
            execution.call.require(Scope::Read, "definition")?;
            Ok(Some(Json(self.settings(execution).to_json())))
        }

        /// Scoped tokens. The definitions that have been saved, newest first.
        fn versions(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "The most to give, up to 1,000.", default = 20)] first: i32,
        ) -> Step<Option<Vec<ProgrammeVersion>>> {
            execution.call.require(Scope::Read, "versions")?;
            let most =
                usize::try_from(first).or(Err(Invalid("first must not be negative".into())))?;
            let id = self.0;
            let months = MONTHS_PER_VERSION * most.min(execution.programme(id).version as usize);
            let versions =
                execution.look_up(
                    &("versions", id, most),
                    months,
                    |call, catalogue| async move {
                        call.service.versions(catalogue.get(id), most).await
                    },
                )?;
            Ok(Some(versions.iter().cloned().map(ProgrammeVersion).collect()))
        }

        /// How many users have each of up to 366 dates signed.
        fn signed_counts(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "The first date.")] from: Date,
            #[graphql(desc = "The last date.")] to: Date,
        ) -> Step<Option<Vec<SignedCount>>> {
            let (id, span) = (self.0, Span::up_to_a_year(from.0, to.0)?);
            let months = MONTHS_PER_COUNTED_MONTH * span.months().count();
            let counts =
                execution.look_up(&("counts", id, span), months, |call, catalogue| async move {
                    call.service.signed_counts(&catalogue, id, span, &call.now).await
                })?;
            Ok(Some(counts.iter().map(|&(date, users)| SignedCount { date, users }).collect()))
        }

        /// The top of one of its boards.
        fn leaderboard(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "Which board.")] by: Board,
            #[graphql(desc = "Defaults to the server's month, and is not for STREAK.")]
            month: Option<YearMonth>,
            #[graphql(desc = "The most entries to give, from 1 to 1,000.", default = 10)]
            first: i32,
            #[graphql(desc = "Ranks these users, at most 1,000, among themselves.")] among: Option<
                Vec<Id>,
            >,
        ) -> Step<Option<Leaderboard>> {
            let board = by.named(execution, self.0, month)?;
            Leaderboard::of(execution, board, first, among).map(Some)
        }
    }
);

pub struct Excuse(domain::Excuse);

object!(
    /// Days that are excused for everyone, both ends included.
    impl Excuse {
        /// Its first day.
        fn from(&self) -> Date {
            Date(self.0.span.from)
        }

        /// Its last day.
        fn to(&self) -> Date {
            Date(self.0.span.to)
        }

        /// Why. Users can read it.
        fn reason(&self) -> String {
            self.0.reason.clone()
        }
    }
);

pub struct SignedCount {
    date: Day,
    users: Option<u32>,
}

object!(
    /// How many users have a date signed.
    impl SignedCount {
        /// Which date.
        fn date(&self) -> Date {
            Date(self.date)
        }

        /// Null while it is being counted, and before the current month and the 12 before it.
        fn users(&self) -> Option<i32> {
            self.users.map(int)
        }
    }
);
