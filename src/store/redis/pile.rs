//! Brings together the entries that have the same key, however many there are, in bounded memory.

use std::{
    fs::File,
    hash::{BuildHasher, Hash},
    io::{self, BufRead, BufReader, BufWriter, Seek},
};

use foldhash::quality::RandomState;
use serde::{Serialize, de::DeserializeOwned};

/// Past this many entries, a pile is kept in temporary files. No one key may have as many.
const MOST_IN_MEMORY: usize = 250_000;
const FILES_PER_SPLIT: usize = 64;
/// Room for the longest text in an entry.
const TEXT_BYTES: usize = 256;

pub struct Pile<K, V> {
    entries: Vec<(K, V)>,
    /// The files that are being filled, each with the keys of one hash.
    filling: Vec<BufWriter<File>>,
    hasher: RandomState,
    filled: Vec<File>,
}

impl<K, V> Pile<K, V>
where
    K: Ord + Hash + Serialize + DeserializeOwned,
    V: Ord + Serialize + DeserializeOwned,
{
    pub fn new() -> Self {
        let hasher = RandomState::default();
        Self { entries: Vec::new(), filling: Vec::new(), hasher, filled: Vec::new() }
    }

    pub fn add(&mut self, key: K, value: V) -> io::Result<()> {
        self.entries.push((key, value));
        if self.entries.len() >= MOST_IN_MEMORY {
            self.spill()?;
        }
        Ok(())
    }

    /// All the entries of some keys, sorted and each once. Nothing, at the end.
    pub fn take_part(&mut self) -> io::Result<Option<Vec<(K, V)>>> {
        loop {
            if !self.filling.is_empty() {
                self.spill()?;
                for file in self.filling.drain(..) {
                    self.filled.push(file.into_inner()?);
                }
            }
            if !self.entries.is_empty() {
                self.entries.sort_unstable();
                self.entries.dedup();
                return Ok(Some(std::mem::take(&mut self.entries)));
            }
            let Some(file) = self.filled.pop() else { return Ok(None) };
            self.read_back(file)?;
        }
    }

    fn spill(&mut self) -> io::Result<()> {
        while self.filling.len() < FILES_PER_SPLIT {
            self.filling.push(BufWriter::new(tempfile::tempfile()?));
        }
        let mut bytes = Vec::new();
        for entry in self.entries.drain(..) {
            bytes.clear();
            bytes = postcard::to_extend(&entry, bytes).map_err(io::Error::other)?;
            let file = self.hasher.hash_one(&entry.0) as usize % FILES_PER_SPLIT;
            io::Write::write_all(&mut self.filling[file], &bytes)?;
        }
        Ok(())
    }

    /// A file that is still too large is split again, by another hash.
    fn read_back(&mut self, mut file: File) -> io::Result<()> {
        self.hasher = RandomState::default();
        file.rewind()?;
        let (mut reader, mut text) = (BufReader::new(file), [0; TEXT_BYTES]);
        while !reader.fill_buf()?.is_empty() {
            let ((key, value), _) =
                postcard::from_io((&mut reader, &mut text[..])).map_err(io::Error::other)?;
            self.add(key, value)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::UserId;

    #[test]
    fn a_pile_that_spills_gives_each_key_whole_and_once() {
        let user_count = MOST_IN_MEMORY as u64 / 2;
        let mut pile = Pile::new();
        for value in [1_u8, 2, 1] {
            for user in 0..user_count {
                pile.add(UserId::from(user), value).unwrap();
            }
        }
        let mut users = Vec::new();
        while let Some(part) = pile.take_part().unwrap() {
            assert!(part.len() < MOST_IN_MEMORY / 10);
            for entries in part.chunk_by(|(one, _), (other, _)| one == other) {
                assert_eq!(entries.iter().map(|&(_, value)| value).collect::<Vec<_>>(), [1, 2]);
                users.push(entries[0].0.as_number().unwrap());
            }
        }
        users.sort_unstable();
        assert!(users.into_iter().eq(0..user_count));
    }
}
