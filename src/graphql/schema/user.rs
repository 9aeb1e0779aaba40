use async_graphql::ID;

use super::{
    calendar::{SignMonth, SignRange},
    rewards::Reward,
    scalars::{Date, DateTime, YearMonth},
    wallet::Wallet,
};
use crate::{
    domain::Run,
    graphql::engine::{Execution, Step, object},
    service::{Handle, Result},
};

#[derive(Clone, Copy)]
pub struct User(pub Handle);

impl User {
    pub fn find(execution: &mut Execution, id: &str) -> Result<Self> {
        Ok(Self(execution.histories.handle(execution.call.user_to_read(id)?)))
    }

    /// The id of something under the user. The user's own id comes last, since it is free text.
    pub fn id_of(self, execution: &Execution, kind: &str, dates: &[&[u8]]) -> ID {
        let user = execution.histories.user(self.0).as_str();
        let mut id = String::with_capacity(32 + user.len());
        id.push_str(kind);
        for date in dates {
            id.push(':');
            id.push_str(str::from_utf8(date).unwrap_or_default());
        }
        id.push(':');
        id.push_str(user);
        ID(id)
    }
}

object!(
    /// Someone who checks in.
    impl User {
        /// The id, exactly as it was given.
        fn id(&self, execution: &mut Execution) -> ID {
            execution.histories.user(self.0).as_str().into()
        }

        /// The IANA zone that the user's days follow.
        fn time_zone(&self, execution: &mut Execution) -> Step<String> {
            let own =
                execution.ask(self.0, None, |history, _| Ok(history.account().zone.clone()))?;
            Ok(own.as_ref().unwrap_or(&execution.call.now.rule.zone).name().to_owned())
        }

        /// False while timeZone is the server's.
        fn has_time_zone(&self, execution: &mut Execution) -> Step<bool> {
            execution.ask(self.0, None, |history, _| Ok(history.account().zone.is_some()))
        }

        /// The user's current date.
        fn today(&self, execution: &mut Execution) -> Step<Date> {
            execution.ask(self.0, None, |history, _| Ok(Date(history.today().date)))
        }

        /// When today ends.
        fn next_day_starts_at(&self, execution: &mut Execution) -> Step<DateTime> {
            execution.ask(self.0, None, |history, _| Ok(DateTime(history.today().ends_at)))
        }

        /// Whether the day is signed or made up.
        fn signed(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "Defaults to today.")] date: Option<Date>,
        ) -> Step<bool> {
            let month = date.map_or(execution.this_month(), |date| date.0.month());
            execution.ask(self.0, Some((month, month)), |history, _| {
                history.is_signed(date.map_or(history.today().date, |date| date.0))
            })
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
            SignRange::of(*self, execution, from.map(|from| from.0), to.map(|to| to.0), last_days)
        }

        /// The live streak, across months and years.
        fn streak(&self, execution: &mut Execution) -> Step<Streak> {
            let month = execution.this_month();
            let run = execution
                .ask(self.0, Some((month.plus(-1), month)), |history, _| history.streak())?;
            Ok(Streak { user: *self, run })
        }

        /// What the user holds.
        fn wallet(&self) -> Wallet {
            Wallet(*self)
        }

        /// What the next check-in pays: today's, or tomorrow's once today is signed.
        fn next_reward(&self, execution: &mut Execution) -> Step<Reward> {
            let likely = execution.policy().rewards.months_for(execution.this_month());
            execution.ask(self.0, Some(likely), |history, policy| {
                history.next_reward(policy).map(Reward)
            })
        }
    }
);

pub struct Streak {
    user: User,
    run: Run,
}

object!(
    /// Signed days in a row, up to today or, while today is unsigned, yesterday.
    impl Streak {
        /// Unique and stable, for client caches.
        fn id(&self, execution: &mut Execution) -> ID {
            self.user.id_of(execution, "streak", &[])
        }

        /// Its signed days. A frozen day keeps a streak alive and adds nothing.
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
    }
);
