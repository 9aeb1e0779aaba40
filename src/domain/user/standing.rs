use std::collections::BTreeMap;

use crate::domain::{Day, Instant, Month, MonthBits, Spans, Today};

/// What a user has in one programme, apart from their signed days.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Standing {
    /// The today of the last write in the programme. The days before it are settled.
    pub open_day: Option<Today>,
    /// The serial of the last excuse that they are settled with.
    pub excuses_known: u32,
    pub freezes: i32,
    pub marks: BTreeMap<Month, Marks>,
    pub pauses: Spans,
    pub pruned: Option<Pruned>,
    /// The keys of the milestones that pay once ever, and have.
    pub paid_once: Vec<String>,
    /// The keys of the milestones that excuses have reached, for the next check-in to pay.
    pub owed: Vec<String>,
    /// Progress towards the goal, on recent days that are not signed.
    pub amounts: Vec<(Day, i32)>,
    pub month_points: Vec<MonthPoints>,
    /// The last date that was announced as at risk.
    pub warned_on: Option<Day>,
    /// As of the last write, if there is a streak board. It spares the board's reader the months.
    pub streak_score: Option<StreakScore>,
}

/// A score on the streak board, and when it runs out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StreakScore {
    pub length: u32,
    pub ends_at: Instant,
}

/// What a month's bitmap cannot say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    pub made_up: MonthBits,
    pub frozen: MonthBits,
    pub revoked: MonthBits,
    /// Set only if excused days helped, since one of those could be taken back and then signed.
    pub was_full: bool,
}

/// What is remembered of pruned months, so that no record is lost and no milestone pays again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pruned {
    pub kept_from: Month,
    pub signed: PrunedDays,
    /// As if revoked days were signed.
    pub with_revoked: PrunedDays,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PrunedDays {
    pub count: u32,
    pub longest_run: u32,
    /// The length of the run that reaches the kept months.
    pub last_run: u32,
}

/// A score on the board of a month's points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MonthPoints {
    pub month: Month,
    /// The version of the programme that turned the board on.
    pub board_since: u32,
    pub points: i32,
    /// The days whose pay is in `points`.
    pub days: MonthBits,
}

impl MonthPoints {
    /// The two months that have boards, and one that the user may have begun before the server.
    pub const MOST_KEPT: usize = 3;
}

impl Standing {
    pub fn marks_in(&self, month: Month) -> Marks {
        self.marks.get(&month).copied().unwrap_or_default()
    }

    /// Whether its last write was made under a clock that was far ahead.
    pub fn was_written_ahead(&self, today: Day) -> bool {
        self.open_day.is_some_and(|open| open.is_far_ahead_of(today))
    }

    /// The score on the streak board, if the last write left one that still holds.
    pub fn streak_score_at(&self, now: Instant) -> Option<u32> {
        self.streak_score.filter(|score| now < score.ends_at).map(|score| score.length)
    }

    pub fn amount_on(&self, date: Day) -> i32 {
        self.amounts.iter().find(|(day, _)| *day == date).map_or(0, |&(_, amount)| amount)
    }

    pub fn points_in(&self, month: Month, board_since: u32) -> Option<&MonthPoints> {
        let mut scores = self.month_points.iter();
        scores.find(|score| score.month == month && score.board_since == board_since)
    }

    pub(in crate::domain) fn edit_marks(&mut self, month: Month, edit: impl FnOnce(&mut Marks)) {
        let mut marks = self.marks_in(month);
        edit(&mut marks);
        if marks == Marks::default() {
            self.marks.remove(&month);
        } else {
            self.marks.insert(month, marks);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Standing, StreakScore};
    use crate::domain::example::{midnight, noon};

    #[test]
    fn a_streak_score_holds_only_until_its_end() {
        let score = StreakScore { length: 9, ends_at: midnight("06-11") };
        let standing = Standing { streak_score: Some(score), ..Standing::default() };
        assert_eq!(standing.streak_score_at(noon("06-10").instant), Some(9));
        assert_eq!(standing.streak_score_at(midnight("06-11")), None);
        assert_eq!(Standing::default().streak_score_at(noon("06-10").instant), None);
    }
}
