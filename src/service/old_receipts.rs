//! Format version 1 let the key of every `adjustWallet` expire. Those of its successes that are still
//! there at the upgrade, or in a dump, are kept for ever like later ones.

use super::{
    Result, Service,
    actions::ADJUST_WALLET,
    stored::{
        outcome::Outcome,
        receipt::{Receipt, split_expiry, with_expiry},
    },
    write::{contended, is_stored},
};
use crate::{
    domain::{AdjustStatus, UserId},
    store::{Action, Cell, Commit, Edit, Guard, KEPT_FOR_EVER, Owner, Shelf, ShelfPlace},
};

/// The receipt as it should be kept, if that is not as it is.
pub fn made_permanent(name: &[u8], record: &[u8]) -> Option<Vec<u8>> {
    let (expires_at, rest) = split_expiry(record).ok()?;
    if name.first() != Some(&ADJUST_WALLET) || expires_at == KEPT_FOR_EVER {
        return None;
    }
    let status = AdjustStatus::decode(Receipt::decode(record).ok()?.0.outcome).ok()?;
    status.is_kept_for_ever().then(|| with_expiry(KEPT_FOR_EVER, rest))
}

impl Service {
    pub(super) async fn make_receipts_permanent(&self, users: &[UserId]) -> Result<()> {
        let start = |user: &UserId| ShelfPlace {
            user: user.clone(),
            shelf: Shelf::Receipts,
            cursor: Vec::new(),
        };
        let mut places: Vec<ShelfPlace> = users.iter().map(start).collect();
        while !places.is_empty() {
            let (pages, mut commits) = (self.store.shelves(places.clone()).await?, Vec::new());
            for (place, page) in std::mem::take(&mut places).into_iter().zip(pages) {
                places.extend(page.next);
                let mut commit = Commit::new(Owner::User(place.user), self.now().instant);
                for (name, record) in page.records {
                    if let Some(permanent) = made_permanent(&name, &record) {
                        commit.edits.push(Edit {
                            cell: Cell::Record(Shelf::Receipts, name),
                            // Its user may have been erased since.
                            guard: Guard::Is(Some(record)),
                            action: Action::Put(permanent),
                        });
                    }
                }
                if !commit.edits.is_empty() {
                    commits.push(commit);
                }
            }
            for group in Self::in_groups(commits, |commit| commit.edits.len()) {
                for verdict in self.store.commit(group).await? {
                    if !is_stored(verdict)? {
                        return Err(contended());
                    }
                }
            }
        }
        Ok(())
    }
}
