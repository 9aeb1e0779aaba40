//! Reads a batch of cells, and the header, in one command: MGET if they are all whole strings, and
//! else run.lua.

use std::sync::atomic::{AtomicBool, Ordering};

use deadpool_redis::redis::{self, Cmd, RedisWrite};
use tokio::time::Instant;

use super::{
    call::Call,
    commands::{Commands, Place},
    home::Home,
    keys::Key,
    link::Request,
    packed::{MOVED_OUT, from_slot},
    script,
    shard::{Shard, into_bytes, parse, wrong_shape},
};
use crate::store::{Read, Result, Value, batcher::Worker};

const USUAL_KEY_BYTES: usize = 32;

pub struct ReadWorker {
    shard: Shard,
    /// Whether the last batch met a value that had moved out of its bucket. Most stores have none,
    /// so the keys of such values are asked for only once one is met.
    expects_moved_out: AtomicBool,
}

/// How to make a cell's value from a script's replies.
enum Pick {
    Bytes(Place),
    Slot(Place),
    Field { field: Place, own_key: Option<Place> },
    LogHead { trimmed: Place, length: Place },
    Nothing,
}

impl ReadWorker {
    pub fn new(shard: Shard) -> Self {
        Self { shard, expects_moved_out: false.into() }
    }

    /// Nothing, unless every cell is a whole string.
    fn mget(&self, jobs: &[Vec<Read>], cell_count: usize) -> Result<Option<Request>> {
        let Shard { keys, .. } = &self.shard;
        let mut command = Cmd::with_capacity(cell_count + 2, (cell_count + 2) * USUAL_KEY_BYTES);
        let mut name = Vec::with_capacity(2 * USUAL_KEY_BYTES);
        keys.write(&mut name, self.shard.partition, Key::Header);
        command.arg("MGET").write_arg(&name);
        for Read { owner, cells } in jobs.iter().flatten() {
            let partition = owner.partition();
            for cell in cells {
                let (key, Home::String | Home::Month) = Home::of(keys, owner, cell)? else {
                    return Ok(None);
                };
                keys.write(&mut name, partition, key);
                command.write_arg(&name);
            }
        }
        Ok(Some(Request::new(self.shard.slot(), command)))
    }

    fn script(&self, jobs: &[Vec<Read>], with_own_keys: bool) -> Result<(Request, Vec<Pick>)> {
        let (mut call, mut commands) = (Call::new(&self.shard), Commands::default());
        let mut picks = Vec::new();
        for Read { owner, cells } in jobs.iter().flatten() {
            let partition = owner.partition();
            for cell in cells {
                let (key, home) = Home::of(&self.shard.keys, owner, cell)?;
                let key = call.key(partition, key);
                picks.push(match (home, home.look_up(&mut commands, key)) {
                    (Home::Slot { .. }, Some(slot)) => Pick::Slot(slot),
                    (Home::Field { own_key, .. }, Some(field)) if with_own_keys => {
                        let (own_key, _) = commands.join_key("MGET", call.key(partition, own_key));
                        Pick::Field { field, own_key: Some(own_key) }
                    }
                    (Home::Field { .. }, Some(field)) => Pick::Field { field, own_key: None },
                    (_, Some(place)) => Pick::Bytes(place),
                    (Home::LogHead, None) => {
                        let cursors = call.key(partition, self.shard.cursors_key());
                        let (trimmed, words) = commands.join("HMGET", cursors);
                        words.text("");
                        Pick::LogHead { trimmed, length: commands.add("LLEN", key).0 }
                    }
                    (_, None) => Pick::Nothing,
                });
            }
        }
        Ok((call.request(&script::READ, &[commands.to_list()], &[]), picks))
    }

    async fn read_by_script(&self, jobs: &[Vec<Read>], deadline: Instant) -> Result<Vec<Value>> {
        let mut with_own_keys = self.expects_moved_out.load(Ordering::Relaxed);
        loop {
            let (request, picks) = self.script(jobs, with_own_keys)?;
            let all = self.shard.send("read", &request, deadline).await?.collect();
            let mut replies = Replies { all, has_moved_out: false };
            let values = picks.iter().map(|pick| replies.value(pick)).collect::<Result<_>>()?;
            self.expects_moved_out.store(replies.has_moved_out, Ordering::Relaxed);
            if with_own_keys || !replies.has_moved_out {
                return Ok(values);
            }
            with_own_keys = true;
        }
    }
}

struct Replies {
    all: Vec<redis::Value>,
    has_moved_out: bool,
}

impl Replies {
    fn value(&mut self, pick: &Pick) -> Result<Value> {
        Ok(match *pick {
            Pick::Bytes(place) => into_bytes(self.take(place)?),
            Pick::Slot(place) => from_slot(parse(self.take(place)?)?),
            Pick::Field { field, own_key } => {
                let value = into_bytes(self.take(field)?);
                let is_moved_out = value.as_deref() == Some(MOVED_OUT);
                self.has_moved_out |= is_moved_out;
                match own_key {
                    Some(own_key) if is_moved_out => into_bytes(self.take(own_key)?),
                    _ => value,
                }
            }
            Pick::LogHead { trimmed, length } => {
                let trimmed: Option<u64> = parse(self.take(trimmed)?)?;
                let length: u64 = parse(self.take(length)?)?;
                Some((trimmed.unwrap_or(0) + length).to_be_bytes().to_vec())
            }
            Pick::Nothing => None,
        })
    }

    fn take(&mut self, place: Place) -> Result<redis::Value> {
        let reply = match self.all.get_mut(place.command) {
            Some(redis::Value::Array(items)) => items.get_mut(place.item),
            single => single,
        };
        reply.map(std::mem::take).ok_or_else(wrong_shape)
    }
}

impl Worker for ReadWorker {
    type Job = Vec<Read>;
    type Reply = Vec<Value>;

    const FULL_WEIGHT: usize = 400;
    const MAX_OVERLAP: usize = 16;

    fn weight(reads: &Vec<Read>) -> usize {
        reads.iter().map(|read| read.cells.len()).sum()
    }

    async fn run(&self, jobs: Vec<Vec<Read>>, deadline: Instant) -> Result<Vec<Vec<Value>>> {
        let Some(mget) = self.mget(&jobs, jobs.iter().map(Self::weight).sum())? else {
            return by_job(&jobs, self.read_by_script(&jobs, deadline).await?.into_iter());
        };
        by_job(&jobs, self.shard.send("read", &mget, deadline).await?.map(into_bytes))
    }
}

fn by_job(
    jobs: &[Vec<Read>],
    mut values: impl ExactSizeIterator<Item = Value>,
) -> Result<Vec<Vec<Value>>> {
    if values.len() != jobs.iter().map(ReadWorker::weight).sum::<usize>() {
        return Err(wrong_shape());
    }
    Ok(jobs.iter().map(|job| values.by_ref().take(ReadWorker::weight(job)).collect()).collect())
}
