//! What only the embedded store has: a file, a clock of its own, and locks between processes.

mod damage;
mod expiry;
mod laps;
mod loss;
mod suspension;
mod upgrade;

use std::{path::PathBuf, sync::Arc};

use daybit::{
    config::Config,
    store::{self, Action, Cell, Commit, Edit, Owner, Purpose, Read, Verdict},
};

use crate::support::Store;

/// 2025-03-10.
const NOW: i64 = 1_741_608_000;

type Handle = Arc<dyn store::Store>;

fn file_of(store: &Store) -> PathBuf {
    store.folder().join("daybit.redb")
}

/// Opens the file with redb alone, beside daybit.
fn shared_file() -> redb::Builder {
    let mut builder = redb::Builder::new();
    builder.set_concurrency_mode(redb::ConcurrencyMode::MultiWriter);
    builder
}

/// Each handle has its own journal and locks, as a process does.
async fn try_open(store: &Store, purpose: Purpose) -> anyhow::Result<Handle> {
    let settings = format!("{}\n[limits]\nstore_timeout_ms = 30000", store.settings());
    let mut opened = store::open(&Config::parse(&settings)?.store_options()?, purpose).await?;
    if purpose != Purpose::Read {
        opened.save_record().await?;
    }
    Ok(opened.store)
}

async fn open(store: &Store, purpose: Purpose) -> Handle {
    try_open(store, purpose).await.unwrap()
}

fn put(id: u64, cell: Cell, value: Vec<u8>) -> Commit {
    let edits = vec![Edit::unguarded(cell, Action::Put(value))];
    Commit { edits, ..Commit::new(Owner::User(id.into()), NOW.into()) }
}

async fn store_all(handle: &Handle, commits: impl IntoIterator<Item = Commit>) {
    for verdict in handle.commit(commits.into_iter().collect()).await.unwrap() {
        assert!(matches!(verdict, Verdict::Stored), "{verdict:?}");
    }
}

async fn values(handle: &Handle, ids: std::ops::Range<u64>, cell: Cell) -> Vec<Option<Vec<u8>>> {
    let read = |id: u64| Read { owner: Owner::User(id.into()), cells: vec![cell.clone()].into() };
    handle.read(ids.map(read).collect()).await.unwrap().values
}
