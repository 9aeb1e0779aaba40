//! Reading and changing many users at once, for the commands that work on a whole store.

use futures_util::{Stream, StreamExt, TryStreamExt};
use smallvec::SmallVec;

use super::{
    Catalogue, Result, Service, Snapshot,
    commit::Cause,
    write::{Decided, Facts, Write},
};
use crate::{
    domain::{
        History, Month, Need, Now, ProgrammeId, UserId,
        writes::{self, Decision, ImportedMonth},
    },
    store::Listed,
};

/// The most cells in one call, so that no other client of the store is kept waiting.
const CELLS_PER_CALL: usize = 2_000;

pub struct ImportedUser {
    pub user: UserId,
    pub months: SmallVec<[ImportedMonth; 1]>,
}

#[derive(Clone, Copy)]
pub struct Import {
    pub programme: ProgrammeId,
    pub dry_run: bool,
    /// As it began. No user then needs to be read before they are written.
    pub store_was_empty: bool,
}

impl Service {
    /// How many calls are under way at once, so that the store works while daybit does.
    pub const CALLS_AT_ONCE: usize = 4;

    /// Splits items, each of so many cells, into groups that are fit for one call.
    pub fn in_groups<T>(
        items: impl IntoIterator<Item = T>,
        cells: impl Fn(&T) -> usize,
    ) -> impl Iterator<Item = Vec<T>> {
        let mut items = items.into_iter();
        std::iter::from_fn(move || {
            let (mut group, mut size) = (Vec::new(), 0);
            while size < CELLS_PER_CALL
                && let Some(item) = items.next()
            {
                size += 1 + cells(&item);
                group.push(item);
            }
            (size > 0).then_some(group)
        })
    }

    /// Runs `work` on each group of the store's users, a few groups at once, in order.
    pub fn for_all_users<'a, T: 'a, F: Future<Output = anyhow::Result<T>> + 'a>(
        &'a self,
        work: impl Fn(Vec<Listed>) -> F + 'a,
    ) -> impl Stream<Item = anyhow::Result<T>> + 'a {
        let groups = |users| {
            let groups = Self::in_groups(users, |listed: &Listed| listed.months.len());
            futures_util::stream::iter(groups).map(Ok)
        };
        let groups = self.store.scan().map_err(anyhow::Error::from).map_ok(groups).try_flatten();
        groups.map_ok(work).try_buffered(Self::CALLS_AT_ONCE)
    }

    pub async fn has_users(&self) -> Result<bool> {
        Ok(self.store.scan().try_any(async |users| !users.is_empty()).await?)
    }

    /// All of each user, as of one moment.
    pub async fn load_whole(&self, users: Vec<Listed>, now: &Now) -> Vec<Snapshot> {
        let mut snapshots: Vec<Snapshot> = users.into_iter().map(whole).collect();
        Snapshot::load_all(&mut snapshots, &*self.store, now).await;
        snapshots
    }

    /// Asks one question about each user, loading with their account what it is `likely` to need.
    pub async fn ask_all<T>(
        &self,
        users: impl IntoIterator<Item = (UserId, Option<Need>)>,
        now: &Now,
        question: impl Fn(usize, &History) -> std::result::Result<T, Need>,
    ) -> Result<Vec<T>> {
        let wanting = |(user, likely)| Snapshot::wanting(user, likely);
        let mut snapshots: Vec<Snapshot> = users.into_iter().map(wanting).collect();
        self.read_all(&mut snapshots, now, question).await
    }

    /// Loads until the question has an answer for each snapshot, whose place in the list it gets.
    pub(super) async fn read_all<T>(
        &self,
        snapshots: &mut [Snapshot],
        now: &Now,
        question: impl Fn(usize, &History) -> std::result::Result<T, Need>,
    ) -> Result<Vec<T>> {
        let mut answers: Vec<Option<T>> = snapshots.iter().map(|_| None).collect();
        while answers.iter().any(Option::is_none) {
            Snapshot::load_all(snapshots, &*self.store, now).await;
            for (place, snapshot) in snapshots.iter_mut().enumerate() {
                if answers[place].is_some() {
                    continue;
                }
                match question(place, snapshot.loaded()?) {
                    Ok(answer) => answers[place] = Some(answer),
                    Err(need) => drop(snapshot.meet(need)),
                }
            }
        }
        Ok(answers.into_iter().flatten().collect())
    }

    /// Returns how many days were new. Each user is stored whole or not at all.
    pub async fn import(
        &self,
        users: &[ImportedUser],
        Import { programme: id, dry_run, store_was_empty }: Import,
    ) -> Result<u64> {
        let now = self.now();
        let start = |imported: &ImportedUser| {
            let needs = imported.months.iter().map(|days| Need::of(id, days.month, days.month));
            let mut snapshot = Snapshot::wanting(imported.user.clone(), needs);
            if store_was_empty {
                snapshot.known_to_be_empty(&now);
            }
            snapshot
        };
        self.change_all(users.iter().map(start), dry_run, |place, facts| {
            let user = facts.in_programme(facts.catalogue.get(id))?;
            Ok(writes::import(user, users[place].months.iter().copied())?)
        })
        .await
    }

    /// Returns how many months were dropped.
    pub async fn prune(&self, users: Vec<Listed>, horizon: Month, dry_run: bool) -> Result<u64> {
        self.change_all(users.into_iter().map(whole), dry_run, |_, facts| {
            Ok(writes::prune(facts.history, &facts.catalogue.programmes, horizon, facts.now)?)
        })
        .await
    }

    /// From when this answers, no server writes to an earlier month.
    pub async fn raise_horizon(&self, horizon: Month) -> Result<()> {
        let raise = |catalogue: &mut Catalogue| {
            for programme in &mut catalogue.programmes {
                programme.horizon = programme.horizon.max(horizon);
            }
            if !catalogue.counts.is_complete {
                // Some users will be pruned before they are counted.
                catalogue.counts.since = catalogue.counts.since.max(horizon);
            }
            Ok(())
        };
        self.keeper.edit(self.now().instant, None, raise).await
    }

    /// Returns the sum of the outcomes.
    async fn change_all(
        &self,
        snapshots: impl Iterator<Item = Snapshot>,
        dry_run: bool,
        decide: impl Fn(usize, Facts<'_>) -> Decided<u32>,
    ) -> Result<u64> {
        let mut writes: Vec<_> =
            snapshots.map(|snapshot| Write::new(snapshot, Cause::default())).collect();
        let decide = |place: usize, facts: Facts<'_>| {
            let decision = decide(place, facts)?;
            Ok(if dry_run { Decision::unchanged(decision.outcome) } else { decision })
        };
        self.write_all(&mut writes, &self.now(), decide).await?;
        writes.into_iter().map(|write| Ok(u64::from(write.finish()?.outcome))).sum()
    }
}

pub(super) fn whole(listed: Listed) -> Snapshot {
    Snapshot::whole(listed.user, listed.months)
}
