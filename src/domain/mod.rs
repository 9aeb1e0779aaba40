//! What a day, a streak and a point are. Everything here is pure: the time and the programme are
//! arguments, and a rule that lacks a month says so with a [`Need`] instead of reading it.
//!
//! | Folder | Has |
//! | --- | --- |
//! | `time` | dates, months, zones and sets of days |
//! | `programme` | a definition, how it may change, and the days that it excuses |
//! | `user` | what is remembered of a user |
//! | `calendar` | what that means: statuses, streaks, milestones, scores |
//! | [`writes`] | a function for each change, which decides it and stores nothing |

mod calendar;
mod event;
#[cfg(test)]
mod example;
mod programme;
mod time;
mod user;
mod user_id;
mod wallet;
pub mod writes;

pub use calendar::{
    Calendar, DayStatus, ExcuseKind, MonthView, Placings, Run, StreakBreak, Streaks, Tally,
};
pub use event::{Event, EventKind, Setting};
pub use programme::{
    Board, Definition, Excuse, Excuses, Freezes, MakeUps, Milestone, MilestoneKind, Programme,
    ProgrammeId, RestPeriod, Rewards, UserAction,
};
pub use time::{Day, DayRule, Instant, Month, MonthBits, Now, Span, Spans, Today, Weekday, Zone};
pub use user::{
    History, Marks, MonthPoints, Months, Need, Participant, Profile, Pruned, PrunedDays, Standing,
    StreakScore, Track, Travel,
};
pub use user_id::UserId;
pub use wallet::{AdjustStatus, Wallet, WalletChange};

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

/// Refuses a name that is empty, too long, or has a control character.
pub fn check_name(what: &str, text: &str, max_bytes: usize) -> Result<(), Invalid> {
    if text.is_empty() || text.len() > max_bytes || text.contains(char::is_control) {
        return Err(Invalid(format!(
            "{what} is 1 to {max_bytes} bytes with no control character, and {} is not",
            quoted(text)
        )));
    }
    Ok(())
}
