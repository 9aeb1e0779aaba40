//! How hard an endpoint is tried, and when an event is tried again.

use std::time::Duration;

use tokio::time::Instant;

const FIRST_WAIT: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_mins(10);
/// A mistaken header must not keep an event for years.
const LONGEST_RETRY_AFTER: Duration = Duration::from_hours(24);

const FIRST_ROOM: usize = 32;
const MOST_ROOM: usize = 256;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

/// The wait for an event that has just failed, after this many earlier failures.
pub fn wait_after(failures: u32, retry_after: Option<Duration>) -> Duration {
    match retry_after {
        Some(wait) => wait.clamp(FIRST_WAIT, LONGEST_RETRY_AFTER),
        None => LONGEST_WAIT.min(FIRST_WAIT.saturating_mul(2_u32.saturating_pow(failures))),
    }
}

/// Each delivery makes room for one more request at a time, and each failure for one fewer. With no
/// room left the endpoint is taken to be down, and gets single probes, ever more slowly.
pub struct Pace {
    room: usize,
    pause: Duration,
    next_probe: Option<Instant>,
}

impl Default for Pace {
    fn default() -> Self {
        Self { room: FIRST_ROOM, pause: FIRST_PAUSE, next_probe: None }
    }
}

impl Pace {
    pub fn room(&self, now: Instant) -> usize {
        match self.next_probe {
            Some(at) => usize::from(at <= now),
            None => self.room,
        }
    }

    pub fn started(&mut self, now: Instant) {
        if self.next_probe.is_some_and(|at| at <= now) {
            self.pause = LONGEST_PAUSE.min(self.pause + self.pause / 4);
            self.next_probe = Some(now + self.pause);
        }
    }

    pub fn succeeded(&mut self) {
        *self = Self { room: (self.room + 1).clamp(FIRST_ROOM, MOST_ROOM), ..Self::default() };
    }

    pub fn failed(&mut self, now: Instant, retry_after: Option<Duration>) {
        self.room = self.room.saturating_sub(1);
        if self.room == 0 {
            let pause = retry_after.unwrap_or_default().clamp(FIRST_PAUSE, LONGEST_WAIT);
            self.next_probe = self.next_probe.max(Some(now + pause));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_double_up_to_ten_minutes_unless_the_endpoint_names_one() {
        let waits = [0, 1, 2, 9, 10, u32::MAX].map(|failures| wait_after(failures, None).as_secs());
        assert_eq!(waits, [1, 2, 4, 512, 600, 600]);
        let named = |seconds| wait_after(5, Some(Duration::from_secs(seconds))).as_secs();
        assert_eq!([0, 3, 3_600, u64::MAX].map(named), [1, 3, 3_600, 86_400]);
    }

    #[test]
    fn an_endpoint_that_is_down_is_probed_until_it_answers() {
        let (mut pace, start) = (Pace::default(), Instant::now());
        let mut requests_by_minute = [0; 3];
        for tenth in 0..1_800 {
            let now = start + Duration::from_millis(100 * tenth);
            for _ in 0..pace.room(now) {
                pace.started(now);
                pace.failed(now, None);
                requests_by_minute[tenth as usize / 600] += 1;
            }
        }
        assert!(requests_by_minute[0] < FIRST_ROOM + 25, "{requests_by_minute:?}");
        assert_eq!(requests_by_minute[1..], [6, 6]);
        pace.succeeded();
        assert_eq!(pace.room(start), FIRST_ROOM);
    }
}
