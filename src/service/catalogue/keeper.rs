//! Keeps this process's copy of the catalogue in step with the store's.
//!
//! A save swaps the stored catalogue, raises the store's headers to its version, and only then
//! answers. Every read and commit meets a header, so a write that starts after that finds out that
//! its copy is behind, on any server. Servers also look for a new catalogue twice a second, and raise
//! the headers themselves, which finishes a save that was interrupted.

use std::{collections::BTreeSet, sync::Arc};

use parking_lot::RwLock;
use tokio::sync::{Mutex, watch};

use super::{Catalogue, Version};
use crate::{
    domain::{Instant, Month},
    service::{
        Result, names,
        stored::{self, version_1},
        write::{MAX_ATTEMPTS, back_off, contended, is_stored},
    },
    store::{Action, Cell, Commit, Edit, Guard, Name, Owner, Partition, Read, Store, Value},
};

const CATALOGUE: Name = Name::const_new("catalogue");
/// A few random bytes that change with the catalogue, so that following it is cheap. A version would
/// not do: a failover can undo a save that was never answered, and its version then comes again.
const STAMP: Name = Name::const_new("catalogue:stamp");
const HORIZON_OF_VERSION_1: Name = Name::const_new("horizon");

pub struct Keeper {
    store: Arc<dyn Store>,
    current: RwLock<Arc<Catalogue>>,
    changes: watch::Sender<()>,
    /// Held while the store is asked, so that many writes which are behind cause one load.
    following: Mutex<Following>,
}

#[derive(Default)]
struct Following {
    stamp: Value,
    has_raised_headers: bool,
}

impl Keeper {
    pub async fn open(store: Arc<dyn Store>) -> Result<Self> {
        let (catalogue, stamp) = load(&*store).await?;
        Ok(Self {
            store,
            current: RwLock::new(Arc::new(catalogue)),
            changes: watch::Sender::new(()),
            following: Mutex::new(Following { stamp, has_raised_headers: false }),
        })
    }

    pub fn current(&self) -> Arc<Catalogue> {
        self.current.read().clone()
    }

    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    /// One at least as new as any header that this process has met.
    pub async fn caught_up(&self, at: Instant) -> Result<Arc<Catalogue>> {
        let current = self.current();
        if current.version >= self.store.catalogue_version() {
            return Ok(current);
        }
        Box::pin(async {
            let mut following = self.following.lock().await;
            if self.current().version < self.store.catalogue_version() {
                self.reload(&mut following).await?;
            }
            drop(following);
            if self.current().version < self.store.catalogue_version() {
                // The save that raised the header has been lost, so the catalogue overtakes it.
                self.edit(at, None, |_| Ok(())).await?;
            }
            Ok(self.current())
        })
        .await
    }

    /// The one that is stored now.
    pub async fn fresh(&self) -> Result<Arc<Catalogue>> {
        let stamp = read_shared(&*self.store, [STAMP]).await?.remove(0);
        let mut following = self.following.lock().await;
        if stamp != following.stamp {
            self.reload(&mut following).await?;
        }
        Ok(self.current())
    }

    /// Takes up the stored catalogue, and makes sure that no server can write under an older one.
    pub async fn follow(&self, at: Instant) -> Result<()> {
        self.fresh().await?;
        let following = self.following.lock().await;
        if following.has_raised_headers {
            return Ok(());
        }
        let (stamp, version) = (following.stamp.clone(), self.current().version);
        drop(following);
        if self.swap(&stamp, Vec::new(), at).await? {
            self.store.raise_headers(version).await?;
            let mut following = self.following.lock().await;
            following.has_raised_headers |= following.stamp == stamp;
        }
        Ok(())
    }

