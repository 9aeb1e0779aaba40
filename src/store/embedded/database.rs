//! The redb file and its transactions.

use std::{
    fs::DirBuilder,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use parking_lot::{RwLock, RwLockReadGuard, RwLockUpgradableReadGuard};
use redb::{
    ConcurrencyMode, ReadTransaction, ReadableDatabase, ReadableTable, TableDefinition,
    WriteTransaction,
};

use super::{
    Bytes,
    journal::{JOURNAL, Journal},
    upgrade,
};
use crate::store::{Result, StoreError};

const FILE_NAME: &str = "daybit.redb";
const CACHE_BYTES: usize = 16 << 20;
const RECORD: TableDefinition<(), Bytes> = TableDefinition::new("record");

pub type DiskResult<T> = std::result::Result<T, redb::Error>;

pub struct Database {
    path: PathBuf,
    /// Empty after a failure: redb refuses all work after an I/O error until it is opened again.
    handle: RwLock<Option<Handle>>,
}

struct Handle {
    file: redb::Database,
    journal: RwLock<Journal>,
}

impl Database {
    pub fn open(folder: &Path) -> Result<Self> {
        create_private_folder(folder).map_err(|error| failure(error.into()))?;
        let path = folder.join(FILE_NAME);
        let handle = open_file(&path).map_err(failure)?;
        Ok(Self { path, handle: RwLock::new(Some(handle)) })
    }

    /// The transaction and the journal are of one moment.
    pub fn read<T>(
        &self,
        work: impl FnOnce(&ReadTransaction, &Journal) -> DiskResult<T>,
    ) -> Result<T> {
        self.with_handle(|Handle { file, journal }| {
            // Locked first, so that no later transaction can take the journal past this one.
            let journal = journal.upgradable_read();
            let transaction = file.begin_read()?;
            let journal = caught_up(journal, upgrade::journal(&transaction)?)?;
            work(&transaction, &journal)
        })
    }

    /// Returns once the transaction is synced to disk.
    pub fn write<T>(
        &self,
        work: impl FnOnce(&WriteTransaction, &Journal) -> DiskResult<T>,
    ) -> Result<T> {
        self.with_handle(|Handle { file, journal }| {
            let transaction = file.begin_write()?;
            upgrade::if_needed(&transaction)?;
            let journal =
                caught_up(journal.upgradable_read(), Some(transaction.open_table(JOURNAL)?))?;
            let result = work(&transaction, &journal)?;
            drop(journal);
            transaction.commit()?;
            Ok(result)
        })
    }

    pub fn record(&self) -> Result<Option<Vec<u8>>> {
        self.read(|transaction, _| {
            Ok(transaction.open_table(RECORD)?.get(())?.map(|record| record.value().to_vec()))
        })
    }

    /// Replaces the record if it is still `old`, and returns the one that stands.
    pub fn swap_record(&self, old: Option<&[u8]>, new: &[u8]) -> Result<Vec<u8>> {
        self.write(|transaction, _| {
            let mut table = transaction.open_table(RECORD)?;
            let current = table.get(())?.map(|record| record.value().to_vec());
            if let Some(other) = current.filter(|current| Some(&current[..]) != old) {
                return Ok(other);
            }
            table.insert((), new)?;
            Ok(new.to_vec())
        })
    }

    fn with_handle<T>(&self, work: impl FnOnce(&Handle) -> DiskResult<T>) -> Result<T> {
        let result = loop {
            if let Some(handle) = &*self.handle.read() {
                break work(handle);
            }
            let mut handle = self.handle.write();
            if handle.is_none() {
                *handle = Some(open_file(&self.path).map_err(failure)?);
            }
        };
        result.map_err(|error| {
            if matches!(error, redb::Error::Io(_) | redb::Error::PreviousIo) {
                self.handle.write().take();
            }
            failure(error)
        })
    }
}

/// Creates a folder that only its owner can enter, unless it exists.
pub fn create_private_folder(folder: &Path) -> std::io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

fn open_file(path: &Path) -> DiskResult<Handle> {
    let file = redb::Database::builder()
        .set_concurrency_mode(ConcurrencyMode::MultiWriter)
        .set_cache_size(CACHE_BYTES)
        .create(path)?;
    // Writing only to a new file lets a store on a full disk still be opened and read.
    if file.begin_read()?.list_tables()?.next().is_none() {
        let transaction = file.begin_write()?;
        transaction.open_table(RECORD)?;
        upgrade::if_needed(&transaction)?;
        transaction.commit()?;
    }
    Ok(Handle { file, journal: RwLock::default() })
}

fn caught_up<'a>(
    mut journal: RwLockUpgradableReadGuard<'a, Journal>,
    entries: Option<impl ReadableTable<u64, Bytes>>,
) -> DiskResult<RwLockReadGuard<'a, Journal>> {
    if let Some(entries) = &entries
        && !journal.is_current(entries)?
    {
        journal.with_upgraded(|journal| journal.catch_up(entries))?;
    }
    Ok(RwLockUpgradableReadGuard::downgrade(journal))
}

fn failure(error: redb::Error) -> StoreError {
    let is_full = |kind| {
        matches!(kind, ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge)
    };
    match &error {
        redb::Error::Io(cause) if is_full(cause.kind()) => {
            StoreError::new("the store's disk is full", error)
        }
        redb::Error::Corrupted(_) => StoreError::damaged(error),
        _ => StoreError::new("the store's file cannot be used", error),
    }
}
