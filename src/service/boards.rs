//! Leaderboards and ranks. A board is an index of negated scores, which every write keeps up to date.

use std::cmp::Reverse;

use super::{Call, Catalogue, Code, Result, Scope, Service, Snapshot, names};
use crate::{
    domain::{
        Board, History, Invalid, Month, Need, Now, Participant, Placings, Programme, ProgrammeId,
        UserId,
    },
    store::Name,
};

/// How far a listing looks for streaks that are still live, while timers have many to take off.
const MOST_CHECKED: usize = 16_000;

/// A board that exists.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BoardName {
    pub programme: ProgrammeId,
    board: Board,
    month: Option<Month>,
    index: Name,
}

#[derive(Clone)]
pub struct BoardEntry {
    pub rank: u64,
    pub score: u32,
    pub name: Option<String>,
    pub user: UserId,
}

pub struct Leaders {
    pub entries: Vec<BoardEntry>,
    /// How many users are on the board, where finding the leaders has shown that.
    pub size: Option<u64>,
    /// How many streaks were found in the index that have ended.
    pub ended: u64,
}

impl BoardName {
    pub fn of(
        programme: &Programme,
        board: Board,
        month: Option<Month>,
        now: &Now,
    ) -> Result<Self> {
        let (first, last) = Placings::months(now);
        let month = match (board, month) {
            (Board::Streak, None) => None,
            (Board::Streak, Some(_)) => {
                return Err(Invalid("month is not for the STREAK board".into()).into());
            }
            (_, Some(month)) if month < first || month > last => {
                let cause = format!("month is {month}, and boards are kept from {first} to {last}");
                return Err(Invalid(cause).into());
            }
            (_, month) => Some(month.unwrap_or(now.month())),
        };
        let Some(index) = names::board(programme, board, month) else {
            let (key, name) = (&programme.key, serde_json::json!(board));
            return Err(Invalid(format!("programme {key} does not have {name} in boards")).into());
        };
        Ok(Self { programme: programme.id, board, month, index })
    }

    /// What a user's score is likely to need.
    pub fn likely(&self, now: &Now) -> Need {
        let last = self.month.unwrap_or(now.month());
        Need::of(self.programme, self.month.unwrap_or(last.plus(-1)), last)
    }

    /// Worked out afresh; 0 if the user is not on the board.
    pub fn score(&self, user: Participant<'_>) -> std::result::Result<u32, Need> {
        let calendar = if self.month.is_some() { user.stored_calendar() } else { user.calendar()? };
        Placings::score(calendar, self.board, self.month)
    }
}

impl Service {
    /// The rank that each score has on its board.
    pub async fn ranks(&self, scores: &[(BoardName, u32)]) -> Result<Vec<u64>> {
        let question =
            |(board, score): &(BoardName, u32)| (board.index.clone(), -i64::from(*score));
        let ahead = self.store.count_below(scores.iter().map(question).collect()).await?;
        Ok(ahead.into_iter().map(|ahead| ahead + 1).collect())
    }

    pub async fn board_size(&self, board: &BoardName) -> Result<u64> {
        Ok(self.store.count_below(vec![(board.index.clone(), i64::MAX)]).await?[0])
    }
}

impl Call {
    /// Whether the caller is shown who the other users on a programme's boards are.
    pub fn sees_ids(&self, programme: &Programme) -> bool {
        self.has(Scope::Read) || programme.definition.boards_show_ids
    }

    /// The top of the board. Each user is checked, so a streak is never listed once it has ended.
    pub async fn leaders(
        &self,
        catalogue: &Catalogue,
        board: &BoardName,
        first: usize,
    ) -> Result<Leaders> {
        let programme = catalogue.get(board.programme);
        let is_streak = board.board == Board::Streak;
        let likely = (is_streak && !programme.is_default()).then_some(Need::Standing(programme.id));
        let mut most = first;
        loop {
            let members = self.service.store.first_members(board.index.clone(), most).await?;
            let wanting = |(user, _): &(UserId, i64)| Snapshot::wanting(user.clone(), likely);
            let mut snapshots: Vec<Snapshot> = members.iter().map(wanting).collect();
            let checked = self.service.read_all(&mut snapshots, &self.now, |_, history| {
                let afresh = self.score_if_outdated(history, programme, board)?;
                Ok((afresh, history.profile.board_name.clone()))
            });
            let mut entries = Vec::with_capacity(members.len());
            let found = members.len();
            for ((user, negated), (afresh, name)) in members.into_iter().zip(checked.await?) {
                let score = afresh.unwrap_or(negated.unsigned_abs() as u32);
                entries.push(BoardEntry { rank: 0, score, name, user });
            }
            let on_board = rank(&mut entries, first);
            if entries.len() == first || found < most || most >= MOST_CHECKED {
                let size = (found < most).then_some(on_board as u64);
                return Ok(Leaders { entries, size, ended: (found - on_board) as u64 });
            }
            most = (4 * most).min(MOST_CHECKED);
        }
    }

    /// Ranks these users among themselves.
    pub async fn leaders_among(
        &self,
        catalogue: &Catalogue,
        board: &BoardName,
        ids: &[String],
        first: usize,
    ) -> Result<Leaders> {
        let programme = catalogue.get(board.programme);
        if !self.sees_ids(programme) {
            return Err(Code::Forbidden.because(
                "among needs the daybit:read scope, or a programme with boards_show_ids",
            ));
        }
        let mut users =
            ids.iter().map(|id| id.parse()).collect::<std::result::Result<Vec<UserId>, _>>()?;
        users.iter().try_for_each(|user| self.service.record.admit(user))?;
        users.sort_unstable();
        users.dedup();
        let wanting = |user: &UserId| Snapshot::wanting(user.clone(), [board.likely(&self.now)]);
        let mut snapshots: Vec<Snapshot> = users.iter().map(wanting).collect();
        let scored = self.service.read_all(&mut snapshots, &self.now, |_, history| {
            let score = board.score(history.in_programme(programme, &self.now)?)?;
            Ok((score, history.profile.board_name.clone()))
        });
        let entry = |(user, (score, name))| BoardEntry { rank: 0, score, name, user };
        let mut entries = users.into_iter().zip(scored.await?).map(entry).collect();
        let size = rank(&mut entries, first) as u64;
        Ok(Leaders { entries, size: Some(size), ended: 0 })
    }

    /// Nothing, if the score in the index still holds.
    fn score_if_outdated(
        &self,
        history: &History,
        programme: &Programme,
        board: &BoardName,
    ) -> std::result::Result<Option<u32>, Need> {
        if !history.profile.is_on_boards() {
            return Ok(Some(0));
        }
        if board.board != Board::Streak {
            return Ok(None);
        }
        let user = history.in_programme(programme, &self.now)?;
        // Never the index's score: a write may have ended that streak since the index was read.
        match user.track.standing.streak_score_at(self.now.instant) {
            Some(score) => Ok(Some(score)),
            None => board.score(user).map(Some),
        }
    }
}

/// Leaves the first entries in order, with their ranks. Returns how many had a score.
fn rank(entries: &mut Vec<BoardEntry>, first: usize) -> usize {
    entries.retain(|entry| entry.score > 0);
    entries.sort_by(|one, other| {
        (Reverse(one.score), &one.user).cmp(&(Reverse(other.score), &other.user))
    });
    let on_board = entries.len();
    entries.truncate(first);
    let (mut rank, mut last_score) = (0, 0);
    for (place, entry) in (1..).zip(entries) {
        if entry.score != last_score {
            (rank, last_score) = (place, entry.score);
        }
        entry.rank = rank;
    }
    on_board
}
