use serde::{Deserialize, Serialize};

use super::{Day, History, Month, MonthBits, MonthView, Need, Span, Tally, WalletChange};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MilestoneKind {
    Streak,
    MonthStreak,
    MonthCount,
    FullMonth,
}

/// A prize for reaching a number of days. Receipts keep a copy, since the policy may change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Milestone {
    pub key: String,
    pub kind: MilestoneKind,
    pub days: Option<u32>,
    #[serde(default)]
    pub repeat: bool,
    #[serde(default)]
    pub points: i32,
    #[serde(default)]
    pub freezes: i32,
    #[serde(default)]
    pub make_up_cards: i32,
}

impl Milestone {
    pub(super) fn prize(&self) -> WalletChange {
        let Self { points, freezes, make_up_cards, .. } = *self;
        WalletChange { points, freezes, make_up_cards }
    }

    /// What is wrong with the milestone, if anything, as the setting and the cause.
    pub(super) fn fault(&self) -> Option<&'static str> {
        use MilestoneKind::{FullMonth, MonthCount, MonthStreak, Streak};
        Some(match (self.kind, self.days) {
            _ if self.key.is_empty() => "key must not be empty",
            (FullMonth, Some(_)) => "days must be left out of a full_month milestone",
            (Streak | MonthStreak | MonthCount, None) => "days is missing",
            (_, Some(0)) => "days must be 1 or more",
            (MonthStreak | MonthCount, Some(32..)) => "days can never be reached in a month",
            (Streak, Some(36_601..)) => "days can never be reached in a lifetime",
            (MonthStreak | MonthCount | FullMonth, _) if self.repeat => {
                "repeat is for streak milestones; the others already pay every month"
            }
            _ if self.points < 0 => "points must not be negative",
            _ if self.freezes < 0 => "freezes must not be negative",
            _ if self.make_up_cards < 0 => "make_up_cards must not be negative",
            _ => return None,
        })
    }

    /// How many times signing this unsigned day reaches the milestone.
    pub(super) fn times_reached(&self, history: &History, date: Day) -> Result<u32, Need> {
        let before = history.month(date.month())?;
        let after = MonthView { signed: before.signed | MonthBits::day(date.number()), ..before };
        let days = self.days.unwrap_or(date.month().length());
        let first_reaches = |before: u32, after: u32| u32::from(before < days && days <= after);
        Ok(match self.kind {
            MilestoneKind::MonthStreak => {
                first_reaches(before.tally().longest_run, after.tally().longest_run)
            }
            MilestoneKind::MonthCount | MilestoneKind::FullMonth => {
                first_reaches(before.signed.count(), after.signed.count())
            }
            MilestoneKind::Streak => {
                let (left, right) =
                    (history.unpruned_run_before(date)?, history.run_from(date.next())?);
                let joined = left + 1 + right;
                // A frozen day has already joined its two sides.
                let was_frozen = before.frozen.has(date.number());
                let (left, right) = if was_frozen { (left + right, 0) } else { (left, right) };
                if self.repeat {
                    joined / days - left / days - right / days
                } else if first_reaches(left.max(right), joined) == 0 {
                    0
                } else {
                    first_reaches(history.longest_run_ever()?, joined)
                }
            }
        })
    }
}

impl History {
    /// The run that ends the day before `date`, with any part of it that was pruned.
    fn unpruned_run_before(&self, date: Day) -> Result<u32, Need> {
        let run = self.run_to(date.previous())?;
        let start = run.start.unwrap_or(date);
        let pruned = self.account.pruned.filter(|pruned| pruned.kept_from.first_day() == start);
        Ok(run.length + pruned.map_or(0, |pruned| pruned.last_run))
    }

    fn longest_run_ever(&self) -> Result<u32, Need> {
        Ok(self.tally_since_pruning(self.today.date.month())?.longest_run)
    }

    /// Tallies all history up to the end of a month, carrying on from what was pruned.
    pub(super) fn tally_since_pruning(&self, last: Month) -> Result<Tally, Need> {
        let Some(pruned) = self.account.pruned else {
            return self.tally(Span::months(Month::FIRST, last));
        };
        let (longest_run, last_run) = (pruned.longest_run, pruned.last_run);
        self.require(pruned.kept_from, last)?;
        let start = Tally { longest_run, last_run, ..Tally::default() };
        let mut months = pruned.kept_from.through(last);
        months.try_fold(start, |tally, month| Ok(tally.and(self.month(month)?)))
    }
}
