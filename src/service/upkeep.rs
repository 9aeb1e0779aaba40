//! The steps of the work that no request asks for. `tasks` says when each is taken.

use futures_util::future::try_join_all;
use tokio::sync::watch;

use super::{
    Catalogue, Result, Service, Snapshot, WebhookId,
    commit::{Cause, Writer},
    counts::Counts,
    names,
    write::{Decided, Facts, Write},
};
use crate::{
    domain::{
        Board, Instant, Month, Need, Now, Placings, Programme, UserId,
        writes::{self, Change, Decision},
    },
    store::{Commit, Name, Owner, Score},
};

/// Users are written in groups of this many, a few groups at once, so that requests get a turn.
const USERS_PER_GROUP: usize = 128;
const TIMERS_AT_ONCE: usize = 4 * USERS_PER_GROUP;
/// How far to look for users among other programs' keys, before assuming some.
const STEPS_TO_FIND_A_USER: usize = 32;
const SECONDS_TO_SET_ASIDE: i64 = 5;

pub struct TimersFired {
    pub count: usize,
    /// When the longest overdue of them was due.
    pub earliest: Instant,
}

pub struct PassStep {
    /// Nothing, once the pass is over.
    pub checkpoint: Option<Vec<u8>>,
    pub users: usize,
    /// From 0 to 1.
    pub progress: f64,
}

impl Service {
    /// Stores the first catalogue, if there is none. Whatever will write calls this first.
    pub async fn set_up(&self) -> Result<()> {
        if self.keeper.fresh().await?.version > 0 {
            return Ok(());
        }
        let now = self.now();
        let has_users = self.may_have_users(Counts::months(&now).0).await?;
        let first = |catalogue: &mut Catalogue| {
            if catalogue.version == 0 && has_users {
                // Nobody has counted them, nor what was pruned.
                catalogue.counts.is_complete = false;
                catalogue.start_recount(&now);
            }
            Ok(())
        };
        self.keeper.edit(now.instant, None, first).await
    }

    /// With an account, or a month from `since` on. It is quick, and true if in doubt.
    pub async fn may_have_users(&self, since: Month) -> Result<bool> {
        let mut checkpoint = Vec::new();
        for _ in 0..STEPS_TO_FIND_A_USER {
            let step = self.store.walk(checkpoint, since).await?;
            match step.checkpoint {
                Some(next) if step.users.is_empty() => checkpoint = next,
                _ => return Ok(!step.users.is_empty()),
            }
        }
        Ok(true)
    }

    /// Takes up the stored catalogue, and finishes its save if that was interrupted.
    pub async fn follow_catalogue(&self) -> Result<()> {
        self.keeper.follow(self.now().instant).await
    }

    /// Signals each catalogue that this process takes up.
    pub fn catalogue_changes(&self) -> watch::Receiver<()> {
        self.keeper.changes()
    }

    /// Some of the users whose timers in this programme are due.
    pub async fn due_timers(&self, programme: &Programme, now: &Now) -> Result<Vec<(UserId, i64)>> {
        let Some(index) = names::timers(programme) else { return Ok(Vec::new()) };
        Ok(self.store.due_members(index, now.instant.unix_seconds(), TIMERS_AT_ONCE).await?)
    }

    /// Makes a write for each. One that fails stays due, and is an error only if all do.
    pub async fn fire_timers(
        &self,
        programme: &Programme,
        due: Vec<(UserId, i64)>,
        now: &Now,
    ) -> Result<TimersFired> {
        let id = programme.id;
        let earliest = due.iter().map(|&(_, at)| at.into()).min().unwrap_or(now.instant);
        let Some(index) = names::timers(programme) else {
            return Ok(TimersFired { count: 0, earliest });
        };
        let users: Vec<UserId> = due.into_iter().map(|(user, _)| user).collect();
        let likely = Need::of(id, now.month().plus(-1), now.month());
        let start = |user: &UserId| {
            let cause = Cause::by(Writer::Timer(index.clone()));
            Write::new(Snapshot::wanting(user.clone(), [likely]), cause)
        };
        let results = self.write_in_groups(&users, now, start, |facts| {
            if !facts.has_account || !facts.history.has_joined(id) {
                return Ok(Decision::unchanged(()));
            }
            Ok(writes::tick(facts.in_programme(facts.catalogue.get(id))?)?)
        });
        let mut results = results.await?;
        let count = results.iter().filter(|result| result.is_ok()).count();
        if count == 0 && users.len() == TIMERS_AT_ONCE {
            self.set_aside(users, index, now).await?;
        }
        match results.pop() {
            Some(Err(error)) if count == 0 => Err(error),
            _ => Ok(TimersFired { count, earliest }),
        }
    }

    /// Puts off timers that keep failing, so that those behind them get a turn.
    async fn set_aside(&self, users: Vec<UserId>, index: Name, now: &Now) -> Result<()> {
        let score = Score { index, score: Some(now.instant.unix_seconds() + SECONDS_TO_SET_ASIDE) };
        let later = |user| Commit {
            scores: vec![score.clone()],
            ..Commit::new(Owner::User(user), now.instant)
        };
        self.store.commit(users.into_iter().map(later).collect()).await?;
        Ok(())
    }

