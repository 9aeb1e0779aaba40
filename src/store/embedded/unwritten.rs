//! A file whose writes go nowhere. redb verifies a file whose last writer was killed only as it
//! repairs it, and would change the header of a damaged one before it found the damage.

use std::{fs::File, io, ops::Bound, path::Path};

use redb::{BackendError, StorageBackend, backends::FileBackend};

type Result<T> = std::result::Result<T, BackendError>;

#[derive(Debug)]
pub struct Unwritten(FileBackend);

impl Unwritten {
    pub fn open(path: &Path) -> io::Result<Self> {
        // Only a file that is open to write can be locked against writers.
        Ok(Self(FileBackend::new(File::options().read(true).write(true).open(path)?)))
    }
}

impl StorageBackend for Unwritten {
    fn write(&self, _: u64, _: &[u8]) -> Result<()> {
        Ok(())
    }

    fn set_len(&self, _: u64) -> Result<()> {
        Ok(())
    }

    fn sync_data(&self) -> Result<()> {
        Ok(())
    }

    fn len(&self) -> Result<u64> {
        self.0.len()
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<()> {
        self.0.read(offset, out)
    }

    fn close(&self) -> Result<()> {
        self.0.close()
    }

    fn try_lock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<bool> {
        self.0.try_lock_range(start, end)
    }

    fn try_lock_shared_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<bool> {
        self.0.try_lock_shared_range(start, end)
    }

    fn lock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<()> {
        self.0.lock_range(start, end)
    }

    fn lock_shared_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<()> {
        self.0.lock_shared_range(start, end)
    }

    fn unlock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<()> {
        self.0.unlock_range(start, end)
    }

    fn query_lock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<bool> {
        self.0.query_lock_range(start, end)
    }
}
