//! Notices that the store's file has been deleted or replaced. An open file goes on working after
//! either, so every write would be answered, and none would be there at the next start.

use std::{
    fs::{File, Metadata},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    sync::{
        OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use super::{
    fault::{DiskResult, Fault},
    header::Header,
};
use crate::store::StoreError;

/// Reads look at the folder no more often than this.
const PAUSE: Duration = Duration::from_millis(250);

pub struct Identity {
    pub path: PathBuf,
    /// Held open, so that no other file is given its number.
    _file: File,
    metadata: Metadata,
    id: OnceLock<u64>,
    /// When the file was last found in its place, unless it is not there now.
    found_at: Mutex<Option<Instant>>,
    is_overwritten: AtomicBool,
}

impl Identity {
    pub fn of(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        Ok(Self {
            path: path.to_owned(),
            metadata: file.metadata()?,
            _file: file,
            id: OnceLock::new(),
            found_at: Mutex::new(Some(Instant::now())),
            is_overwritten: AtomicBool::new(false),
        })
    }

    pub fn check_lately(&self) -> DiskResult<()> {
        let is_recent = self.found_at.lock().is_some_and(|at| at.elapsed() < PAUSE);
        if is_recent { Ok(()) } else { self.check() }
    }

    /// It passes again if the same file is moved back.
    pub fn check(&self) -> DiskResult<()> {
        let is_in_place = match self.path.metadata() {
            Ok(found) => found.len() > 0 && is_same_file(&found, &self.metadata),
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                false
            }
            Err(error) => return Err(error.into()),
        };
        if !is_in_place || self.is_overwritten() {
            return Err(self.lost());
        }
        *self.found_at.lock() = Some(Instant::now());
        Ok(())
    }

    pub fn has_header(&self) -> bool {
        self.id.get().is_some()
    }

    pub fn check_header(&self, header: Option<Header>) -> DiskResult<()> {
        let is_same = match header {
            Some(header) => *self.id.get_or_init(|| header.id) == header.id,
            None => self.id.get().is_none(),
        };
        if is_same { Ok(()) } else { Err(self.overwritten()) }
    }

    /// Other bytes have been copied into the file, so nothing that is known of it holds.
    pub fn overwritten(&self) -> Fault {
        self.is_overwritten.store(true, Ordering::Relaxed);
        self.lost()
    }

    pub fn is_overwritten(&self) -> bool {
        self.is_overwritten.load(Ordering::Relaxed)
    }

    fn lost(&self) -> Fault {
        let path = self.path.display();
        if self.found_at.lock().take().is_some() {
            tracing::error!(
                "{path} has been deleted or replaced, so every call is refused; move it back, or stop daybit, restore the latest dump and start again"
            );
        }
        Fault::Refused(StoreError::emptied(path))
    }
}

#[cfg(unix)]
fn is_same_file(one: &Metadata, other: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    one.dev() == other.dev() && one.ino() == other.ino()
}

#[cfg(not(unix))]
fn is_same_file(one: &Metadata, other: &Metadata) -> bool {
    one.created().ok() == other.created().ok()
}
