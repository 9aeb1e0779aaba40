use foldhash::HashMap;

use super::{SavedCatalogue, SavedRecords, SavedUser};
use crate::{
    domain::{Now, UserId},
    service::{
        Result, Service, Snapshot,
        bulk::whole,
        counts::Counts,
        names,
        stored::{self, account::Books, ledger::chunk_number, receipt::Receipt},
    },
    store::{Cell, Listed, LogEntries, LogRange, LogState, Partition, Shelf, ShelfPlace},
};

/// Some users, each as of one moment, whose records are still to be read.
pub struct SavedGroup {
    pub users: Vec<SavedUser>,
    /// The position that each user's partition's log had reached at that moment, if it was asked for.
    pub log_heads: Vec<(UserId, u64)>,
    books: HashMap<UserId, Books>,
    unread: Vec<ShelfPlace>,
}

impl Service {
    pub async fn save_users(
        &self,
        users: Vec<Listed>,
        with_log_heads: bool,
        now: &Now,
    ) -> Result<SavedGroup> {
        let mut snapshots: Vec<Snapshot> = users.into_iter().map(whole).collect();
        for snapshot in snapshots.iter_mut().filter(|_| with_log_heads) {
            snapshot.want(Cell::LogHead);
        }
        Snapshot::load_all(&mut snapshots, &*self.store, now).await;

        let (users, log_heads, unread) = (Vec::new(), Vec::new(), Vec::new());
        let mut group = SavedGroup { users, log_heads, books: HashMap::default(), unread };
        for snapshot in &snapshots {
            let (user, books) = (&snapshot.user, &snapshot.state()?.books);
            let saved = saved_user(snapshot)?;
            for (shelf, may_have) in [
                // Format version 1 kept a refusal's receipt without making an account.
                (Shelf::Receipts, true),
                (Shelf::Ledger, books.ledger.chunks > 0),
            ] {
                if may_have {
                    group.unread.push(ShelfPlace { user: user.clone(), shelf, cursor: Vec::new() });
                }
            }
            if let Some(Ok(head)) = snapshot.stored(&Cell::LogHead).map(TryInto::try_into) {
                group.log_heads.push((user.clone(), u64::from_be_bytes(head)));
            }
            if saved.account.is_some() {
                group.books.insert(user.clone(), books.clone());
            }
            if saved.account.is_some() || !saved.months.is_empty() {
                group.users.push(saved);
            }
        }
        Ok(group)
    }

    /// The group's next records, as they were when each user was read. Nothing, after the last.
    pub async fn save_records(&self, group: &mut SavedGroup) -> Result<Option<Vec<SavedRecords>>> {
        let places = std::mem::take(&mut group.unread);
        if places.is_empty() {
            return Ok(None);
        }
        let (mut saved, no_books) = (Vec::new(), Books::default());
        for (place, page) in places.iter().zip(self.store.shelves(places.clone()).await?) {
            group.unread.extend(page.next);
            let books = group.books.get(&place.user).unwrap_or(&no_books);
            let mut records = Vec::new();
            for (name, value) in page.records {
                let is_newer = match place.shelf {
                    Shelf::Receipts => Receipt::decode(&value)?.0.revision > books.revision,
                    Shelf::Ledger => {
                        chunk_number(&name).is_some_and(|number| number >= books.ledger.chunks)
                    }
                    Shelf::Held => false,
                };
                if !is_newer {
                    records.push((name, value));
                }
            }
            if !records.is_empty() {
                saved.push(SavedRecords { user: place.user.clone(), shelf: place.shelf, records });
            }
        }
        Ok(Some(saved))
    }

    /// It is read after the users, so that it has every programme and excuse that they know of.
    pub async fn save_catalogue(&self) -> Result<SavedCatalogue> {
        let (catalogue, now) = (self.keeper.fresh().await?, self.now());
        let mut saved = SavedCatalogue {
            catalogue: stored::catalogue::encode(&catalogue),
            versions: Vec::new(),
            pruned_counts: Vec::new(),
            ledger_enabled: self.record.ledger_enabled,
            ledger_keep_months: self.record.ledger_keep_months,
        };
        for programme in &catalogue.programmes {
            for version in self.versions(programme, usize::MAX).await? {
                saved.versions.push((programme.id.0, stored::catalogue::encode_version(version)));
            }
            for month in Counts::months(&now).0.through(catalogue.horizon().plus(-1)) {
                let Some(generation) = catalogue.counts.readable(month) else { continue };
                let name = names::counts(generation, programme.id, month);
                let sums = self.store.counters(vec![name]).await?.remove(0);
                saved.pruned_counts.push((programme.id.0, month, sums));
            }
        }
        Ok(saved)
    }

    /// Every partition's, in order.
    pub async fn log_states(&self) -> Result<Vec<LogState>> {
        let states = self.store.log_states(Partition::all().collect()).await;
        states.into_iter().map(|state| Ok(state?)).collect()
    }

    pub async fn log_entries(&self, range: LogRange) -> Result<LogEntries> {
        Ok(self.store.log_entries(vec![range]).await.remove(0)?)
    }
}

fn saved_user(snapshot: &Snapshot) -> Result<SavedUser> {
    let months =
        snapshot.loaded()?.default.months.loaded().iter().filter(|(_, days)| !days.is_empty());
    let standing = |(cell, value): &(Cell, Option<Vec<u8>>)| match cell {
        Cell::Standing(id) => Some((*id, value.clone()?)),
        _ => None,
    };
    Ok(SavedUser {
        id: snapshot.user.clone(),
        account: snapshot.stored(&Cell::Account).map(<[u8]>::to_vec),
        months: months.map(|&(month, days)| (month, days.to_bytes())).collect(),
        standings: snapshot.cells().iter().filter_map(standing).collect(),
    })
}
