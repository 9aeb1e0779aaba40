//! Every key that daybit keeps in Redis. `{tag}` is the hash tag of the user's partition.
//!
//! | Key | Type | Holds |
//! | --- | --- | --- |
//! | the key template (keyed layout) | string | a user's month |
//! | `daybit:{tag}:<user>:account` | string | an account; in the packed layout, only a long one |
//! | `daybit:{tag}:months:<yyyy-MM>:<page>` (packed) | string | a 31-bit slot for each of 4,224 users |
//! | `daybit:{tag}:accounts:<bucket>` (packed) | hash | 128 users' accounts |
//! | `daybit:{tag}:<user>:receipts` | hash | receipts by name; it expires with the last one |
//! | `daybit:{tag}:events` | list | events that a consumer still waits for |
//! | `daybit:{tag}:consumers` | hash | each consumer's cursor |
//! | `daybit:{tag}:horizon` | string | the first month that pruning left writable |
//! | `daybit:{tag}:<sender>:commit` | string | the answer to a sender's last batch; it expires |
//! | `daybit:record` | string | the format version and the settings |

use deadpool_redis::redis::{Cmd, RedisWrite};

use super::{KeyTemplate, script::Call};
use crate::{
    domain::{Month, UserId},
    store::{Cell, Layout, Partition, Record},
};

pub const RECORD_KEY: &str = "daybit:record";
pub const OWN_PREFIX: &str = "daybit:";
pub const OWN_SUFFIXES: [&str; 7] =
    [":account", ":receipts", ":events", ":consumers", ":horizon", ":commit", ":record"];
pub const TAG_DIGITS: usize = 4;

pub const SLOT_BITS: u64 = 31;
/// The most that Redis keeps in a small hash by default.
pub const BUCKET_ROWS: u64 = 128;
/// The most whole buckets whose slots fit one 16 KiB allocation.
pub const PAGE_ROWS: u64 = 33 * BUCKET_ROWS;

const CLUSTER_SLOTS: u16 = 16384;

/// The Cluster slot of a hash tag, or of a key that has none.
pub fn slot_of(tag: &str) -> u16 {
    crc16::State::<crc16::XMODEM>::calculate(tag.as_bytes()) % CLUSTER_SLOTS
}

/// How a cell is kept, as the letter that cells.lua knows it by.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
enum Kind {
    String = b's',
    /// A string that other programs share, so that it may have a TTL or another type.
    Month = b'm',
    Receipt = b'r',
    Receipts = b'R',
    Slot = b'b',
    AccountField = b'a',
    LogHead = b'h',
}

/// What a key found by a scan holds.
pub enum Found {
    Month(UserId, Month),
    Other(UserId),
    Page(Partition, u64, Month),
    Bucket(Partition, u64),
}

