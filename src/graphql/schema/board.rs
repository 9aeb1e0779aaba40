use std::sync::Arc;

use async_graphql::Enum;

use super::{int, scalars::YearMonth, standing::Standing, user::User};
use crate::{
    domain::{self, Invalid, ProgrammeId},
    graphql::engine::{Execution, Id, Step, enum_input, enum_output, object},
    service::{self, BoardName, Code, Leaders},
};

const MOST_AMONG: usize = 1_000;
/// What counting an index's members weighs against a request's limit on months.
const MONTHS_PER_COUNT: usize = 5;

/// What a board ranks users by.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "domain::Board")]
pub enum Board {
    /// The live streak.
    Streak,
    /// A month's signed days.
    MonthDays,
    /// What a month's check-ins and make-ups have paid since the board was turned on.
    MonthPoints,
}

enum_output!(Board);
enum_input!(Board);

impl Board {
    pub fn named(
        self,
        execution: &Execution,
        id: ProgrammeId,
        month: Option<YearMonth>,
    ) -> Step<BoardName> {
        let month = month.map(|month| month.0);
        Ok(BoardName::of(execution.programme(id), self.into(), month, &execution.call.now)?)
    }
}

pub struct Leaderboard {
    board: BoardName,
    leaders: Arc<Leaders>,
    /// Whether it comes from the board's index, and not from the users themselves.
    is_indexed: bool,
}

impl Leaderboard {
    pub fn of(
        execution: &mut Execution,
        board: BoardName,
        first: i32,
        among: Option<Vec<Id>>,
    ) -> Step<Self> {
        if first < 1 {
            return Err(Invalid("first must be 1 or more".into()).into());
        }
        let among: Option<Vec<String>> =
            among.map(|ids| ids.into_iter().map(|id| id.0.into()).collect());
        let users = among.as_ref().map_or(first as usize, Vec::len);
        if users > MOST_AMONG {
            let cause =
                format!("leaderboard(among:) has {users} ids, and the most is {MOST_AMONG}");
            return Err(Code::LimitExceeded.because(cause).into());
        }
        let (is_indexed, asked) = (among.is_none(), board.clone());
        let question = (board.clone(), first, among.clone());
        let months = MONTHS_PER_COUNT + users / 4;
        let leaders = execution.look_up(&question, months, |call, catalogue| async move {
            match among {
                Some(ids) => call.leaders_among(&catalogue, &asked, &ids, first as usize).await,
                None => call.leaders(&catalogue, &asked, first as usize).await,
            }
        })?;
        Ok(Self { board, leaders, is_indexed })
    }
}

object!(
    /// The top of a board.
    impl Leaderboard {
        /// Best first. Equal scores share a rank, and are listed by the bytes of their ids.
        fn entries(&self) -> Vec<BoardEntry> {
            let programme = self.board.programme;
            self.leaders
                .entries
                .iter()
                .map(|entry| BoardEntry { programme, entry: entry.clone() })
                .collect()
        }

        /// How many users are on it.
        fn size(&self, execution: &mut Execution) -> Step<i32> {
            if let Some(size) = self.leaders.size {
                return Ok(int(size));
            }
            let board = self.board.clone();
            let indexed = execution.look_up(
                &("size", &self.board),
                MONTHS_PER_COUNT,
                |call, _| async move { call.service.board_size(&board).await },
            )?;
            Ok(int(indexed
                .saturating_sub(self.leaders.ended)
                .max(self.leaders.entries.len() as u64)))
        }

        /// False while it is being filled or rebuilt.
        fn complete(&self, execution: &mut Execution) -> bool {
            !(self.is_indexed && execution.catalogue.is_rebuilding(self.board.programme))
        }
    }
);

pub struct BoardEntry {
    programme: ProgrammeId,
    entry: service::BoardEntry,
}

impl BoardEntry {
    /// The score is worked out from the user, so it includes a write that has just been made.
    pub fn of(
        standing: Standing,
        execution: &mut Execution,
        by: Board,
        month: Option<YearMonth>,
    ) -> Step<Option<Self>> {
        let board = by.named(execution, standing.programme, month)?;
        let (score, name) = standing.ask_of_late(execution, |user| {
            Ok((board.score(user)?, user.history.profile.board_name.clone()))
        })?;
        if score == 0 {
            return Ok(None);
        }
        let (question, ranks) = (("rank", board.clone(), score), execution.ranks());
        let rank =
            *execution.look_up(&question, MONTHS_PER_COUNT, |_, _| ranks.of(board, score))?;
        let user = standing.user.user_id(execution).clone();
        let entry = service::BoardEntry { rank, score, name, user };
        Ok(Some(Self { programme: standing.programme, entry }))
    }

    fn shows_id(&self, execution: &Execution) -> bool {
        let call = &execution.call;
        call.may_read(&self.entry.user) || call.sees_ids(execution.programme(self.programme))
    }
}

object!(
    /// A user's place on a board.
    impl BoardEntry {
        /// 1 more than the number of users with a higher score.
        fn rank(&self) -> i32 {
            int(self.entry.rank)
        }

        /// Days, weeks or points.
        fn score(&self) -> i32 {
            int(self.entry.score)
        }

        /// The user's boardName.
        fn name(&self) -> Option<String> {
            self.entry.name.clone()
        }

        /// For a plain token, null for other users unless the programme has boards_show_ids.
        fn user_id(&self, execution: &mut Execution) -> Option<Id> {
            self.shows_id(execution).then(|| self.entry.user.as_str().into())
        }

        /// Null, with no error, for a user whom the token may not read. On a subgraph, a reference wherever userId shows.
        fn user(&self, execution: &mut Execution) -> Option<User> {
            let user = self.entry.user.clone();
            if execution.call.may_read(&user) {
                return Some(User(execution.histories.handle(user)));
            }
            let is_reference = execution.is_subgraph && self.shows_id(execution);
            is_reference.then(|| User(execution.histories.forbidden(user)))
        }
    }
);
