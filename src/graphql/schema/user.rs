use super::{
    calendar::{SignMonth, SignRange},
    events::SignEventKind,
    ledger::LedgerPage,
    range::RangeArguments,
    rewards::Reward,
    scalars::{Date, DateTime, YearMonth},
    standing::Standing,
    streak::Streak,
    wallet::Wallet,
};
use crate::{
    domain::{ProgrammeId, UserId},
    graphql::engine::{Execution, Id, Key, Step, object},
    service::{Handle, LedgerQuery, Result},
};

#[derive(Clone, Copy)]
pub struct User(pub Handle);

impl User {
    pub fn find(execution: &mut Execution, id: &str) -> Result<Self> {
        Ok(Self(execution.histories.handle(execution.call.user_to_read(id)?)))
    }

    pub fn user_id(self, execution: &Execution) -> &UserId {
        execution.histories.user(self.0)
    }

    pub fn in_default(self) -> Standing {
        Standing { user: self, programme: ProgrammeId::DEFAULT }
    }

    pub fn in_programme(self, execution: &Execution, key: &str) -> Result<Standing> {
        Ok(Standing { user: self, programme: execution.catalogue.named(key)?.id })
    }
}

object!(
    /// Someone who checks in. Their days and streak here are the default programme's.
    impl User {
        /// The id, exactly as it was given.
        fn id(&self, execution: &mut Execution) -> Id {
            self.user_id(execution).as_str().into()
        }

        /// The IANA zone that the user's days follow.
        fn time_zone(&self, execution: &mut Execution) -> Step<String> {
            let own = execution.ask(self.0, |history| history.profile.zone.clone())?;
            Ok(own.as_ref().unwrap_or(&execution.call.now.rule.zone).name().to_owned())
        }

        /// False while timeZone is the server's.
        fn has_time_zone(&self, execution: &mut Execution) -> Step<bool> {
            execution.ask(self.0, |history| history.profile.zone.is_some())
        }

        /// The user's current date.
        fn today(&self, execution: &mut Execution) -> Step<Date> {
            execution.ask(self.0, |history| Date(history.today.date))
        }

        /// When today ends.
        fn next_day_starts_at(&self, execution: &mut Execution) -> Step<DateTime> {
            execution.ask(self.0, |history| DateTime(history.today.ends_at))
        }

        /// Whether the day is signed or made up.
        fn signed(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "Defaults to today.")] date: Option<Date>,
        ) -> Step<bool> {
            self.in_default().is_signed(execution, date)
        }

        /// One month's calendar and figures.
        fn sign_month(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "Defaults to the user's current month.")] month: Option<YearMonth>,
        ) -> Step<SignMonth> {
            SignMonth::of(self.in_default(), execution, month.map(|month| month.0))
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
            SignRange::of(self.in_default(), execution, RangeArguments::new(from, to, last_days))
        }

        /// The live streak, across months and years.
        fn streak(&self, execution: &mut Execution) -> Step<Streak> {
            Streak::of(self.in_default(), execution)
        }

        /// What the user holds.
        fn wallet(&self) -> Wallet {
            Wallet(*self)
        }

        /// What the next check-in pays: today's, or tomorrow's once today is signed.
        fn next_reward(&self, execution: &mut Execution) -> Step<Reward> {
            self.in_default().reward_to_come(execution)
        }

        /// The user in one programme. Null, with BAD_USER_INPUT, for an unknown one.
        fn standing(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "The programme's key.", default)] programme: Key,
        ) -> Step<Option<Standing>> {
            Ok(Some(self.in_programme(execution, &programme)?))
        }

        /// In each programme that is open on the user's today, by key.
        fn standings(&self, execution: &mut Execution) -> Step<Vec<Standing>> {
            let today = execution.ask(self.0, |history| history.today.date)?;
            let open = execution.catalogue.sorted(|programme| programme.is_open_on(today));
            Ok(open.into_iter().map(|programme| Standing { user: *self, programme }).collect())
        }

        /// What boosts know the user by.
        fn tier(&self, execution: &mut Execution) -> Step<Option<String>> {
            execution.ask(self.0, |history| history.profile.tier.clone())
        }

        /// What boards show, up to 64 bytes.
        fn board_name(&self, execution: &mut Execution) -> Step<Option<String>> {
            execution.ask(self.0, |history| history.profile.board_name.clone())
        }

        /// A blocked user cannot check in or make up, is on no board, and gets no notices.
        fn blocked(&self, execution: &mut Execution) -> Step<bool> {
            execution.ask(self.0, |history| history.profile.is_blocked)
        }

        /// Whether the user is willing to be on boards.
        fn listed(&self, execution: &mut Execution) -> Step<bool> {
            execution.ask(self.0, |history| !history.profile.is_unlisted)
        }

        /// What has happened to the user, newest first.
        fn ledger(
            &self,
            execution: &mut Execution,
            #[graphql(desc = "The most entries to give, from 1 to 1,000.", default = 20)]
            first: i32,
            #[graphql(desc = "The cursor of the page before.")] after: Option<String>,
            #[graphql(desc = "Only entries of these kinds.")] kinds: Option<Vec<SignEventKind>>,
            #[graphql(desc = "Only entries of the programme with this key.")] programme: Option<
                String,
            >,
        ) -> Step<Option<LedgerPage>> {
            let (user, kinds) = (self.user_id(execution).clone(), SignEventKind::all_of(kinds));
            LedgerPage::of(execution, LedgerQuery { user, first, after, kinds, programme })
                .map(Some)
        }
    }
);
