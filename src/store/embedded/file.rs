//! Creates, verifies and opens the redb file.

use std::{
    fs::{DirBuilder, File},
    io::{self, ErrorKind},
    path::Path,
    time::{Duration, Instant},
};

use redb::{
    Builder, ConcurrencyMode, DatabaseError, ReadOnlyDatabase, ReadTransaction, ReadableDatabase,
    StorageError,
};

use super::{
    fault::{DiskResult, Fault},
    unwritten::Unwritten,
    upgrade::upgrade,
};
use crate::store::StoreError;

pub const FILE_NAME: &str = "daybit.redb";
const CACHE_BYTES: usize = 16 << 20;
/// How long to wait for another process that is verifying the file, and so has it to itself.
const LONGEST_VERIFICATION: Duration = Duration::from_secs(60);

pub enum OpenFile {
    ToRead(ReadOnlyDatabase),
    ToWrite(redb::Database),
}

impl OpenFile {
    /// Neither creates the file nor verifies it.
    pub fn open(path: &Path, to_write: bool) -> DiskResult<Self> {
        Ok(in_turn(|| {
            if !to_write {
                match shared().open_read_only(path) {
                    // Its last writer was killed, and only a writer can tidy up.
                    Err(DatabaseError::RepairAborted) => {}
                    file => return file.map(Self::ToRead),
                }
            }
            shared().open(path).map(Self::ToWrite)
        })?)
    }

    pub fn begin_read(&self) -> DiskResult<ReadTransaction> {
        Ok(match self {
            Self::ToRead(file) => file.begin_read()?,
            Self::ToWrite(file) => file.begin_read()?,
        })
    }
}

/// Creates a folder that only its owner can enter, unless it exists.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// The file gets its name only once it is whole, so an empty one is always a damaged one.
pub fn create(folder: &Path) -> DiskResult<()> {
    create_private_folder(folder)?;
    // As any new file, it is for whoever the folder and the umask let in.
    let create = |path: &Path| File::create_new(path);
    let new = tempfile::Builder::new().prefix(".daybit-new-").make_in(folder, create)?;
    let file = shared().create(new.path())?;
    let transaction = file.begin_write()?;
    upgrade(&file.begin_read()?, &transaction)?;
    transaction.commit()?;
    file.close()?;
    match new.persist_noclobber(folder.join(FILE_NAME)) {
        // Another process has just made one.
        Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => {}
        persisted => drop(persisted.map_err(io::Error::from)?),
    }
    #[cfg(unix)]
    File::open(folder)?.sync_all()?;
    Ok(())
}

/// Checks every page against its checksum, which redb does not do as it reads. Beside a writer,
/// that is the pages of the tables; the writer checked the rest when it started.
pub fn verify(path: &Path) -> DiskResult<()> {
    let verified = in_turn(|| {
        let mut builder = shared();
        builder.set_check_integrity_on_open(true);
        builder.set_concurrency_mode(ConcurrencyMode::ExclusiveWriter);
        let mut result = builder.open_read_only(path).map(drop);
        builder.set_concurrency_mode(ConcurrencyMode::MultiWriter);
        if matches!(result, Err(DatabaseError::DatabaseAlreadyOpen)) {
            result = builder.open_read_only(path).map(drop);
        }
        if matches!(result, Err(DatabaseError::RepairAborted)) {
            result = verify_after_a_kill(builder, path);
        }
        result
    });
    let cause = match verified {
        Err(DatabaseError::Storage(StorageError::Corrupted(cause))) => cause,
        Err(DatabaseError::Storage(StorageError::Io(cause)))
            if matches!(cause.kind(), ErrorKind::InvalidData | ErrorKind::UnexpectedEof) =>
        {
            cause.to_string()
        }
        Err(error @ DatabaseError::UpgradeRequired(_)) => error.to_string(),
        verified => return Ok(verified?),
    };
    let advice = "it has been left as it is; restore the latest dump into a new folder";
    let detail = format!("{} ({cause}); {advice}", path.display());
    Err(Fault::Refused(StoreError::new("the store's file is damaged", detail)))
}

/// Starts a repair, and calls it off once it has verified the pages.
fn verify_after_a_kill(mut builder: Builder, path: &Path) -> Result<(), DatabaseError> {
    builder.set_repair_callback(|repair| {
        if repair.progress() > 0.5 {
            repair.abort();
        }
    });
    match builder.create_with_backend(Unwritten::open(path)?) {
        Err(DatabaseError::RepairAborted) => Ok(()),
        opened => opened.map(drop),
    }
}

fn shared() -> Builder {
    let mut builder = Builder::new();
    builder.set_concurrency_mode(ConcurrencyMode::MultiWriter).set_cache_size(CACHE_BYTES);
    builder
}

fn in_turn<T>(open: impl Fn() -> Result<T, DatabaseError>) -> Result<T, DatabaseError> {
    let start = Instant::now();
    loop {
        match open() {
            Err(DatabaseError::DatabaseAlreadyOpen) if start.elapsed() < LONGEST_VERIFICATION => {
                std::thread::sleep(Duration::from_millis(20));
            }
            result => return result,
        }
    }
}
