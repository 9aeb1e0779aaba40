//! What a day, a streak and a point are. Everything here is pure: the time and the policy are
//! arguments, and a rule that lacks a month says so with a [`Need`] instead of reading it.

mod account;
mod bitmap;
mod calendar;
mod change;
mod check_in;
mod day;
mod event;
mod history;
mod make_up;
mod milestone;
mod month;
mod policy;
mod streak;
mod upkeep;
mod user_id;
mod wallet;
mod zone;

pub use account::{Account, Marks, Pruned};
pub use bitmap::MonthBits;
pub use calendar::{DayStatus, MonthView, Span, Tally};
pub use change::{Change, Decision, Removal};
pub use check_in::{CheckIn, CheckInStatus, Reward};
pub use day::Day;
pub use event::{Event, EventKind};
pub use history::{History, Need};
pub use make_up::{MakeUp, MakeUpStatus};
pub use milestone::{Milestone, MilestoneKind};
pub use month::Month;
pub use policy::{Freezes, MakeUps, Policy, Rewards};
pub use streak::Run;
pub use user_id::UserId;
pub use wallet::{AdjustStatus, Wallet, WalletChange};
pub use zone::{DayRule, Instant, Now, Today, Zone};

/// A value that is not what its type requires. The text names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(pub String);

/// Quotes a user's text for a message: escaped, and cut so that it cannot flood a reply or a log.
pub fn quoted(text: &str) -> String {
    const MAX_BYTES: usize = 64;
    let shown = &text[..text.floor_char_boundary(MAX_BYTES)];
    let ellipsis = if shown.len() < text.len() { "…" } else { "" };
    format!("{shown:?}{ellipsis}")
}
