//! An index or a set of counters is kept under a number that its name is given, and that is never
//! given again. So one is discarded at a stroke, and what it held is deleted at leisure.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::{
    fault::{DiskResult, Fault},
    key::{Key, Space},
    user_row::Scores,
    view::View,
};
use crate::store::Name;

/// How many keys of a discarded name one transaction deletes.
const KEYS_AT_ONCE: usize = 10_000;

/// What is kept under a number. These numbers are stored too.
#[derive(Clone, Copy)]
pub enum Part {
    /// An empty value, until the name is discarded.
    InUse = 0,
    /// By field.
    Counters = 1,
    /// By score and user id.
    Members = 2,
    /// How many members have each score.
    Histogram = 3,
    /// How many have a score in each band.
    Bands = 4,
}

impl Part {
    pub fn of(self, number: u32) -> Key {
        Space::Named.key().with(number.to_be_bytes()).with([self as u8])
    }
}

fn name_key(name: &Name) -> Key {
    Space::Names.key().with(name)
}

fn last_number_key() -> Key {
    Space::Notes.key().with("last number")
}

/// The numbers that have been discarded, and still have keys.
fn discarded_key() -> Key {
    Space::Notes.key().with("discarded")
}

pub fn number(view: &View, name: &Name) -> DiskResult<Option<u32>> {
    view.decoded(&name_key(name))
}

pub fn all(view: &View) -> DiskResult<Vec<Name>> {
    let entries = view.range(Space::Names.key().and_below())?;
    entries.map(|entry| Name::from_utf8(entry?.0.within_space()).map_err(Fault::damaged)).collect()
}

pub fn discard(view: &mut View, name: &Name) -> DiskResult<()> {
    let Some(number) = number(view, name)? else { return Ok(()) };
    let mut discarded: Vec<u32> = view.decoded(&discarded_key())?.unwrap_or_default();
    discarded.push(number);
    view.draft.put(discarded_key(), &discarded);
    view.draft.set(name_key(name), None);
    view.draft.set(Part::InUse.of(number), None);
    Ok(())
}

/// Deletes some of what has been discarded, by any process, and says whether it found none.
pub fn delete_discarded(view: &mut View) -> DiskResult<bool> {
    let mut discarded: Vec<u32> = view.decoded(&discarded_key())?.unwrap_or_default();
    let Some(number) = discarded.pop() else { return Ok(true) };
    let keys = Space::Named.key().with(number.to_be_bytes()).and_below();
    let first_left = view.range_with_deleted(keys.clone())?.nth(KEYS_AT_ONCE).transpose()?;
    match first_left {
        Some((end, _)) => view.draft.clear(keys.start..end),
        None => {
            view.draft.clear(keys);
            view.draft.put(discarded_key(), &discarded);
        }
    }
    Ok(false)
}

/// The numbers that one batch has looked up.
#[derive(Default)]
pub struct Numbers {
    by_name: HashMap<Name, u32>,
    in_use: HashMap<u32, bool>,
}

impl Numbers {
    pub fn find(&mut self, view: &View, name: &Name) -> DiskResult<Option<u32>> {
        if let Some(&number) = self.by_name.get(name) {
            return Ok(Some(number));
        }
        let found = number(view, name)?;
        if let Some(number) = found {
            self.by_name.insert(name.clone(), number);
        }
        Ok(found)
    }

    pub fn find_or_add(&mut self, view: &mut View, name: &Name) -> DiskResult<u32> {
        if let Some(number) = self.find(view, name)? {
            return Ok(number);
        }
        let number = view.decoded::<u32>(&last_number_key())?.unwrap_or(0) + 1;
        view.draft.put(last_number_key(), &number);
        view.draft.put(name_key(name), &number);
        view.draft.put(Part::InUse.of(number), &());
        Ok(number)
    }

    /// A row keeps its score in a discarded index until it is next written.
    pub fn drop_discarded(&mut self, view: &View, scores: &mut Scores) -> DiskResult<()> {
        for &(number, _) in scores.iter() {
            if let Entry::Vacant(unknown) = self.in_use.entry(number) {
                unknown.insert(view.get(&Part::InUse.of(number))?.is_some());
            }
        }
        scores.retain(|(number, _)| self.in_use[number]);
        Ok(())
    }
}
