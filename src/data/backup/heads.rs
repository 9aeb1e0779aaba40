//! How far its partition's log had got when a dump read each user. That is a number for every user
//! of a store that has consumers, so it is kept in temporary files.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Seek, Write},
};

use foldhash::HashMap;

use crate::{
    domain::UserId,
    store::{LogState, Partition},
};

pub struct Heads {
    at_start: Vec<u64>,
    /// By partition, a line for each user who was read.
    files: Vec<Option<BufWriter<File>>>,
}

impl Heads {
    /// `states` are every partition's, before any user is read.
    pub fn new(states: &[LogState]) -> Self {
        let at_start = states.iter().map(|state| state.head).collect();
        Self { at_start, files: states.iter().map(|_| None).collect() }
    }

    pub fn at_start(&self, partition: Partition) -> u64 {
        self.at_start[partition.index()]
    }

    pub fn add(&mut self, heads: &[(UserId, u64)]) -> io::Result<()> {
        for (user, head) in heads {
            let partition = Partition::of(user);
            let file = match &mut self.files[partition.index()] {
                Some(file) => file,
                unopened => unopened.insert(BufWriter::new(tempfile::tempfile()?)),
            };
            writeln!(file, "{head} {user}")?;
        }
        Ok(())
    }

    /// Gives each of these users, who are the partition's, their head if one was added.
    pub fn fill_in(
        &mut self,
        partition: Partition,
        users: &mut HashMap<UserId, u64>,
    ) -> anyhow::Result<()> {
        let Some(file) = &mut self.files[partition.index()] else { return Ok(()) };
        file.flush()?;
        let file = file.get_mut();
        file.rewind()?;
        for line in BufReader::new(file).lines() {
            if let Some((head, user)) = line?.split_once(' ')
                && let Some(last) = users.get_mut(&user.parse::<UserId>()?)
            {
                *last = head.parse()?;
            }
        }
        Ok(())
    }
}
