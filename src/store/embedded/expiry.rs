//! Drops the records whose time has passed. Each write looks at the next few, in the order of
//! their keys, so that those which go share a page.
//!
//! A writer's clock may be a year ahead. So the store has a clock of its own, which follows the
//! writers' but at no more than twice the speed of real time, and a record goes when both agree.

use std::time;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::{
    fault::DiskResult,
    key::{Key, Space},
    shelves::SPACES,
    view::View,
};
use crate::domain::Instant;

/// Several are looked at for each one written, so that expired records never pile up.
const LOOKS_PER_RECORD: usize = 4;
const LOOKS_PER_BATCH: usize = 16;

/// How far the sweep has come. Times are Unix seconds.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Sweep {
    clock: Clock,
    /// Which of the shelves it is on, and the next key there.
    shelf: usize,
    next: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Clock {
    /// The first write sets it, to no later than this.
    Unset {
        latest: i64,
    },
    At(i64),
}

impl Sweep {
    pub fn key() -> Key {
        Space::Notes.key().with("sweep")
    }

    pub fn starting_by(latest: i64) -> Self {
        Self { clock: Clock::Unset { latest }, shelf: 0, next: Vec::new() }
    }
}

#[derive(Default)]
pub struct Sweeper {
    /// What the store's clock read, and since when this process has known it to.
    seen: Mutex<Option<(i64, time::Instant)>>,
}

impl Sweeper {
    pub fn sweep(&self, view: &mut View, at: Instant, records_written: usize) -> DiskResult<()> {
        let stored: Option<Sweep> = view.decoded(&Sweep::key())?;
        let mut sweep = stored.clone().unwrap_or(Sweep::starting_by(i64::MAX));
        let clock = self.tick(sweep.clock, at.unix_seconds(), time::Instant::now());
        sweep.clock = Clock::At(clock);
        let now = clock.min(at.unix_seconds());

        let mut looks = LOOKS_PER_BATCH + LOOKS_PER_RECORD * records_written;
        let mut expired = Vec::new();
        'shelves: for _ in SPACES {
            let all = SPACES[sweep.shelf % SPACES.len()].key().and_below();
            for entry in view.range(all.start.with(&sweep.next)..all.end)? {
                let (key, value) = entry?;
                if looks == 0 {
                    sweep.next = key.within_space().to_vec();
                    break 'shelves;
                }
                looks -= 1;
                if value.first_chunk().is_some_and(|expiry| i64::from_be_bytes(*expiry) < now) {
                    expired.push(key);
                }
            }
            sweep.shelf = (sweep.shelf + 1) % SPACES.len();
            sweep.next.clear();
        }
        expired.into_iter().for_each(|key| view.draft.delete_in_place(key));
        if stored.as_ref() != Some(&sweep) {
            view.draft.put(Sweep::key(), &sweep);
        }
        Ok(())
    }

    /// Moves the store's clock towards the writer's.
    fn tick(&self, clock: Clock, writers: i64, now: time::Instant) -> i64 {
        let mut seen = self.seen.lock();
        let mut reading = match clock {
            Clock::Unset { latest } => writers.min(latest),
            Clock::At(reading) => reading,
        };
        // If another process has moved it, that one has used the time since.
        if let Some((known, since)) = *seen
            && known == reading
        {
            let most = (2 * now.duration_since(since)).as_secs() as i64;
            if most < 2 {
                return reading;
            }
            reading = writers.clamp(reading - most, reading + most);
        }
        *seen = Some((reading, now));
        reading
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    const YEAR: i64 = 365 * 86_400;

    #[test]
    fn the_clock_follows_a_writer_at_twice_real_time_at_most() {
        let sweeper = Sweeper::default();
        let start = time::Instant::now();
        let after = |seconds| start + Duration::from_secs(seconds);
        assert_eq!(sweeper.tick(Clock::Unset { latest: i64::MAX }, 1_000, start), 1_000);
        assert_eq!(sweeper.tick(Clock::At(1_000), 1_600, after(600)), 1_600);
        assert_eq!(sweeper.tick(Clock::At(1_600), YEAR, after(610)), 1_620);
        assert_eq!(sweeper.tick(Clock::At(1_620), 0, after(620)), 1_600);
        // Another process has kept the time for a day.
        assert_eq!(sweeper.tick(Clock::At(88_000), YEAR, after(87_000)), 88_000);
    }

    #[test]
    fn a_new_process_starts_from_the_stored_clock() {
        let now = time::Instant::now();
        assert_eq!(Sweeper::default().tick(Clock::At(1_000), YEAR, now), 1_000);
        assert_eq!(Sweeper::default().tick(Clock::Unset { latest: 1_000 }, YEAR, now), 1_000);
    }
}
