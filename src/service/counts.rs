//! How many users have each date signed.
//!
//! Every write adds what it changed to the counters. To count afresh, a pass opens a new *generation*
//! of them, and adds each user as it marks their account. Until a user is marked, their writes add
//! nothing, so each is counted exactly once however the two meet.

use super::{Catalogue, Result, Service, names};
use crate::{
    domain::{Day, Month, MonthBits, Now, ProgrammeId, Span},
    store::Addition,
};

const MONTHS_BEFORE: i32 = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Counts {
    /// The number of the pass that opened it.
    pub generation: u32,
    pub is_complete: bool,
    /// Earlier months were pruned before it was opened, and cannot be counted again.
    pub since: Month,
    /// Those of them that an earlier generation counted, with that generation.
    pub earlier: Vec<(Month, u32)>,
}

impl Counts {
    pub fn complete(generation: u32, since: Month) -> Self {
        Self { generation, is_complete: true, since, earlier: Vec::new() }
    }

    /// The first and last month that are counted. Some zone may be a month ahead of the server.
    pub fn months(now: &Now) -> (Month, Month) {
        (now.month().plus(-MONTHS_BEFORE), now.month().plus(1))
    }

    pub fn reopened(&self, generation: u32, horizon: Month, now: &Now) -> Self {
        let pruned = Self::months(now).0.through(horizon.plus(-1));
        let earlier = pruned.filter_map(|month| Some((month, self.readable(month)?))).collect();
        Self { generation, is_complete: false, since: horizon, earlier }
    }

    /// Whether the counters hold a user whom this was the last pass to mark.
    pub fn includes(&self, pass: u32) -> bool {
        self.is_complete || pass >= self.generation
    }

    /// Whether the pass that is under way may be the one that follows an upgrade.
    pub fn is_first_count(&self) -> bool {
        self.generation == 1 && !self.is_complete
    }

    pub fn is_in_use(&self, generation: u32) -> bool {
        generation >= self.generation || self.earlier.iter().any(|&(_, kept)| kept == generation)
    }

    /// The generation that has all of a month, if one has.
    pub fn readable(&self, month: Month) -> Option<u32> {
        self.generation_of(month).filter(|_| self.is_complete || month < self.since)
    }

    /// The additions that take a user's month from one set of days to another.
    pub fn changes(
        &self,
        id: ProgrammeId,
        month: Month,
        before: MonthBits,
        after: MonthBits,
    ) -> impl Iterator<Item = Addition> + use<> {
        let changed = (after - before) | (before - after);
        let generation = self.generation_of(month);
        changed.numbers().filter_map(move |field| {
            let amount = if after.has(field) { 1 } else { -1 };
            Some(Addition { counters: names::counts(generation?, id, month), field, amount })
        })
    }

    fn generation_of(&self, month: Month) -> Option<u32> {
        if month >= self.since {
            return Some(self.generation);
        }
        self.earlier.iter().find(|(kept, _)| *kept == month).map(|&(_, generation)| generation)
    }
}

impl Service {
    /// For each date, nothing while it is being counted, and before the months that are counted.
    pub async fn signed_counts(
        &self,
        catalogue: &Catalogue,
        id: ProgrammeId,
        span: Span,
        now: &Now,
    ) -> Result<Vec<(Day, Option<u32>)>> {
        let mut counts: Vec<(Day, Option<u32>)> = span.dates().map(|date| (date, None)).collect();
        let counted = span.months().filter(|&month| month >= Counts::months(now).0);
        let (months, names): (Vec<Month>, Vec<_>) = counted
            .filter_map(|month| {
                Some((month, names::counts(catalogue.counts.readable(month)?, id, month)))
            })
            .unzip();
        for (month, sums) in months.into_iter().zip(self.store.counters(names).await?) {
            for date in span.days_of(month).dates(month) {
                let sum =
                    sums.iter().find(|(field, _)| *field == date.number()).map_or(0, |sum| sum.1);
                // Erasing a user takes away days that another program set, counted or not.
                let users = sum.clamp(0, i32::MAX.into()) as u32;
                counts[date.days_since(span.from) as usize].1 = Some(users);
            }
        }
        Ok(counts)
    }
}
