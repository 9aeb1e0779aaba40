//! Turns commits into one call of commit.lua.

use foldhash::{HashMap, HashSet};

use super::{guards::Guards, writes::Writes};
use crate::store::{
    Action, Addition, Commit, Edit, Guard, Owner, Partition, Result, Score,
    redis::{
        call::{Call, KeyNumber},
        home::Home,
        keys::Key,
        link::Request,
        list::List,
        packed::{MOVED_OUT, fits_bucket},
        script::Script,
        shard::Shard,
    },
};

/// How long a memo outlives the last moment at which its batch could be sent again.
const MEMO_MARGIN_SECONDS: u64 = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Events {
    None,
    Included,
    LeftOut,
}

pub struct Batch<'a> {
    pub guards: Guards<'a>,
    shard: &'a Shard,
    call: Call<'a>,
    writes: Writes,
    events: Events,
    sums: HashMap<(&'a str, u32), i64>,
    /// Of the counters and indexes that it may create.
    names: HashSet<&'a str>,
}

impl<'a> Batch<'a> {
    pub fn new(shard: &'a Shard, sender: u64, events: Events) -> Self {
        let mut call = Call::new(shard);
        call.shard_key(Key::Memo(sender));
        // A shard's partitions all have the same consumers.
        call.shard_key(Key::Cursors);
        if shard.link.is_cluster() {
            // A slot that is moving then refuses the script. It would else stop it part way, at a
            // key that the script itself has deleted.
            call.shard_key(Key::Absent);
        }
        Self {
            guards: Guards::default(),
            shard,
            call,
            writes: Writes::default(),
            events,
            sums: HashMap::default(),
            names: HashSet::default(),
        }
    }

    /// `index` is what [`Guards`] will call the commit.
    pub fn add(&mut self, index: usize, commit: &'a Commit) -> Result<()> {
        let partition = commit.owner.partition();
        for edit in &commit.edits {
            let (key, home) = Home::of(&self.shard.keys, &commit.owner, &edit.cell)?;
            let key = match (home, &edit.action) {
                // A sweep takes keys that stand in a row.
                (Home::Slot { .. }, Action::Delete) => self.call.next_key(partition, key),
                _ => self.call.key(partition, key),
            };
            match home {
                Home::Field { .. } => self.edit_field(index, partition, key, home, edit),
                _ => self.edit(index, commit, key, home, edit),
            }
        }
        for Addition { counters, field, amount } in &commit.additions {
            let sum = self.sums.entry((counters, *field)).or_default();
            *sum = sum.saturating_add(*amount);
        }
        if let Owner::User(user) = &commit.owner {
            for Score { index, score } in &commit.scores {
                let key = self.call.shard_key(Key::Index(index));
                if let Some(score) = *score {
                    self.writes.commands.join("ZADD", key).1.digits(score).text(user.as_str());
                    self.names.insert(index);
                } else {
                    self.writes.commands.join("ZREM", key).1.text(user.as_str());
                }
            }
        }
        if self.events == Events::Included {
            for event in &commit.events {
                self.writes
                    .appends
                    .join("RPUSH", self.call.key(partition, Key::Events))
                    .1
                    .text(event);
            }
        }
        Ok(())
    }

    fn edit(
        &mut self,
        index: usize,
        commit: &Commit,
        key: KeyNumber,
        home: Home<'_>,
        edit: &'a Edit,
    ) {
        if let Guard::Is(expected) = &edit.guard {
            self.guards.expect(index, key, home, expected.as_deref());
        }
        let exists = matches!(edit.guard, Guard::Is(Some(_)));
        let writes = &mut self.writes;
        match (home, &edit.action) {
            (Home::String, Action::Put(value)) => writes.put_string(key, value),
            (Home::Month, Action::Put(value)) => {
                if !exists {
                    self.guards.expect_no_other_type(index, key);
                }
                match edit.guard {
                    Guard::Is(None) => writes.put_string(key, value),
                    _ => writes.put_keeping_ttl(key, value),
                }
            }
            (Home::Slot { offset }, Action::Put(value)) => {
                if !exists {
                    writes.pad_page(key);
                }
                writes.put_slot(key, offset, value);
            }
            (Home::Record { name }, Action::Put(value)) => {
                writes.put_record(key, name, value, commit.at)
            }
            (Home::Month, Action::Delete) if !exists => writes.sweep(key, None),
            (Home::String | Home::Month | Home::Shelf, Action::Delete) => writes.unlink(key),
            (Home::Slot { offset }, Action::Delete) => writes.sweep(key, Some(offset)),
            (Home::Record { name }, Action::Delete) => {
                writes.commands.join("HDEL", key).1.text(name);
            }
            _ => {}
        }
    }

    fn edit_field(
        &mut self,
        index: usize,
        partition: Partition,
        bucket: KeyNumber,
        home: Home<'a>,
        edit: &'a Edit,
    ) {
        let Home::Field { field, own_key } = home else { return };
        let mut own_key = || self.call.key(partition, own_key);
        let may_have_own_key = match &edit.guard {
            Guard::Any => true,
            Guard::Is(Some(expected)) if !fits_bucket(expected) => {
                self.guards.expect(index, bucket, home, Some(MOVED_OUT));
                self.guards.expect(index, own_key(), Home::String, Some(expected));
                true
            }
            Guard::Is(expected) => {
                self.guards.expect(index, bucket, home, expected.as_deref());
                false
            }
        };
        let commands = &mut self.writes.commands;
        match &edit.action {
            Action::Keep => return,
            Action::Put(value) if !fits_bucket(value) => {
                commands.join("HSET", bucket).1.digits(field).text(MOVED_OUT);
                return self.writes.put_string(own_key(), value);
            }
            Action::Put(value) => commands.join("HSET", bucket).1.digits(field).text(value),
            Action::Delete => commands.join("HDEL", bucket).1.digits(field),
        };
        if may_have_own_key {
            self.writes.unlink(own_key());
        }
    }

    /// The batch is stored only if the header still has this catalogue version.
    pub fn request(&mut self, script: &'static Script, number: u64, version: u64) -> Request {
        for (&(counters, field), &sum) in self.sums.iter().filter(|&(_, &sum)| sum != 0) {
            let key = self.call.shard_key(Key::Counters(counters));
            self.writes.commands.add("HINCRBY", key).1.digits(field).digits(sum);
            self.names.insert(counters);
        }
        for name in &self.names {
            self.writes.commands.join("SADD", self.call.shard_key(Key::Names)).1.text(name);
        }
        let lists: Vec<List> =
            self.guards.finish().into_iter().chain(self.writes.finish()).collect();
        let memo_seconds = self.shard.link.timeout.as_secs() + MEMO_MARGIN_SECONDS;
        let events = match self.events {
            Events::None => "none",
            Events::Included => "included",
            Events::LeftOut => "left out",
        };
        let header = self.shard.headers.with_version(version);
        let further = [&header, &number.to_string(), &memo_seconds.to_string(), events];
        self.call.request(script, &lists, &further).writing()
    }
}
