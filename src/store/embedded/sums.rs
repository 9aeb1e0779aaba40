//! Counters and histograms: numbers that a batch adds to, and stores once.

use std::ops::Range;

use foldhash::HashMap;

use super::{
    fault::{DiskResult, decode},
    key::Key,
    names::{self, Part},
    view::View,
};
use crate::store::Name;

#[derive(Default)]
pub struct Sums(HashMap<Key, i64>);

impl Sums {
    pub fn add(&mut self, key: Key, amount: i64) {
        let sum = self.0.entry(key).or_default();
        *sum = sum.saturating_add(amount);
    }

    pub fn finish(self, view: &mut View) -> DiskResult<()> {
        for (key, amount) in self.0 {
            if amount == 0 {
                continue;
            }
            match view.decoded::<i64>(&key)?.unwrap_or(0).saturating_add(amount) {
                0 => view.draft.set(key, None),
                sum => view.draft.put(key, &sum),
            }
        }
        Ok(())
    }
}

pub fn counter_key(number: u32, field: u32) -> Key {
    Part::Counters.of(number).with(field.to_be_bytes())
}

pub fn counters(view: &View, name: &Name) -> DiskResult<Vec<(u32, i64)>> {
    let Some(number) = names::number(view, name)? else { return Ok(Vec::new()) };
    let mut counters = Vec::new();
    for entry in view.range(Part::Counters.of(number).and_below())? {
        let (key, sum) = entry?;
        counters.push((u32::from_be_bytes(key.ending()?), decode(&sum)?));
    }
    Ok(counters)
}

pub fn total(view: &View, keys: Range<Key>) -> DiskResult<i64> {
    view.range(keys)?.map(|entry| decode::<i64>(&entry?.1)).sum()
}
