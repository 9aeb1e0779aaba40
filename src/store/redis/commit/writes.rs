//! What a batch writes once its guards have held, in the lists that commit.lua describes.

use foldhash::HashSet;

use crate::{
    domain::Instant,
    store::{
        KEPT_FOR_EVER,
        redis::{
            call::KeyNumber,
            commands::Commands,
            list::List,
            packed::{PAGE_PADDING_BIT, to_slot},
        },
    },
};

/// Erasing deletes hundreds of months, of which few exist. One EXISTS rules out this many.
const MONTHS_PER_SWEEP: usize = 16;
/// A thousand years. Redis refuses a TTL that is very much longer.
const LONGEST_LIFETIME_SECONDS: i64 = 1_000 * 366 * 86_400;

/// What commit.lua runs, of its own accord, for each shelving and each sweep.
const SHELVING_COMMANDS: [&str; 6] =
    ["EXISTS", "EXPIRE", "EXPIRETIME", "PERSIST", "HRANDFIELD", "HDEL"];
const SWEEP_COMMANDS: [&str; 5] = ["EXISTS", "TYPE", "UNLINK", "BITFIELD", "BITPOS"];

struct Lifetime {
    written_at: i64,
    last_expiry: i64,
}

struct Sweep {
    first: KeyNumber,
    last: KeyNumber,
    months: usize,
    /// In the packed layout.
    slot_offset: Option<u64>,
}

#[derive(Default)]
pub struct Writes {
    pub commands: Commands,
    pub appends: Commands,
    rewrites: List,
    shelvings: Commands,
    /// One for each shelving.
    lifetimes: Vec<Lifetime>,
    sweeps: Vec<Sweep>,
    padded_pages: HashSet<KeyNumber>,
}

impl Writes {
    pub fn put_string(&mut self, key: KeyNumber, value: &[u8]) {
        self.commands.join_key("MSET", key).1.text(value);
    }

    pub fn put_keeping_ttl(&mut self, key: KeyNumber, value: &[u8]) {
        self.rewrites.number(key).text(value);
    }

    pub fn unlink(&mut self, key: KeyNumber) {
        self.commands.join_key("UNLINK", key);
    }

    /// Makes a page that may be new its full size, since one that is left to grow takes twice that.
    pub fn pad_page(&mut self, page: KeyNumber) {
        if self.padded_pages.insert(page) {
            let (_, words) = self.commands.join("BITFIELD", page);
            words.text("SET").text("u1").digits(PAGE_PADDING_BIT).text("0");
        }
    }

    pub fn put_slot(&mut self, page: KeyNumber, offset: u64, bitmap: &[u8]) {
        let (_, words) = self.commands.join("BITFIELD", page);
        words.text("SET").text("u31").digits(offset).digits(to_slot(bitmap));
    }

    pub fn put_record(&mut self, shelf: KeyNumber, name: &[u8], value: &[u8], at: Instant) {
        let (place, words) = self.shelvings.join("HSET", shelf);
        words.text(name).text(value);
        let expiry = value.first_chunk().map_or(KEPT_FOR_EVER, |&bytes| i64::from_be_bytes(bytes));
        match self.lifetimes.get_mut(place.command) {
            Some(lifetime) => lifetime.last_expiry = lifetime.last_expiry.max(expiry),
            None => {
                self.lifetimes.push(Lifetime { written_at: at.unix_seconds(), last_expiry: expiry })
            }
        }
    }

    /// Deletes a month that may not exist, and leaves a key of another type alone.
    pub fn sweep(&mut self, key: KeyNumber, slot_offset: Option<u64>) {
        match self.sweeps.last_mut() {
            Some(sweep)
                if key.follows(sweep.last)
                    && sweep.slot_offset == slot_offset
                    && sweep.months < MONTHS_PER_SWEEP =>
            {
                sweep.last = key;
                sweep.months += 1;
            }
            _ => self.sweeps.push(Sweep { first: key, last: key, months: 1, slot_offset }),
        }
    }

    /// commit.lua's lists, from `rights` on.
    pub fn finish(&self) -> [List; 7] {
        let mut lifetimes = List::default();
        for Lifetime { written_at, last_expiry } in &self.lifetimes {
            lifetimes.digits(*written_at);
            match last_expiry.saturating_sub(*written_at) {
                LONGEST_LIFETIME_SECONDS.. => lifetimes.nothing(),
                seconds => lifetimes.digits(seconds.max(1)),
            };
        }

        let mut sweeps = List::default();
        for Sweep { first, last, slot_offset, .. } in &self.sweeps {
            sweeps.number(*first).number(*last);
            match slot_offset {
                Some(offset) => sweeps.digits(*offset),
                None => sweeps.nothing(),
            };
        }
        [
            self.rights(),
            self.commands.to_list(),
            self.rewrites.clone(),
            self.shelvings.to_list(),
            lifetimes,
            sweeps,
            self.appends.to_list(),
        ]
    }

    /// Redis has checked the rights to the keys before the script starts, and SET is its first write.
    fn rights(&self) -> List {
        let lists = [&self.commands, &self.shelvings, &self.appends];
        let mut names: HashSet<&str> = lists.into_iter().flat_map(Commands::names).collect();
        if !self.shelvings.is_empty() {
            names.extend(SHELVING_COMMANDS);
        }
        if !self.sweeps.is_empty() {
            names.extend(SWEEP_COMMANDS);
        }
        let mut samples = Commands::default();
        for name in names {
            let (_, words) = samples.add(name, KeyNumber::HEADER);
            for _ in 0..fewest_words_after_key(name) {
                words.text("0");
            }
        }
        samples.to_list()
    }
}

fn fewest_words_after_key(command: &str) -> usize {
    match command {
        "HSET" | "HINCRBY" | "ZADD" => 2,
        "MSET" | "HDEL" | "ZREM" | "SADD" | "RPUSH" | "EXPIRE" | "BITPOS" => 1,
        _ => 0,
    }
}
