//! A column's different values, in bounded memory.

use std::fmt;

use compact_str::CompactString;
use indexmap::IndexMap;

use super::meaning::Meaning;
use crate::domain::quoted;

/// Each meaning has its own room, so that a late `0` is kept after a thousand other numbers.
const MAX_VALUES_OF_A_MEANING: usize = 32;
const MAX_VALUES_SHOWN: usize = 12;

pub struct Seen {
    pub meaning: Meaning,
    pub first_line: u64,
}

#[derive(Default)]
pub struct Tally {
    values: IndexMap<CompactString, Seen, foldhash::fast::RandomState>,
    counts: [usize; Meaning::COUNT],
    scratch: String,
}

impl Tally {
    pub fn add(&mut self, text: &str, line: u64) {
        if self.values.contains_key(text) {
            return;
        }
        let meaning = Meaning::of(text, &mut self.scratch);
        if !self.is_full_of(meaning) {
            self.counts[meaning as usize] += 1;
            self.values.insert(text.into(), Seen { meaning, first_line: line });
        }
    }

    /// In the order in which the file first has them.
    pub fn values(&self) -> impl Iterator<Item = (&str, &Seen)> {
        self.values.iter().map(|(text, seen)| (text.as_str(), seen))
    }

    pub fn is_constant(&self) -> bool {
        self.values.len() == 1
    }

    pub fn has(&self, meaning: Meaning) -> bool {
        self.counts[meaning as usize] > 0
    }

    /// Whether the column may have more values of this meaning than are kept.
    pub fn is_full_of(&self, meaning: Meaning) -> bool {
        self.counts[meaning as usize] == MAX_VALUES_OF_A_MEANING
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut values: Vec<_> = self.values().collect();
        let has_more = values.len() > MAX_VALUES_SHOWN;
        if has_more {
            // The one 0 among many numbers is what the reader needs to see.
            values.sort_by_key(|(_, seen)| self.counts[seen.meaning as usize]);
            values.truncate(MAX_VALUES_SHOWN);
        }
        let shown: Vec<String> = values.iter().map(|(text, _)| quoted(text)).collect();
        write!(out, "{}{}", shown.join(", "), if has_more { " and more" } else { "" })
    }
}
