//! The writes that a request can make to a user: who may make each, and which rule decides it.
//!
//! Whatever depends on a programme is checked while deciding, when the catalogue is known to be the
//! latest, and a repeat has already been answered with its first result.

mod days;
mod revoke;
mod settings;

use compact_str::CompactString;

pub use self::{
    days::{CheckInCall, MakeUpCall, PauseCall},
    revoke::RevokeCall,
    settings::{ADJUST_WALLET, AdjustWallet},
};
use super::{Call, Code, Result, Snapshot, commit::Cause, write::Write};
use crate::domain::{Invalid, Month, Need, Programme, UserId};

const MAX_REASON_BYTES: usize = 1_024;

/// Whom a write is for, and in which programme.
#[derive(Clone)]
pub struct Target {
    pub user_id: Option<CompactString>,
    pub programme: CompactString,
}

impl Target {
    /// For an idempotency key's digest.
    fn other_programme(&self) -> Option<&str> {
        Some(self.programme.as_str()).filter(|&key| key != Programme::DEFAULT_KEY)
    }
}

impl Call {
    /// A write that starts by loading what one for a day of this month is likely to need.
    fn write_in<T>(
        &self,
        user: UserId,
        key: &str,
        month: Month,
        reason: Option<String>,
    ) -> Write<T> {
        let likely = self.service.catalogue().find(key).map(|programme| {
            let (first, last) = programme.months_for(month);
            Need::of(programme.id, first, last)
        });
        Write::new(Snapshot::wanting(user, likely), Cause::of(self, reason))
    }
}

fn check_reason(reason: Option<&str>) -> Result<()> {
    if reason.is_some_and(|reason| reason.len() > MAX_REASON_BYTES) {
        return Err(
            Code::LimitExceeded.because(format!("reason is longer than {MAX_REASON_BYTES} bytes"))
        );
    }
    Ok(())
}

pub(super) fn check_required_reason(reason: &str) -> Result<()> {
    if reason.trim().is_empty() {
        return Err(Invalid("reason must not be empty".into()).into());
    }
    check_reason(Some(reason))
}