    /// Changes the stored catalogue, and answers once every server's writes follow the change.
    pub async fn edit<T>(
        &self,
        at: Instant,
        actor: Option<&str>,
        change: impl Fn(&mut Catalogue) -> Result<T>,
    ) -> Result<T> {
        for attempt in 0..MAX_ATTEMPTS {
            let (old, stamp) = load(&*self.store).await?;
            let mut new = old.clone();
            let outcome = change(&mut new)?;
            let highest = old.version.max(self.store.catalogue_version());
            let mut edits = Vec::new();
            if new != old || stamp.is_none() || highest > old.version {
                new.version = highest + 1;
                edits = edits_for(&old, &new, at, actor);
            }
            if self.swap(&stamp, edits, at).await? {
                self.store.raise_headers(new.version).await?;
                self.fresh().await?;
                return Ok(outcome);
            }
            back_off(attempt + 1).await;
        }
        Err(contended())
    }

    /// Makes the edits if the catalogue is still the one with this stamp. With none, it waits until
    /// no failover can undo that catalogue, since a header must never get ahead of it.
    async fn swap(&self, stamp: &Value, mut edits: Vec<Edit>, at: Instant) -> Result<bool> {
        let action = match edits.is_empty() {
            true => Action::Keep,
            false => Action::Put(rand::random::<[u8; 8]>().to_vec()),
        };
        edits.push(Edit { cell: Cell::Shared(STAMP), guard: Guard::Is(stamp.clone()), action });
        let commit = Commit::new(Owner::Partition(Partition::FIRST), at);
        // Pruning and deleting a consumer, which make room, both start here.
        let commit = Commit { edits, runs_when_full: true, ..commit };
        is_stored(self.store.commit(vec![commit]).await?.remove(0))
    }

    async fn reload(&self, following: &mut Following) -> Result<()> {
        let (catalogue, stamp) = load(&*self.store).await?;
        *self.current.write() = Arc::new(catalogue);
        *following = Following { stamp, has_raised_headers: false };
        self.changes.send_replace(());
        Ok(())
    }
}

/// The catalogue, and a record of each definition that is new in it.
fn edits_for(old: &Catalogue, new: &Catalogue, at: Instant, actor: Option<&str>) -> Vec<Edit> {
    let put = |name, bytes| Edit::unguarded(Cell::Shared(name), Action::Put(bytes));
    let mut edits = vec![put(CATALOGUE, stored::catalogue::encode(new))];
    for programme in &new.programmes {
        if programme.version > old.find(&programme.key).map_or(0, |old| old.version) {
            let version = Version {
                version: programme.version,
                at,
                actor: actor.map(str::to_owned),
                definition: programme.definition.to_json(),
            };
            let name = names::version(programme.id, programme.version);
            edits.push(put(name, stored::catalogue::encode_version(version)));
        }
    }
    edits
}

/// With its stamp. A store that has none yet may be of an earlier format, with a horizon and consumers.
async fn load(store: &dyn Store) -> Result<(Catalogue, Value)> {
    let mut values = read_shared(store, [HORIZON_OF_VERSION_1, CATALOGUE, STAMP]).await?;
    let stamp = values.remove(2);
    if let Some(bytes) = &values[1] {
        return Ok((stored::catalogue::decode(bytes)?, stamp));
    }
    let horizon = values[0].as_deref().map_or(Ok(Month::FIRST), version_1::horizon)?;
    let mut consumers = BTreeSet::new();
    for state in store.log_states(Partition::all().collect()).await {
        consumers.extend(state?.cursors.into_keys());
    }
    Ok((Catalogue::unsaved(horizon, consumers.into_iter()), stamp))
}

/// Cells that the whole store shares, which the first partition holds.
pub async fn read_shared(
    store: &dyn Store,
    names: impl IntoIterator<Item = Name>,
) -> Result<Vec<Value>> {
    read_cells(store, Owner::Partition(Partition::FIRST), names.into_iter().map(Cell::Shared)).await
}

pub async fn read_cells(
    store: &dyn Store,
    owner: Owner,
    cells: impl IntoIterator<Item = Cell>,
) -> Result<Vec<Value>> {
    let mut loaded = store.read(vec![Read { owner, cells: cells.into_iter().collect() }]).await?;
    match loaded.failures.pop() {
        Some((_, failure)) => Err(failure.into()),
        None => Ok(loaded.values),
    }
}
