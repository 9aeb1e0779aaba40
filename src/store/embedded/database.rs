//! The file's transactions.

use std::{
    path::Path,
    sync::atomic::{AtomicU64, Ordering},
    time::{Duration, Instant},
};

use parking_lot::{Mutex, RwLock, RwLockUpgradableReadGuard};
use redb::{ReadTransaction, ReadableTable, WriteTransaction};

use super::{
    draft::Writes,
    earlier,
    fault::{DiskResult, Fault},
    file::{self, FILE_NAME, OpenFile},
    header::{Header, RECORD},
    identity::Identity,
    journal::Journal,
    suspend,
    tables::Tables,
    upgrade::upgrade,
    view::View,
};
use crate::store::{Purpose, Result};

pub struct Database {
    pub(super) writes: Writes,
    identity: Identity,
    /// Empty after a failure, until the next call opens the file again.
    file: RwLock<Option<OpenFile>>,
    journal: RwLock<Journal>,
    catalogue_version: AtomicU64,
    /// Since when a write has been waiting for another process's to end.
    waiting_since: Mutex<Option<Instant>>,
}

impl Database {
    /// A folder that cannot be looked into may have one, and opening it says what is wrong.
    pub fn is_missing(folder: &Path) -> bool {
        matches!(folder.join(FILE_NAME).try_exists(), Ok(false))
    }

    /// Creates the file if there is none, and refuses one that is damaged.
    pub fn open(folder: &Path, purpose: Purpose) -> Result<Self> {
        let open = || -> DiskResult<Self> {
            suspend::take_over_signal()?;
            let _running = suspend::put_off();
            let path = folder.join(FILE_NAME);
            if !path.try_exists()? {
                file::create(folder)?;
            }
            let identity = Identity::of(&path)?;
            file::verify(&path)?;
            let to_write = matches!(purpose, Purpose::Serve | Purpose::Fill);
            Ok(Self {
                writes: if purpose == Purpose::Serve { Writes::Scattered } else { Writes::InOrder },
                identity,
                file: RwLock::new(Some(OpenFile::open(&path, to_write)?)),
                journal: RwLock::default(),
                catalogue_version: AtomicU64::new(0),
                waiting_since: Mutex::new(None),
            })
        };
        open().map_err(Fault::explained)
    }

    pub fn record(&self) -> Result<Option<Vec<u8>>> {
        self.with_file(false, |file| {
            self.identity.check()?;
            self.with_view(file, |view, transaction, _| {
                let table = if view.header == Header::default() { earlier::RECORD } else { RECORD };
                let Some(table) = earlier::if_present(transaction, table)? else { return Ok(None) };
                Ok(table.get(())?.map(|record| record.value().to_vec()))
            })
        })
    }

    /// Replaces the record if it is still `old`, and returns the one that stands.
    pub fn swap_record(&self, old: Option<&[u8]>, new: &[u8]) -> Result<Vec<u8>> {
        self.with_file(true, |file| {
            let transaction = self.begin_write(file)?;
            let mut table = transaction.open_table(RECORD)?;
            let current = table.get(())?.map(|record| record.value().to_vec());
            if let Some(other) = current.filter(|current| Some(&current[..]) != old) {
                return Ok(other);
            }
            table.insert((), new)?;
            drop(table);
            self.commit(transaction)?;
            Ok(new.to_vec())
        })
    }

    pub(super) fn catalogue_version(&self) -> u64 {
        self.catalogue_version.load(Ordering::Acquire)
    }

    /// How long a write has now been kept waiting by another process.
    pub(super) fn held_up_for(&self) -> Duration {
        self.waiting_since.lock().map_or(Duration::ZERO, |since| since.elapsed())
    }

    pub(super) fn read<T>(&self, work: impl FnOnce(&View) -> DiskResult<T>) -> Result<T> {
        self.with_file(false, |file| {
            self.identity.check_lately()?;
            self.with_view(file, |view, _, _| work(&view))
        })
    }

