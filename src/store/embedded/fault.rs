//! Why work on the file failed.

use std::{fmt::Display, io::ErrorKind};

use serde::{Deserialize, Serialize};

use crate::store::StoreError;

pub type DiskResult<T> = Result<T, Fault>;

#[derive(Debug)]
pub enum Fault {
    File(redb::Error),
    Refused(StoreError),
}

impl Fault {
    pub fn damaged(detail: impl Display) -> Self {
        Self::Refused(StoreError::damaged(detail))
    }

    /// After an I/O error, redb refuses all work until the file is opened again.
    pub fn needs_reopening(&self) -> bool {
        matches!(self, Self::File(redb::Error::Io(_) | redb::Error::PreviousIo))
    }

    pub fn explained(self) -> StoreError {
        use ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        match self {
            Self::Refused(error) => error,
            Self::File(redb::Error::Io(cause))
                if matches!(cause.kind(), StorageFull | QuotaExceeded | FileTooLarge) =>
            {
                StoreError::new("the store's disk is full", cause)
            }
            Self::File(error @ redb::Error::Corrupted(_)) => StoreError::damaged(error),
            Self::File(error) => StoreError::new("the store's file cannot be used", error),
        }
    }
}

impl<E: Into<redb::Error>> From<E> for Fault {
    fn from(error: E) -> Self {
        Self::File(error.into())
    }
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("what is stored is plain data")
}

pub fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> DiskResult<T> {
    postcard::from_bytes(bytes).map_err(Fault::damaged)
}
