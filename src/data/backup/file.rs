//! The dump file: the line `daybit dump 2`, and then frames up to [`Entry::End`].
//!
//! A frame is its length (4 bytes, big-endian), an [`Entry`] in postcard's encoding, and the CRC-32
//! (4 bytes) of all the entries so far, so that a lost or moved frame shows as well as a changed one.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};

use super::Totals;
use crate::{
    domain::{Month, UserId, Zone, quoted},
    service::{SavedCatalogue, SavedRecords, SavedUser, stored::version_1},
    store::{Partition, Shelf},
};

const SIGNATURE: &str = "daybit dump ";
const VERSION: &str = "2";

/// The order of the variants and of their fields is the format.
#[derive(Serialize, Deserialize)]
pub enum Entry {
    Header {
        time_zone: Zone,
        day_start_hour: u8,
        horizon: Month,
        consumers: Vec<String>,
    },
    /// A reader gives these as `Users` and then `Records`.
    UsersOfVersion1(Vec<UserOfVersion1>),
    /// The next events of a partition, as the store keeps them.
    Events(Partition, Vec<Vec<u8>>),
    /// How many of the partition's events each consumer has acknowledged.
    Cursors(Partition, Vec<(String, u64)>),
    End,
    Users(Vec<SavedUser>),
    Records(Vec<SavedRecords>),
    /// The last before the end.
    Catalogue(SavedCatalogue),
}

#[derive(Serialize, Deserialize)]
pub struct UserOfVersion1 {
    id: UserId,
    account: Option<Vec<u8>>,
    months: Vec<(Month, [u8; 4])>,
    receipts: Vec<u8>,
}

pub struct Writer<W: Write> {
    out: BufWriter<W>,
    checksum: crc32fast::Hasher,
    totals: Totals,
}

impl<W: Write> Writer<W> {
    pub fn new(out: W) -> io::Result<Self> {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        writeln!(out, "{SIGNATURE}{VERSION}")?;
        Ok(Self { out, checksum: crc32fast::Hasher::new(), totals: Totals::default() })
    }

    pub fn write(&mut self, entry: &Entry) -> anyhow::Result<()> {
        let bytes = postcard::to_stdvec(entry)?;
        self.totals.count(entry);
        self.checksum.update(&bytes);
        self.out.write_all(&u32::try_from(bytes.len())?.to_be_bytes())?;
        self.out.write_all(&bytes)?;
        Ok(self.out.write_all(&self.checksum.clone().finalize().to_be_bytes())?)
    }

    pub fn finish(mut self) -> anyhow::Result<Totals> {
        self.write(&Entry::End)?;
        self.out.flush()?;
        Ok(self.totals)
    }
}

pub struct Reader<R> {
    source: BufReader<R>,
    checksum: crc32fast::Hasher,
    /// The second half of the last frame.
    pending: Option<Entry>,
}

impl<R: Read> Reader<R> {
    pub fn new(source: R) -> anyhow::Result<Self> {
        let (mut source, mut line) = (BufReader::with_capacity(1 << 16, source), Vec::new());
        source.by_ref().take(32).read_until(b'\n', &mut line)?;
        match String::from_utf8_lossy(&line)
            .strip_prefix(SIGNATURE)
            .and_then(|rest| rest.strip_suffix('\n'))
        {
            Some("1" | VERSION) => {
                Ok(Self { source, checksum: crc32fast::Hasher::new(), pending: None })
            }
            Some(other) if other.ends_with('\r') => bail!(
                "the dump is damaged: its line endings have been converted, as if it were text"
            ),
            Some(other) => bail!(
                "the dump has format version {}, and this daybit reads up to version {VERSION}",
                quoted(other)
            ),
            None => bail!("it is not a daybit dump, or its start is damaged"),
        }
    }

    /// Nothing, once the dump has ended as it should.
    pub fn next_entry(&mut self) -> anyhow::Result<Option<Entry>> {
        if let Some(entry) = self.pending.take() {
            return Ok(Some(entry));
        }
        let length = self.number()?;
        let bytes = self.bytes(length)?;
        self.checksum.update(&bytes);
        ensure!(
            self.number()? == self.checksum.clone().finalize(),
            "the dump is damaged: a checksum does not match"
        );
        match postcard::from_bytes(&bytes).context("the dump is damaged")? {
            Entry::End => {}
            Entry::UsersOfVersion1(users) => return self.split(users).map(Some),
            entry => return Ok(Some(entry)),
        }
        ensure!(
            self.source.fill_buf()?.is_empty(),
            "the dump is damaged: there are bytes after its end"
        );
        Ok(None)
    }

    fn split(&mut self, old: Vec<UserOfVersion1>) -> anyhow::Result<Entry> {
        let (mut users, mut shelves) = (Vec::new(), Vec::new());
        for UserOfVersion1 { id, account, months, receipts } in old {
            if !receipts.is_empty() {
                let records = version_1::split_receipts(&receipts)?;
                shelves.push(SavedRecords { user: id.clone(), shelf: Shelf::Receipts, records });
            }
            users.push(SavedUser { id, account, months, standings: Vec::new() });
        }
        self.pending = Some(Entry::Records(shelves));
        Ok(Entry::Users(users))
    }

    fn number(&mut self) -> anyhow::Result<u32> {
        Ok(u32::from_be_bytes(self.bytes(4)?[..].try_into()?))
    }

    /// Grows with what is really there, since a damaged length could be anything.
    fn bytes(&mut self, length: u32) -> anyhow::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.source.by_ref().take(length.into()).read_to_end(&mut bytes)?;
        ensure!(bytes.len() == length as usize, "the dump is cut short or damaged");
        Ok(bytes)
    }
}
