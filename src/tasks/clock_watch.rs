//! A clock that is a year ahead makes every streak look ended and every board old. So work that is
//! long overdue, as it also is after a long stop, waits until the clock has run evenly for an hour.

use std::time::{self, Duration};

use crate::domain::Instant;

const PROBATION: Duration = Duration::from_hours(1);
/// A step between two readings that is longer than this is a jump.
const LONGEST_STEP: Duration = Duration::from_hours(24);

#[derive(Default)]
pub struct ClockWatch {
    /// The last reading, and since when there has been no jump.
    seen: Option<(Instant, time::Instant)>,
}

impl ClockWatch {
    /// Takes a reading. It must be given several a day.
    pub fn trusts(&mut self, reading: Instant, now: time::Instant) -> bool {
        let even_since = match self.seen {
            Some((last, since)) if reading <= last.plus(LONGEST_STEP) => since,
            _ => now,
        };
        self.seen = Some((reading, even_since));
        now.duration_since(even_since) >= PROBATION
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_is_trusted_an_hour_after_the_start_and_after_each_jump() {
        const YEAR: i64 = 365 * 86_400;
        let (mut watch, start) = (ClockWatch::default(), time::Instant::now());
        let mut trusts = |minutes: u64, error: i64| {
            let reading = Instant::from(minutes as i64 * 60 + error);
            watch.trusts(reading, start + Duration::from_mins(minutes))
        };
        assert_eq!([trusts(0, 0), trusts(59, 0), trusts(60, 0)], [false, false, true]);
        assert_eq!([trusts(61, YEAR), trusts(120, YEAR), trusts(121, YEAR)], [false, false, true]);
    }
}
