use futures_util::future::try_join_all;

use super::{SavedCatalogue, SavedRecords, SavedUser};
use crate::{
    domain::{Month, MonthBits, ProgrammeId},
    service::{
        Catalogue, Result, Service,
        counts::Counts,
        names, old_receipts,
        stored::{self, receipt::split_expiry},
        write::{MAX_ATTEMPTS, back_off, contended, is_stored},
    },
    store::{Action, Addition, Cell, Commit, CursorMove, Edit, Guard, Owner, Partition, Shelf},
};

const RECORDS_PER_COMMIT: usize = 200;

impl Service {
    /// Gives an empty store a dump's catalogue and consumers. A dump of version 1 has no catalogue,
    /// and leaves the store's programmes as they are.
    pub async fn start_restore(
        &self,
        saved: Option<&SavedCatalogue>,
        horizon: Month,
        consumers: &[String],
    ) -> Result<()> {
        let dumped = saved.map(|saved| stored::catalogue::decode(&saved.catalogue)).transpose()?;
        let pruned_counts = saved.map_or(&[][..], |saved| &saved.pruned_counts);
        let replace = |catalogue: &mut Catalogue| {
            let (version, last_pass) = (catalogue.version, catalogue.last_pass);
            if let Some(dumped) = &dumped {
                *catalogue = Catalogue { version, ..dumped.clone() };
            }
            let horizon = if dumped.is_some() { catalogue.horizon() } else { horizon };
            for programme in &mut catalogue.programmes {
                programme.horizon = horizon;
            }
            catalogue.consumers.retain(|name, _| consumers.contains(name));
            for name in consumers {
                catalogue.consumers.entry(name.clone()).or_default();
            }
            // Users are counted as they are restored, in counters that nothing else has used.
            catalogue.last_pass = catalogue.last_pass.max(last_pass) + 1;
            catalogue.pass = None;
            catalogue.counts = Counts::complete(catalogue.last_pass, horizon);
            let earlier = pruned_counts.iter().filter(|(id, ..)| *id == ProgrammeId::DEFAULT.0);
            catalogue.counts.earlier =
                earlier.map(|&(_, month, _)| (month, catalogue.last_pass)).collect();
            Ok(catalogue.last_pass)
        };
        let generation = self.keeper.edit(self.now().instant, None, replace).await?;

        let mut commits = Vec::new();
        for (id, bytes) in saved.iter().flat_map(|saved| &saved.versions) {
            let name =
                names::version(ProgrammeId(*id), stored::catalogue::decode_version(bytes)?.version);
            let edits = vec![Edit::unguarded(Cell::Shared(name), Action::Put(bytes.clone()))];
            commits.push(Commit { edits, ..self.commit_for(Owner::Partition(Partition::FIRST)) });
        }
        for (id, month, sums) in pruned_counts {
            let counters = names::counts(generation, ProgrammeId(*id), *month);
            let addition =
                |&(field, amount)| Addition { counters: counters.clone(), field, amount };
            let additions = sums.iter().map(addition).collect();
            commits
                .push(Commit { additions, ..self.commit_for(Owner::Partition(Partition::FIRST)) });
        }
        for commit in commits {
            self.store_all(vec![commit]).await?;
        }
        for name in consumers {
            self.move_everywhere(name, CursorMove::Create).await?;
        }
        Ok(())
    }