    /// Stores the view's draft and header as `work` leaves them, and returns once they are synced.
    pub(super) fn write<T>(&self, work: impl FnOnce(&mut View) -> DiskResult<T>) -> Result<T> {
        self.with_file(true, |file| {
            let transaction = self.begin_write(file)?;
            let mut new_header = None;
            let result = self.with_view(file, |mut view, _, journal| {
                let before = view.header;
                let result = work(&mut view)?;
                if view.header != before {
                    view.header.write(&transaction)?;
                } else if view.draft.is_empty() {
                    return Ok(result);
                }
                new_header = Some(view.header);
                view.draft.store(&transaction, journal, self.writes)?;
                Ok(result)
            })?;
            if let Some(header) = new_header {
                self.commit(transaction)?;
                self.catalogue_version.fetch_max(header.catalogue_version, Ordering::AcqRel);
            }
            Ok(result)
        })
    }

    /// Waits for other processes' writes, and upgrades a file of an earlier format.
    fn begin_write(&self, file: &OpenFile) -> DiskResult<WriteTransaction> {
        let OpenFile::ToWrite(writable) = file else { unreachable!("it was opened to write") };
        loop {
            self.identity.check()?;
            *self.waiting_since.lock() = Some(Instant::now());
            let transaction = writable.begin_write();
            *self.waiting_since.lock() = None;
            let transaction = transaction?;
            if self.identity.has_header() {
                return Ok(transaction);
            }
            let before = file.begin_read()?;
            if Header::read(&before)?.is_some() {
                return Ok(transaction);
            }
            upgrade(&before, &transaction)?;
            drop(before);
            self.commit(transaction)?;
        }
    }

    fn commit(&self, transaction: WriteTransaction) -> DiskResult<()> {
        transaction.commit()?;
        self.identity.check()
    }

    /// The view is of the latest commit, and so is the journal.
    fn with_view<T>(
        &self,
        file: &OpenFile,
        work: impl FnOnce(View, &ReadTransaction, &Journal) -> DiskResult<T>,
    ) -> DiskResult<T> {
        // Locked first, so that no later transaction can take the journal past this one.
        let mut journal = self.journal.upgradable_read();
        let transaction = file.begin_read()?;
        let header = Header::read(&transaction)?;
        self.identity.check_header(header)?;
        if header.is_none() {
            journal.with_upgraded(|journal| journal.catch_up_with_earlier(&transaction))?;
        } else {
            match journal.end(&transaction)? {
                Some(end) if end == journal.position() => {}
                Some(end) if end < journal.position() => return Err(self.identity.overwritten()),
                _ => journal.with_upgraded(|journal| journal.catch_up(&transaction))?,
            }
        }
        let journal = RwLockUpgradableReadGuard::downgrade(journal);
        let tables = Tables::new(&transaction, header.is_none());
        let header = header.unwrap_or_default();
        self.catalogue_version.fetch_max(header.catalogue_version, Ordering::AcqRel);
        work(View::new(header, tables, &journal), &transaction, &journal)
    }

    fn with_file<T>(
        &self,
        to_write: bool,
        work: impl FnOnce(&OpenFile) -> DiskResult<T>,
    ) -> Result<T> {
        let _running = suspend::put_off();
        let will_do = |file: &&OpenFile| !to_write || matches!(file, OpenFile::ToWrite(_));
        let result = loop {
            if let Some(file) = self.file.read().as_ref().filter(will_do) {
                break work(file);
            }
            let mut file = self.file.write();
            if file.as_ref().filter(will_do).is_none() {
                self.identity.check().map_err(Fault::explained)?;
                let opened = OpenFile::open(&self.identity.path, to_write);
                *file = Some(opened.map_err(Fault::explained)?);
                // A commit that failed may have been seen, and then not have lasted.
                *self.journal.write() = Journal::default();
            }
        };
        result.map_err(|fault| {
            if fault.needs_reopening() {
                self.file.write().take();
            }
            fault.explained()
        })
    }
}

/// Closing the file is a write too.
impl Drop for Database {
    fn drop(&mut self) {
        let _running = suspend::put_off();
        let file = self.file.get_mut().take();
        if self.identity.is_overwritten() {
            std::mem::forget(file);
        }
    }
}
