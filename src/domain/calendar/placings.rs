//! Where a standing belongs on its programme's boards, and when it next needs a write of its own.

use std::time::Duration;

use smallvec::SmallVec;

use super::Calendar;
use crate::domain::{Board, Day, Instant, Month, Need, Now, StreakScore};

#[derive(Debug, Default, PartialEq)]
pub struct Placings {
    /// For every board that is kept. A score of 0 is on no board.
    pub scores: SmallVec<[(Board, Option<Month>, u32); 2]>,
    pub timer: Option<Instant>,
    pub streak_score: Option<StreakScore>,
}

impl Placings {
    /// The first and last month that have boards. Some zone may be a month ahead of the server.
    pub fn months(now: &Now) -> (Month, Month) {
        (now.month().plus(-1), now.first_new_date().previous().month())
    }

    pub fn of(calendar: Calendar<'_>) -> Result<Self, Need> {
        let programme = calendar.scene.programme;
        let mut placings = Self::default();
        for &(board, _) in &programme.boards {
            if board == Board::Streak {
                let score = Self::score(calendar, board, None)?;
                placings.scores.push((board, None, score));
                if score > 0 {
                    let ends_at = calendar.streaks().ends_at()?;
                    placings.streak_score =
                        ends_at.map(|ends_at| StreakScore { length: score, ends_at });
                }
                continue;
            }
            let (first, last) = Self::months(calendar.scene.now);
            calendar.months.require(first, last)?;
            for month in first.through(last) {
                let score = Self::score(calendar, board, Some(month))?;
                placings.scores.push((board, Some(month), score));
            }
        }
        let instants = [placings.streak_score.map(|score| score.ends_at), next_notice(calendar)?];
        placings.timer = instants.into_iter().flatten().min();
        Ok(placings)
    }

    /// `month` is for the month boards.
    pub fn score(calendar: Calendar<'_>, board: Board, month: Option<Month>) -> Result<u32, Need> {
        if !calendar.scene.profile.is_on_boards() {
            return Ok(0);
        }
        let Some(month) = month else {
            return Ok(calendar.streaks().live()?.length);
        };
        if board == Board::MonthDays {
            return Ok(calendar.months.signed(month)?.count());
        }
        let since = calendar.scene.programme.board_since(board);
        let counted = since.and_then(|since| calendar.standing.points_in(month, since));
        Ok(counted.map_or(0, |counted| counted.points.max(0) as u32))
    }

    /// The next day to be announced as at risk, and when.
    pub(in crate::domain) fn next_warning(
        calendar: Calendar<'_>,
    ) -> Result<Option<(Day, Instant)>, Need> {
        let Some(hours) = calendar.scene.programme.definition.notices.at_risk_hours else {
            return Ok(None);
        };
        let at_risk = calendar.streaks().next_day_at_risk()?;
        let Some(day) = at_risk.filter(|&day| calendar.standing.warned_on != Some(day)) else {
            return Ok(None);
        };
        let mut at = calendar.scene.end_of(day).minus(Duration::from_hours(hours.into()));
        if day > calendar.today() {
            // Travel can leave a day shorter than its notice.
            at = at.max(calendar.scene.end_of(day.previous()));
        }
        Ok(Some((day, at)))
    }
}

/// A warning, or the end of a step that takes a freeze or the streak.
fn next_notice(calendar: Calendar<'_>) -> Result<Option<Instant>, Need> {
    let (programme, profile) = (calendar.scene.programme, calendar.scene.profile);
    if !programme.definition.has_notices() || profile.is_blocked {
        return Ok(None);
    }
    if let Some((_, at)) = Placings::next_warning(calendar)? {
        return Ok(Some(at));
    }
    if programme.is_weekly() {
        return calendar.streaks().ends_at();
    }
    Ok(calendar.streaks().next_day_at_risk()?.map(|day| calendar.scene.end_of(day)))
}