    /// Guarded, so that it never replaces what a server has written in the meantime.
    pub async fn restore_users(&self, users: Vec<SavedUser>) -> Result<()> {
        let catalogue = self.catalogue();
        let first_counted = Counts::months(&self.now()).0.max(catalogue.counts.since);
        let mut commits = Vec::with_capacity(users.len());
        for user in users {
            let mut commit = self.commit_for(Owner::User(user.id));
            let mut count = |id, month: Month, days| {
                if month >= first_counted {
                    commit.additions.extend(catalogue.counts.changes(
                        id,
                        month,
                        MonthBits::NONE,
                        days,
                    ));
                }
            };
            let mut cells = Vec::from_iter(user.account.map(|account| (Cell::Account, account)));
            for (month, bitmap) in user.months {
                count(ProgrammeId::DEFAULT, month, MonthBits::from_stored(&bitmap, month));
                cells.push((Cell::Month(month), bitmap.to_vec()));
            }
            for (id, standing) in user.standings {
                for &(month, days) in stored::standing::decode(Some(&standing))?.months.loaded() {
                    count(ProgrammeId(id), month, days);
                }
                cells.push((Cell::Standing(id), standing));
            }
            let edit =
                |(cell, value)| Edit { cell, guard: Guard::Is(None), action: Action::Put(value) };
            commit.edits = cells.into_iter().map(edit).collect();
            commits.push(commit);
        }
        for verdict in self.store.commit(commits).await? {
            if !is_stored(verdict)? {
                return Err(contended());
            }
        }
        Ok(())
    }

    /// Those that have expired are left out.
    pub async fn restore_records(&self, shelves: Vec<SavedRecords>) -> Result<()> {
        let now = self.now().instant.unix_seconds();
        let mut commits = Vec::new();
        let (held, shelves): (Vec<_>, Vec<_>) =
            shelves.into_iter().partition(|saved| saved.shelf == Shelf::Held);
        try_join_all(held.into_iter().map(|saved| self.restore_held(saved))).await?;
        for SavedRecords { user, shelf, records } in shelves {
            let mut edits = Vec::new();
            for (name, mut value) in records {
                if shelf == Shelf::Receipts {
                    value = old_receipts::made_permanent(&name, &value).unwrap_or(value);
                }
                if split_expiry(&value)?.0 > now {
                    edits.push(Edit::unguarded(Cell::Record(shelf, name), Action::Put(value)));
                }
            }
            for edits in edits.chunks(RECORDS_PER_COMMIT) {
                commits.push(Commit {
                    edits: edits.to_vec(),
                    ..self.commit_for(Owner::User(user.clone()))
                });
            }
        }
        for group in Self::in_groups(commits, |commit| commit.edits.len()) {
            self.store_all(group).await?;
        }
        Ok(())
    }

    pub async fn restore_events(&self, partition: Partition, events: Vec<Vec<u8>>) -> Result<()> {
        self.store_all(vec![Commit { events, ..self.commit_for(Owner::Partition(partition)) }])
            .await
    }

    pub async fn restore_cursor(
        &self,
        consumer: &str,
        partition: Partition,
        position: u64,
    ) -> Result<()> {
        let movement = CursorMove::Advance { position, event_start: Vec::new() };
        Ok(self.store.move_cursors(consumer, vec![(partition, movement)]).await?)
    }

    /// A dump has no boards or timers, so a pass makes them.
    pub async fn finish_restore(&self) -> Result<()> {
        let rebuild = |catalogue: &mut Catalogue| {
            let programmes = catalogue.with_indexes();
            if !programmes.is_empty() {
                catalogue.start_pass(programmes);
            }
            Ok(())
        };
        self.keeper.edit(self.now().instant, None, rebuild).await
    }

    fn commit_for(&self, owner: Owner) -> Commit {
        Commit::new(owner, self.now().instant)
    }

    /// For commits with no guard. A store may still put one off that meets another of its owner's.
    async fn store_all(&self, mut commits: Vec<Commit>) -> Result<()> {
        for attempt in 0..MAX_ATTEMPTS {
            let verdicts = self.store.commit(commits.clone()).await?;
            let mut put_off = Vec::new();
            for (commit, verdict) in commits.into_iter().zip(verdicts) {
                if !is_stored(verdict)? {
                    put_off.push(commit);
                }
            }
            if put_off.is_empty() {
                return Ok(());
            }
            commits = put_off;
            back_off(attempt).await;
        }
        Err(contended())
    }
}
