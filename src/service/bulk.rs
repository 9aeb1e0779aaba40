//! Reading and changing many users at once, for the commands that work on a whole store.

use futures_util::{Stream, StreamExt, TryStreamExt};

use super::{
    Result, Service, Snapshot, codec,
    commit::{MAX_ATTEMPTS, back_off, commit, contended, is_stored},
};
use crate::{
    domain::{Decision, History, Month, Need, Now},
    store::{Action, Cell, Commit, Edit, Listed, Owner, Partition, Read},
};

/// The most cells in one call, so that no other client of the store is kept waiting.
const CELLS_PER_CALL: usize = 2_000;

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
            futures_util::stream::iter(Self::in_groups(users, |listed: &Listed| {
                listed.months.len()
            }))
            .map(Ok)
        };
        let groups = self.store.scan().map_err(anyhow::Error::from).map_ok(groups).try_flatten();
        groups.map_ok(work).try_buffered(Self::CALLS_AT_ONCE)
    }

    pub async fn has_users(&self) -> Result<bool> {
        Ok(self.store.scan().try_any(async |users| !users.is_empty()).await?)
    }

    /// All of each user, with any `extra` cells, as of one moment.
    pub async fn load_whole(
        &self,
        users: &[Listed],
        extra: &[Cell],
        now: &Now,
    ) -> Result<Vec<Snapshot>> {
        let start = |listed: &Listed| {
            let mut snapshot = Snapshot::new(listed.user.clone());
            snapshot.want(Cell::Account);
            for cell in listed.months.iter().copied().map(Cell::Month).chain(extra.iter().cloned())
            {
                snapshot.want(cell);
            }
            snapshot
        };
        let mut snapshots: Vec<Snapshot> = users.iter().map(start).collect();
        let mut is_complete = false;
        while !is_complete {
            Snapshot::load_all(&mut snapshots, &*self.store, now).await;
            is_complete = true;
            for snapshot in &mut snapshots {
                // A month may have been started since the users were listed.
                if let Some((first, last)) = snapshot.loaded()?.account().paid_months {
                    is_complete &= snapshot.want_months(first, last) == 0;
                }
            }
        }
        snapshots.iter_mut().for_each(Snapshot::set_whole);
        Ok(snapshots)
    }

    /// Decides for each item's user and, unless it is a dry run, stores the change. `load` gives
    /// the items' snapshots, afresh for those that meet a conflict. Returns the outcomes' sum.
    pub async fn change_all<T>(
        &self,
        mut items: Vec<T>,
        dry_run: bool,
        now: &Now,
        load: impl AsyncFn(&[T]) -> Result<Vec<Snapshot>>,
        decide: impl Fn(&T, &History) -> std::result::Result<Decision<u32>, Need>,
    ) -> Result<u64> {
        let mut total = 0;
        for attempt in 0..MAX_ATTEMPTS {
            let mut snapshots = load(&items).await?;
            let (mut commits, mut pending) = (Vec::new(), Vec::new());
            let mut undecided: Vec<(usize, T)> = items.into_iter().enumerate().collect();
            while !undecided.is_empty() {
                Snapshot::load_all(&mut snapshots, &*self.store, now).await;
                for (index, item) in std::mem::take(&mut undecided) {
                    let snapshot = &mut snapshots[index];
                    match decide(&item, snapshot.loaded()?) {
                        Ok(Decision { outcome, change: Some(change) }) if !dry_run => {
                            commits.push(commit(snapshot, Some(&change), now, None));
                            pending.push((index, item, outcome));
                        }
                        Ok(decision) => total += u64::from(decision.outcome),
                        Err(need) => {
                            snapshot.meet(need);
                            undecided.push((index, item));
                        }
                    }
                }
            }
            items = Vec::new();
            let verdicts =
                if commits.is_empty() { Vec::new() } else { self.store.commit(commits).await? };
            for ((index, item, outcome), verdict) in pending.into_iter().zip(verdicts) {
                if is_stored(verdict, &snapshots[index].user)? {
                    total += u64::from(outcome)
                } else {
                    items.push(item)
                }
            }
            if items.is_empty() {
                return Ok(total);
            }
            back_off(attempt).await;
        }
        Err(contended())
    }

    /// Stores commits that rest on no decision, and so have no conflict to resolve.
    pub async fn store_all(&self, commits: Vec<Commit>) -> Result<()> {
        let users: Vec<_> = commits
            .iter()
            .map(|commit| match &commit.owner {
                Owner::User(user) => user.clone(),
                Owner::Partition(partition) => partition.user_in_row(0),
            })
            .collect();
        for (verdict, user) in self.store.commit(commits).await?.into_iter().zip(users) {
            is_stored(verdict, &user)?.then_some(()).ok_or_else(contended)?;
        }
        Ok(())
    }

    /// The first month that pruning has left writable.
    pub async fn horizon(&self) -> Result<Month> {
        let read = |partition: Partition| Read {
            owner: Owner::Partition(partition),
            cells: [Cell::Shared("horizon".into())].into_iter().collect(),
        };
        let stored = super::whole(self.store.read(Partition::all().map(read).collect()).await?)?;
        stored
            .iter()
            .flatten()
            .try_fold(Month::FIRST, |latest, bytes| Ok(latest.max(codec::decode(bytes)?)))
    }

    pub async fn set_horizon(&self, horizon: Month, now: &Now) -> Result<()> {
        let commit = |partition: Partition| {
            let edits = vec![Edit::unguarded(
                Cell::Shared("horizon".into()),
                Action::Put(codec::encode(&horizon)),
            )];
            Commit {
                edits,
                runs_when_full: true,
                ..Commit::new(Owner::Partition(partition), now.instant)
            }
        };
        self.store_all(Partition::all().map(commit).collect()).await
    }
}
