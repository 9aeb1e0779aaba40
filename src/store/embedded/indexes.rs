//! Indexes. Each member is a key, and their row has the score that leads to it.

use foldhash::HashSet;

use super::{
    draft::Draft,
    fault::{DiskResult, Fault},
    key::{Key, parse_user},
    names::{self, Part},
    sums::{self, Sums},
    user_row::Scores,
    view::View,
};
use crate::{domain::UserId, store::Name};

/// Members are also counted in bands of this many scores, so that a count adds up few numbers.
/// It is part of the format.
const BAND: i64 = 64;
/// How many of an index's first members are kept free of deleted ones.
const FRONT: usize = 128;

/// With its sign flipped, a score's bytes sort as it does.
fn score_key(part: Part, index: u32, score: i64) -> Key {
    part.of(index).with((score ^ i64::MIN).to_be_bytes())
}

pub fn first_members(
    view: &View,
    index: &Name,
    up_to: i64,
    most: usize,
) -> DiskResult<Vec<(UserId, i64)>> {
    let Some(index) = names::number(view, index)? else { return Ok(Vec::new()) };
    let start = Part::Members.of(index);
    let prefix = start.bytes().len();
    let end = score_key(Part::Members, index, up_to).and_below().end;
    let mut members = Vec::new();
    for entry in view.range(start..end)?.take(most) {
        let (key, _) = entry?;
        let parts = key.bytes()[prefix..].split_first_chunk();
        let (score, user) = parts.ok_or_else(|| Fault::damaged("a member has no score"))?;
        members.push((parse_user(user)?, i64::from_be_bytes(*score) ^ i64::MIN));
    }
    Ok(members)
}

pub fn count_below(view: &View, index: &Name, score: i64) -> DiskResult<u64> {
    let Some(index) = names::number(view, index)? else { return Ok(0) };
    let band = score.div_euclid(BAND);
    let lower_bands = Part::Bands.of(index)..score_key(Part::Bands, index, band);
    let own_band =
        score_key(Part::Histogram, index, band * BAND)..score_key(Part::Histogram, index, score);
    Ok((sums::total(view, lower_bands)? + sums::total(view, own_band)?) as u64)
}

/// Moves members, for one batch.
#[derive(Default)]
pub struct Placer {
    /// The indexes in which a member has left a place.
    vacated: HashSet<u32>,
}

impl Placer {
    pub fn place(
        &mut self,
        draft: &mut Draft,
        sums: &mut Sums,
        user: &UserId,
        scores: &mut Scores,
        index: u32,
        new: Option<i64>,
    ) {
        let old = scores.iter().find(|(number, _)| *number == index).map(|(_, score)| *score);
        if old == new {
            return;
        }
        let mut count = |score: i64, amount: i64| {
            sums.add(score_key(Part::Histogram, index, score), amount);
            sums.add(score_key(Part::Bands, index, score.div_euclid(BAND)), amount);
        };
        if let Some(score) = old {
            scores.retain(|(number, _)| *number != index);
            draft.set(score_key(Part::Members, index, score).with_user(user), None);
            count(score, -1);
            self.vacated.insert(index);
        }
        if let Some(score) = new {
            scores.push((index, score));
            draft.put(score_key(Part::Members, index, score).with_user(user), &());
            count(score, 1);
        }
    }

    /// Timers leave from the front, where every read starts. Left to the journal, their deletions
    /// would pile up there, and each read would have to step over them all.
    pub fn finish(self, view: &mut View) -> DiskResult<()> {
        for index in self.vacated {
            let mut deleted = Vec::new();
            let mut members = 0;
            for entry in view.range_with_deleted(Part::Members.of(index).and_below())? {
                match entry? {
                    (key, None) => deleted.push(key),
                    _ if members == FRONT => break,
                    _ => members += 1,
                }
            }
            deleted.into_iter().for_each(|key| view.draft.delete_in_place(key));
        }
        Ok(())
    }
}
