use std::time::Duration;

/// The bounds on the server, and on each user's share of it. docs/running.md says what each bounds.
#[derive(Clone, Copy)]
pub struct HttpLimits {
    pub body_bytes: usize,
    pub requests_per_second: u32,
    pub request_burst: u32,
    pub values_per_second: u32,
    pub reply_bytes: usize,
    pub concurrent_requests: u32,
    pub connections: u32,
    pub request_timeout: Duration,
}

impl HttpLimits {
    /// A user's whole burst may be under way at once, unless it would crowd out other users.
    pub(super) fn concurrent_requests_per_user(&self) -> u32 {
        self.request_burst.min(self.concurrent_requests.div_ceil(4))
    }
}
