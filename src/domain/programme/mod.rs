//! One thing to check in to.

mod amendment;
mod date_text;
mod definition;
mod excuses;
mod faults;
mod milestone;
mod rewards;

pub use definition::{Board, Definition, Freezes, MakeUps, UserAction};
pub use excuses::{Excuse, Excuses, RestPeriod};
pub use milestone::{Milestone, MilestoneKind};
pub use rewards::{Count, Rewards};

use super::{Day, Instant, Invalid, Month, Now, Span, quoted};

/// A programme's place in its store, which never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProgrammeId(pub u16);

impl ProgrammeId {
    pub const DEFAULT: Self = Self(0);
}

/// A definition, with what must be remembered of the earlier ones so that the past stays as it was.
#[derive(Clone, Debug, PartialEq)]
pub struct Programme {
    pub id: ProgrammeId,
    pub key: String,
    /// 0 until it is first saved.
    pub version: u32,
    pub definition: Definition,
    pub excuses: Excuses,
    /// The days that meet a week, each from the week that starts on its date. Earliest first.
    pub weekly_targets: Vec<(Day, u8)>,
    /// Each board, with the version that turned it on.
    pub boards: Vec<(Board, u32)>,
    /// The version since which its users have had timers, if they need them.
    pub timers_since: Option<u32>,
    pub ended_notices_since: Option<Instant>,
    /// The first month that pruning has left writable.
    pub horizon: Month,
}

impl Programme {
    pub const DEFAULT_KEY: &str = "default";
    const MAX_KEY_BYTES: usize = 32;

    /// As it is before its first save.
    pub fn unsaved(id: ProgrammeId, key: &str, horizon: Month) -> Self {
        Self {
            id,
            key: key.to_owned(),
            version: 0,
            definition: Definition::default().completed(key),
            excuses: Excuses::default(),
            weekly_targets: Vec::new(),
            boards: Vec::new(),
            timers_since: None,
            ended_notices_since: None,
            horizon,
        }
    }

    pub fn check_key(key: &str) -> Result<(), Invalid> {
        let is_allowed = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_');
        if key.is_empty() || key.len() > Self::MAX_KEY_BYTES || !key.bytes().all(is_allowed) {
            return Err(Invalid(format!(
                "a programme's key is 1 to {} of a-z, 0-9, - and _, and {} is not",
                Self::MAX_KEY_BYTES,
                quoted(key)
            )));
        }
        Ok(())
    }

    /// Its next version, or why the definition cannot follow the present one.
    pub fn amended(&self, definition: Definition, now: &Now) -> Result<Self, Invalid> {
        amendment::amend(self, definition, now)
    }

    pub fn is_default(&self) -> bool {
        self.id == ProgrammeId::DEFAULT
    }

    pub fn is_weekly(&self) -> bool {
        self.definition.is_weekly()
    }

    /// Whether a check-in could be for this date.
    pub fn is_open_on(&self, date: Day) -> bool {
        !self.definition.archived && self.definition.open_dates().contains(date)
    }

    pub fn max_freezes(&self) -> i32 {
        self.definition.freezes.max.unwrap_or(0)
    }

    /// The signed days that meet this week.
    pub fn target_for(&self, week: Span) -> u32 {
        let earlier = self.weekly_targets.iter().rfind(|(since, _)| *since <= week.from);
        earlier.or(self.weekly_targets.first()).map_or(0, |&(_, days)| days.into())
    }

    /// The version that turned the board on, if it is on.
    pub fn board_since(&self, board: Board) -> Option<u32> {
        self.boards.iter().find(|(on, _)| *on == board).map(|&(_, version)| version)
    }

    /// Whether a write has boards or timers to keep up to date.
    pub fn has_indexes(&self) -> bool {
        !self.boards.is_empty() || self.timers_since.is_some()
    }

    /// The first and last month on which a check-in for a day of this one usually depends.
    pub fn months_for(&self, month: Month) -> (Month, Month) {
        let rewards = &self.definition.rewards;
        let has_streak_prize =
            rewards.milestones.iter().any(|milestone| milestone.kind == MilestoneKind::Streak);
        let looks_back = has_streak_prize || !rewards.resets_monthly() || self.has_indexes();
        (month.plus(-i32::from(looks_back)), month)
    }
}
