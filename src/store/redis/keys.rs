//! Every key that daybit keeps in Redis. `…` stands for `daybit:{tag}`, with the hash tag of a
//! partition. A *shard* is what one command can reach: all of Redis or, on Cluster, one partition.
//!
//! | Key | Type | Holds |
//! | --- | --- | --- |
//! | the key template (keyed layout) | string | a user's month |
//! | `…:<user>:account` | string | an account; in the packed layout, only a long one |
//! | `…:standing:<programme>:<user>:record` | string | a standing; when packed, only a long one |
//! | `…:months:<yyyy-MM>:<page>` (packed) | string | a 31-bit slot for each of 4,224 users |
//! | `…:accounts:<bucket>` (packed) | hash | 128 users' accounts |
//! | `…:standings:<programme>:<bucket>` (packed) | hash | 128 users' standings |
//! | `…:<user>:receipts` | hash | receipts by name; it expires with the last one |
//! | `…:ledger:<user>:record` | hash | ledger records, likewise |
//! | `…:held:<user>:record` | hash | events that wait for a webhook's next try, likewise |
//! | `…:events` | list | events that a consumer still waits for |
//! | `…:cursors:record` | hash | each consumer's cursor |
//! | `…:consumers` | string | a fence against servers of format 1, whose cursors were here |
//! | `…:horizon` | string | the first month that pruning left writable |
//! | `…:shared:<name>:record` | string | any other shared cell |
//! | `…:header:record` (a shard) | string | the format, the store's id and the catalogue's version |
//! | `…:counters:<name>:record` (a shard) | hash | a set of counters |
//! | `…:index:<name>:record` (a shard) | sorted set | an index |
//! | `…:names:record` (a shard) | set | the names of the counters and indexes |
//! | `…:<sender>:commit` (a shard) | string | the outcome of a sender's last batch; it expires |
//! | `daybit:record` | string | the format version and the settings |
//!
//! No key template may give keys that start with `daybit:` and end in one of [`OWN_SUFFIXES`]. A
//! longer list would refuse templates that stores already have, so every newer kind of key ends in
//! `:record`. Its kind comes before any id, so that no id can make one kind look like another.

use super::KeyTemplate;
use crate::{
    domain::{Month, UserId},
    store::{Layout, Partition, Record, Shelf},
};

pub const RECORD_KEY: &str = "daybit:record";
pub const OWN_PREFIX: &str = "daybit:";
pub const OWN_SUFFIXES: [&str; 7] =
    [":account", ":receipts", ":events", ":consumers", ":horizon", ":commit", ":record"];
pub const TAG_DIGITS: usize = 4;

const CLUSTER_SLOTS: u16 = 16384;

/// The Cluster slot of a hash tag, or of a key that has none.
pub fn slot_of(tag: &str) -> u16 {
    crc16::State::<crc16::XMODEM>::calculate(tag.as_bytes()) % CLUSTER_SLOTS
}

