//! What one user is taking of the server, and whether they may have more.

use std::time::Duration;

use tokio::time::Instant;

use super::HttpLimits;
use crate::service::{Code, Result};

const SECOND: Duration = Duration::from_secs(1);

/// A rate is kept as the time by which all that the user has taken would have been earned.
pub struct Usage {
    requests_earned_at: Instant,
    work_earned_at: Instant,
    pub requests_under_way: u32,
    /// Those of replies that are being made, or that the client has not read.
    pub reply_bytes: usize,
}

impl Usage {
    pub fn new(now: Instant) -> Self {
        Self { requests_earned_at: now, work_earned_at: now, requests_under_way: 0, reply_bytes: 0 }
    }

    pub fn start_request(&mut self, limits: &HttpLimits, now: Instant) -> Result<()> {
        let HttpLimits { requests_per_second, request_burst, .. } = *limits;
        let interval = SECOND / requests_per_second;
        let earned_at = self.requests_earned_at.max(now) + interval;
        if earned_at > now + interval * request_burst {
            return Err(Code::LimitExceeded.because(format!(
                "a user may send {requests_per_second} requests a second, in bursts of {request_burst}"
            )));
        }
        let most = limits.concurrent_requests_per_user();
        if self.requests_under_way >= most {
            let message = format!("a user may have {most} requests under way");
            return Err(Code::LimitExceeded.because(message));
        }
        self.requests_earned_at = earned_at;
        self.requests_under_way += 1;
        Ok(())
    }

    /// A request's size is known only once work has gone into it. So a user who is within the
    /// limits may send one of any size, and then waits until it is earned.
    pub fn check_room(&mut self, limits: &HttpLimits, now: Instant) -> Result<()> {
        self.work_earned_at = self.work_earned_at.max(now);
        if self.work_earned_at > now + SECOND {
            return Err(Code::LimitExceeded.because(format!(
                "a user's requests may take the work of {} values a second",
                limits.values_per_second
            )));
        }
        if self.reply_bytes > limits.reply_bytes {
            return Err(Code::LimitExceeded.because(format!(
                "a user may have {} bytes of replies unfinished or unread",
                limits.reply_bytes
            )));
        }
        Ok(())
    }

    pub fn add_work(&mut self, values: usize, limits: &HttpLimits) {
        let values = u32::try_from(values).unwrap_or(u32::MAX);
        self.work_earned_at += SECOND * values / limits.values_per_second;
    }

    /// Whether it has earned all that it took.
    pub fn is_settled(&self, now: Instant) -> bool {
        self.requests_earned_at <= now && self.work_earned_at <= now
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMITS: HttpLimits = HttpLimits {
        body_bytes: 1,
        requests_per_second: 10,
        request_burst: 3,
        values_per_second: 100,
        reply_bytes: 1,
        concurrent_requests: 100,
        connections: 1,
        request_timeout: SECOND,
    };

    #[test]
    fn a_burst_is_earned_back_at_the_rate() {
        let start = Instant::now();
        let mut usage = Usage::new(start);
        let mut answered = |millis| {
            let now = start + Duration::from_millis(millis);
            let count = (0..9).filter(|_| usage.start_request(&LIMITS, now).is_ok()).count();
            usage.requests_under_way = 0;
            count
        };
        assert_eq!([0, 99, 100, 300, 60_000].map(&mut answered), [3, 0, 1, 2, 3]);
    }

    #[test]
    fn large_work_is_let_through_once_and_then_waited_for() {
        let start = Instant::now();
        let mut usage = Usage::new(start);
        assert!(usage.check_room(&LIMITS, start).is_ok());
        usage.add_work(500, &LIMITS);
        assert!(usage.check_room(&LIMITS, start + 3 * SECOND).is_err());
        assert!(usage.check_room(&LIMITS, start + 4 * SECOND).is_ok());
        assert!(!usage.is_settled(start + 4 * SECOND));
        assert!(usage.is_settled(start + 5 * SECOND));
    }
}