struct PartitionKeys {
    tag: String,
    slot: u16,
    prefix: String,
    events: String,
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
            let prefix = format!("{OWN_PREFIX}{{{tag}}}:");
            PartitionKeys { slot: slot_of(&tag), events: format!("{prefix}events"), prefix, tag }
        };
        let partitions = Partition::all().map(of_partition).collect();
        Self { layout: record.layout, template: record.key_template.clone(), partitions }
    }

    pub fn slot(&self, partition: Partition) -> u16 {
        self.partitions[partition.index()].slot
    }

    pub fn events(&self, partition: Partition) -> &str {
        &self.partitions[partition.index()].events
    }

    pub fn consumers(&self, partition: Partition) -> String {
        format!("{}consumers", self.prefix(partition))
    }

    pub fn receipts(&self, user: &UserId) -> String {
        format!("{}{user}:receipts", self.prefix(Partition::of(user)))
    }

    pub fn commit_memo(&self, partition: Partition, sender: u64) -> String {
        format!("{}{sender:x}:commit", self.prefix(partition))
    }

    pub fn page(&self, partition: Partition, page: u64, month: Month) -> String {
        format!("{}months:{month}:{page}", self.prefix(partition))
    }

    pub fn bucket(&self, partition: Partition, bucket: u64) -> String {
        format!("{}accounts:{bucket}", self.prefix(partition))
    }

    fn kind(&self, cell: &Cell) -> Kind {
        match (cell, self.layout) {
            (Cell::Month(_), Layout::Keyed) => Kind::Month,
            (Cell::Month(_), Layout::Packed) => Kind::Slot,
            (Cell::Account, Layout::Packed) => Kind::AccountField,
            (Cell::Account | Cell::Shared(_) | Cell::Standing(_), _) => Kind::String,
            (Cell::Record(..), _) => Kind::Receipt,
            (Cell::Shelf(_), _) => Kind::Receipts,
            (Cell::LogHead, _) => Kind::LogHead,
        }
    }

    /// Whether the cell has a key to itself, which is a plain string.
    pub fn is_plain(&self, cell: &Cell) -> bool {
        matches!(self.kind(cell), Kind::String | Kind::Month)
    }

    /// Replaces `key` with that of a plain cell. `partition` is the user's.
    pub fn write_plain(&self, key: &mut Vec<u8>, user: &UserId, partition: Partition, cell: &Cell) {
        match cell {
            Cell::Month(month) => self.write_month(key, user, partition, *month),
            Cell::Shared(_) => self.write_own(key, partition, "", "horizon"),
            _ => self.write_own(key, partition, user.as_str(), ":account"),
        }
    }

    /// Adds to a call where a cell is kept. `partition` is the user's.
    pub fn locate(&self, call: &mut Call, user: &UserId, partition: Partition, cell: &Cell) {
        let Call { shape, strings, other_keys, arguments, scratch } = call;
        shape.push(self.kind(cell) as u8);
        if self.is_plain(cell) {
            self.write_plain(scratch, user, partition, cell);
            return strings.write_arg(scratch);
        }
        let row = Partition::row_of(user);
        let mut own_key = |list: &mut Cmd, suffix: &str| {
            self.write_own(scratch, partition, user.as_str(), suffix);
            list.write_arg(scratch);
        };
        match cell {
            Cell::Month(month) => {
                other_keys.arg(self.page(partition, row / PAGE_ROWS, *month));
                arguments.arg(row % PAGE_ROWS * SLOT_BITS);
            }
            Cell::Account => {
                other_keys.arg(self.bucket(partition, row / BUCKET_ROWS));
                arguments.arg(row % BUCKET_ROWS);
                own_key(other_keys, ":account");
            }
            Cell::Shared(_) | Cell::Standing(_) => unreachable!("it is plain in every layout"),
            Cell::Record(_, name) => {
                own_key(other_keys, ":receipts");
                arguments.write_arg(name);
            }
            Cell::Shelf(_) => own_key(other_keys, ":receipts"),
            Cell::LogHead => {
                other_keys.arg(self.consumers(partition)).arg(self.events(partition));
            }
        }
    }

    /// Tells what a key holds; nothing if it is another program's, or no user's.
    pub fn reader(&self) -> impl FnMut(&[u8]) -> Option<Found> {
        let (read_month, mut written) = (self.template.reader(), Vec::new());
        move |key| {
            if self.layout == Layout::Keyed
                && let Some((user, month)) = read_month(key)
            {
                self.write_month(&mut written, &user, Partition::of(&user), month);
                return (written == key && month >= Month::FIRST)
                    .then_some(Found::Month(user, month));
            }
            let (tag, name) = str::from_utf8(key)
                .ok()?
                .strip_prefix(OWN_PREFIX)?
                .strip_prefix('{')?
                .split_once("}:")?;
            if let Some(user) = name.strip_suffix(":account").or(name.strip_suffix(":receipts")) {
                return Some(Found::Other(user.parse().ok()?));
            }
            let partition =
                Partition::all().find(|partition| self.partitions[partition.index()].tag == tag)?;
            if let Some(bucket) = name.strip_prefix("accounts:") {
                return Some(Found::Bucket(partition, bucket.parse().ok()?));
            }
            let (month, page) = name.strip_prefix("months:")?.split_once(':')?;
            Some(Found::Page(partition, page.parse().ok()?, month.parse().ok()?))
        }
    }

    pub fn is_packed(&self) -> bool {
        self.layout == Layout::Packed
    }

    fn write_month(&self, key: &mut Vec<u8>, user: &UserId, partition: Partition, month: Month) {
        key.clear();
        self.template.write(key, user, month, &self.partitions[partition.index()].tag);
    }

    fn write_own(&self, key: &mut Vec<u8>, partition: Partition, owner: &str, suffix: &str) {
        key.clear();
        for part in [self.prefix(partition), owner, suffix] {
            key.extend_from_slice(part.as_bytes());
        }
    }

    fn prefix(&self, partition: Partition) -> &str {
        &self.partitions[partition.index()].prefix
    }
}