    /// Starts a pass that counts every user afresh, and rebuilds every board and timer.
    pub async fn start_recount(&self) -> Result<()> {
        let now = self.now();
        let start = |catalogue: &mut Catalogue| {
            catalogue.start_recount(&now);
            Ok(())
        };
        self.keeper.edit(now.instant, None, start).await
    }

    /// Visits the next users of the pass with this number, and ends it after the last.
    pub async fn pass_step(&self, number: u32, checkpoint: Vec<u8>) -> Result<PassStep> {
        if checkpoint.is_empty() {
            // From here on, no server writes as if there were no pass.
            self.follow_catalogue().await?;
        }
        let now = self.now();
        let step = self.store.walk(checkpoint, Counts::months(&now).0).await?;
        if self.catalogue().counts.is_first_count() {
            self.make_receipts_permanent(&step.users).await?;
        }
        let start = |user: &UserId| {
            Write::new(Snapshot::wanting(user.clone(), []), Cause::by(Writer::Pass))
        };
        let results = self.write_in_groups(&step.users, &now, start, visit).await?;
        results.into_iter().collect::<Result<()>>()?;

        if step.checkpoint.is_none() {
            let finish = |catalogue: &mut Catalogue| {
                if catalogue.pass.take_if(|pass| pass.number == number).is_some() {
                    catalogue.counts.is_complete = true;
                }
                Ok(())
            };
            self.keeper.edit(now.instant, None, finish).await?;
        }
        Ok(PassStep {
            checkpoint: step.checkpoint,
            users: step.users.len(),
            progress: step.progress,
        })
    }

    /// Deletes the counters and indexes that nothing reads any more.
    pub async fn sweep(&self, trusts_clock: bool) -> Result<()> {
        let now = self.now();
        let names = self.store.names().await?;
        // Afterwards, so that it is at least as new as whatever wrote those.
        let catalogue = self.keeper.fresh().await?;
        for name in &names {
            if let Some((names::RETRIES, numbers)) = names::parts(name) {
                // In case the deletion of a webhook was interrupted.
                self.drop_held(WebhookId(numbers[0])).await?;
            } else if is_disused(name, &names, &catalogue, &now, trusts_clock) {
                self.store.discard(name.clone()).await?;
            }
        }
        Ok(())
    }

    async fn write_in_groups(
        &self,
        users: &[UserId],
        now: &Now,
        start: impl Fn(&UserId) -> Write<()>,
        decide: impl Fn(Facts<'_>) -> Decided<()>,
    ) -> Result<Vec<Result<()>>> {
        let mut results = Vec::with_capacity(users.len());
        for at_once in users.chunks(TIMERS_AT_ONCE) {
            let mut writes: Vec<Write<()>> = at_once.iter().map(&start).collect();
            let mut groups = Vec::new();
            for group in writes.chunks_mut(USERS_PER_GROUP) {
                groups.push(self.write_all(group, now, |_, facts| decide(facts)));
            }
            try_join_all(groups).await?;
            results.extend(writes.into_iter().map(|write| write.finish().map(drop)));
        }
        Ok(results)
    }
}

/// The commit does the pass's work. This only says whether there is any.
fn visit(facts: Facts<'_>) -> Decided<()> {
    if facts.catalogue.pass_number().is_none_or(|number| facts.books.pass >= number) {
        return Ok(Decision::unchanged(()));
    }
    if !facts.has_account {
        let (months, (first, last)) = (&facts.history.default.months, Counts::months(facts.now));
        months.require(first, last)?;
        if months.loaded().iter().all(|(_, days)| days.is_empty()) {
            return Ok(Decision::unchanged(()));
        }
    }
    Ok(Change::none(facts.history).decide(()))
}

fn is_disused(
    name: &Name,
    all: &[Name],
    catalogue: &Catalogue,
    now: &Now,
    trusts_clock: bool,
) -> bool {
    let Some((kind, numbers)) = names::parts(name) else { return false };
    if kind == names::COUNTS {
        return !catalogue.counts.is_in_use(numbers[0] as u32);
    }
    let Some(programme) = catalogue.programmes.get(numbers[0] as usize) else { return false };
    if kind == names::TIMERS {
        return names::timers(programme).as_ref() != Some(name);
    }
    let boards = [Board::Streak, Board::MonthDays, Board::MonthPoints];
    let Some(board) = boards.into_iter().find(|&board| names::board_kind(board) == kind) else {
        return false;
    };
    let month = numbers.get(2).and_then(|&index| Month::try_from(index as i32).ok());
    if names::board(programme, board, month).as_ref() != Some(name) {
        return true;
    }
    // A clock that has jumped ahead must not cost this month's board. Later boards bear a clock out.
    let exists =
        |month| names::board(programme, board, Some(month)).is_some_and(|name| all.contains(&name));
    month.is_some_and(|month| {
        let later = month.plus(1).through(now.month()).filter(|&later| exists(later)).count();
        let is_followed = later >= 3 || (exists(month.plus(1)) && exists(month.plus(2)));
        month < Placings::months(now).0 && (trusts_clock || is_followed)
    })
}
