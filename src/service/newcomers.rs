//! In a launch, a sign-up wave or a backfill, nearly every write is for a user with nothing stored.
//! While that lasts, a write assumes so and skips its read. Its commit still checks every cell, so
//! a wrong guess costs a round trip and nothing else, and ends the guessing.

use std::sync::atomic::{AtomicU32, Ordering};

/// So many in a row that ordinary traffic, in which most users return, never guesses.
const ENOUGH_IN_A_ROW: u32 = 32;

#[derive(Default)]
pub struct Newcomers {
    in_a_row: AtomicU32,
}

impl Newcomers {
    pub fn are_likely(&self) -> bool {
        self.in_a_row.load(Ordering::Relaxed) >= ENOUGH_IN_A_ROW
    }

    /// Notes what a real read found. A count that is lost in a race does no harm.
    pub fn note(&self, found_nothing: bool) {
        let before = self.in_a_row.load(Ordering::Relaxed);
        self.in_a_row
            .store(if found_nothing { before.saturating_add(1) } else { 0 }, Ordering::Relaxed);
    }
}