/// A key within its partition.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key<'a> {
    Month(&'a UserId, Month),
    Account(&'a UserId),
    Standing(u16, &'a UserId),
    Page(Month, u64),
    Accounts(u64),
    Standings(u16, u64),
    Shelf(Shelf, &'a UserId),
    Events,
    Cursors,
    CursorsOfFormat1,
    Shared(&'a str),
    Header,
    Counters(&'a str),
    Index(&'a str),
    Names,
    Memo(u64),
    /// Never written.
    Absent,
}

impl Key<'_> {
    pub fn is_for_one_cell(self) -> bool {
        matches!(self, Self::Month(..) | Self::Account(_) | Self::Standing(..))
    }
}

/// What a key found by a scan holds.
pub enum Found {
    Month(UserId, Month),
    Account(UserId),
    Shelf(UserId),
    Page(Partition, u64, Month),
    Bucket(Partition, u64),
}

struct PartitionKeys {
    tag: String,
    slot: u16,
    prefix: String,
}

pub struct Keys {
    layout: Layout,
    template: KeyTemplate,
    partitions: Vec<PartitionKeys>,
}

impl Keys {
    pub fn new(record: &Record) -> Self {
        let share = usize::from(CLUSTER_SLOTS) / Partition::COUNT;
        // The first four-digit tag that falls in the partition's even share of the slots.
        let of_partition = |partition: Partition| {
            let mut tags = (1000..=9999).map(|number: u16| number.to_string());
            let tag = tags.find(|tag| usize::from(slot_of(tag)) / share == partition.index());
            let tag = tag.expect("four digits reach every share of the slots");
            PartitionKeys { slot: slot_of(&tag), prefix: format!("{OWN_PREFIX}{{{tag}}}"), tag }
        };
        let partitions = Partition::all().map(of_partition).collect();
        Self { layout: record.layout, template: record.key_template.clone(), partitions }
    }

    pub fn slot(&self, partition: Partition) -> u16 {
        self.partitions[partition.index()].slot
    }

    pub fn is_packed(&self) -> bool {
        self.layout == Layout::Packed
    }

    pub fn name(&self, partition: Partition, key: Key<'_>) -> Vec<u8> {
        let mut name = Vec::new();
        self.write(&mut name, partition, key);
        name
    }

    /// Replaces `name` with the key's.
    pub fn write(&self, name: &mut Vec<u8>, partition: Partition, key: Key<'_>) {
        let PartitionKeys { tag, prefix, .. } = &self.partitions[partition.index()];
        name.clear();
        let mut own = |parts: &[&str]| {
            name.extend_from_slice(prefix.as_bytes());
            for part in parts {
                name.push(b':');
                name.extend_from_slice(part.as_bytes());
            }
        };
        let [mut first, mut second] = [itoa::Buffer::new(); 2];
        match key {
            Key::Month(user, month) => self.template.write(name, user, month, tag),
            Key::Account(user) => own(&[user.as_str(), "account"]),
            Key::Standing(programme, user) => {
                own(&["standing", first.format(programme), user.as_str(), "record"])
            }
            Key::Page(month, page) => {
                own(&["months", &String::from_utf8_lossy(&month.ascii()), first.format(page)])
            }
            Key::Accounts(bucket) => own(&["accounts", first.format(bucket)]),
            Key::Standings(programme, bucket) => {
                own(&["standings", first.format(programme), second.format(bucket)])
            }
            Key::Shelf(Shelf::Receipts, user) => own(&[user.as_str(), "receipts"]),
            Key::Shelf(Shelf::Ledger, user) => own(&["ledger", user.as_str(), "record"]),
            Key::Shelf(Shelf::Held, user) => own(&["held", user.as_str(), "record"]),
            Key::Events => own(&["events"]),
            Key::Cursors => own(&["cursors", "record"]),
            Key::CursorsOfFormat1 => own(&["consumers"]),
            Key::Shared("horizon") => own(&["horizon"]),
            Key::Shared(shared) => own(&["shared", shared, "record"]),
            Key::Header => own(&["header", "record"]),
            Key::Counters(counters) => own(&["counters", counters, "record"]),
            Key::Index(index) => own(&["index", index, "record"]),
            Key::Names => own(&["names", "record"]),
            Key::Memo(sender) => own(&[first.format(sender), "commit"]),
            Key::Absent => own(&["absent", "record"]),
        }
    }

    /// Tells what a key holds; nothing if it is another program's, or shows no further user.
    pub fn reader(&self) -> impl FnMut(&[u8]) -> Option<Found> {
        let (read_month, mut written) = (self.template.reader(), Vec::new());
        move |key| {
            if self.layout == Layout::Keyed
                && let Some((user, month)) = read_month(key)
            {
                self.write(&mut written, Partition::of(&user), Key::Month(&user, month));
                return (written == key && month >= Month::FIRST)
                    .then_some(Found::Month(user, month));
            }
            self.read_own(str::from_utf8(key).ok()?)
        }
    }

    fn read_own(&self, key: &str) -> Option<Found> {
        let (tag, name) = key.strip_prefix(OWN_PREFIX)?.strip_prefix('{')?.split_once("}:")?;
        match name.rsplit_once(':')? {
            (user, "account") => Some(Found::Account(user.parse().ok()?)),
            (user, "receipts") => Some(Found::Shelf(user.parse().ok()?)),
            (record, "record") => match record.split_once(':')? {
                ("ledger" | "held", user) => Some(Found::Shelf(user.parse().ok()?)),
                _ => None,
            },
            _ if !self.is_packed() => None,
            ("accounts", bucket) => Some(Found::Bucket(self.tagged(tag)?, bucket.parse().ok()?)),
            (months, page) => {
                let month = months.strip_prefix("months:")?.parse().ok()?;
                Some(Found::Page(self.tagged(tag)?, page.parse().ok()?, month))
            }
        }
    }

    fn tagged(&self, tag: &str) -> Option<Partition> {
        Partition::all().find(|partition| self.partitions[partition.index()].tag == tag)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn no_id_makes_one_key_look_like_another_or_like_a_month() {
        let record = br#"{"format_version":1,"id":1,"layout":"keyed","max_user_id":1,
            "key_template":"<user>:<yyyy><MM>","time_zone":"UTC","day_start_hour":0}"#;
        let keys = Keys::new(&Record::decode(record).unwrap());
        let words = ["1", "account", "record", "ledger:1", "standing:1:1", "header", "1:202503"];
        let users: Vec<UserId> = words.iter().map(|id| id.parse().unwrap()).collect();
        let mut all = vec![Key::Events, Key::Cursors, Key::Header, Key::Names, Key::Memo(1)];
        for (user, word) in users.iter().zip(words) {
            all.extend([Key::Account(user), Key::Standing(1, user)]);
            all.extend(
                [Shelf::Receipts, Shelf::Ledger, Shelf::Held].map(|of| Key::Shelf(of, user)),
            );
            all.extend([Key::Shared(word), Key::Counters(word), Key::Index(word)]);
        }
        let (mut names, mut read) = (BTreeSet::new(), keys.reader());
        for key in all {
            let name = keys.name(Partition::FIRST, key);
            assert!(OWN_SUFFIXES.iter().any(|suffix| name.ends_with(suffix.as_bytes())));
            match (key, read(&name)) {
                (Key::Account(user), Some(Found::Account(found)))
                | (Key::Shelf(_, user), Some(Found::Shelf(found))) => assert_eq!(*user, found),
                (Key::Account(_) | Key::Shelf(..), _) | (_, Some(_)) => {
                    panic!("{} is misread", String::from_utf8_lossy(&name))
                }
                (_, None) => {}
            }
            assert!(names.insert(name));
        }
    }
}
