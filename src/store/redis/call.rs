//! A call of a script that starts with prelude.lua, as its keys are gathered.

use deadpool_redis::redis::{Arg, Cmd, RedisWrite};
use foldhash::HashMap;

use super::{keys::Key, link::Request, list::List, script::Script, shard::Shard};
use crate::store::Partition;

/// A key's place in a script's KEYS.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct KeyNumber(u32);

impl KeyNumber {
    pub const HEADER: Self = Self(1);

    pub fn follows(self, other: Self) -> bool {
        self.0 == other.0 + 1
    }
}

impl From<KeyNumber> for u32 {
    fn from(number: KeyNumber) -> Self {
        number.0
    }
}

pub struct Call<'a> {
    shard: &'a Shard,
    keys: Cmd,
    key_count: u32,
    /// The keys that many cells may be in.
    numbers: HashMap<(Partition, Key<'a>), KeyNumber>,
    /// Room in which to build a key.
    scratch: Vec<u8>,
}

impl<'a> Call<'a> {
    pub fn new(shard: &'a Shard) -> Self {
        let mut call = Self {
            shard,
            keys: Cmd::new(),
            key_count: 0,
            numbers: HashMap::default(),
            scratch: Vec::new(),
        };
        call.shard_key(Key::Header);
        call
    }

    /// Declares a key, as Redis wants of every one that a script uses.
    pub fn key(&mut self, partition: Partition, key: Key<'a>) -> KeyNumber {
        if key.is_for_one_cell() {
            return self.next_key(partition, key);
        }
        let next = KeyNumber(self.key_count + 1);
        match *self.numbers.entry((partition, key)).or_insert(next) {
            known if known != next => known,
            _ => self.next_key(partition, key),
        }
    }

    /// Declares a key at the next place, even if it has one already.
    pub fn next_key(&mut self, partition: Partition, key: Key<'a>) -> KeyNumber {
        self.shard.keys.write(&mut self.scratch, partition, key);
        self.keys.write_arg(&self.scratch);
        self.key_count += 1;
        KeyNumber(self.key_count)
    }

    /// Declares a key of which the shard has one.
    pub fn shard_key(&mut self, key: Key<'a>) -> KeyNumber {
        self.key(self.shard.partition, key)
    }

    pub fn request(&self, script: &'static Script, lists: &[List], further: &[&str]) -> Request {
        let mut command = script.command(self.key_count as usize);
        for key in self.keys.args_iter() {
            if let Arg::Simple(key) = key {
                command.write_arg(key);
            }
        }
        command.arg(self.shard.headers.start());
        command.write_arg(&List::encode_all(lists));
        command.arg(further);
        Request::new(self.shard.slot(), command).running(script)
    }
}
