//! What comes of trying and saving a programme's definition, and of excusing its days.

use async_graphql::Enum;

use super::{
    int,
    programme::Programme,
    rewards::Reward,
    scalars::{Date, DateTime, Json},
};
use crate::{
    domain::{self, Day, Invalid, Now, ProgrammeId, writes},
    graphql::engine::{Step, enum_output, object},
    service::{self, Version},
};

pub struct ProgrammeVersion(pub Version);

object!(
    /// A definition as it was saved.
    impl ProgrammeVersion {
        /// Its number, from 1.
        fn version(&self) -> i32 {
            int(self.0.version)
        }

        /// When it was saved.
        fn at(&self) -> DateTime {
            DateTime(self.0.at)
        }

        /// The `sub` of the token that saved it; null if it came from a file.
        fn actor(&self) -> Option<String> {
            self.0.actor.clone()
        }

        /// Its settings.
        fn definition(&self) -> Json {
            Json(self.0.definition.clone())
        }
    }
);

pub struct ProgrammePreview(Vec<(Day, writes::Reward)>);

impl ProgrammePreview {
    pub fn of(programme: &domain::Programme, days: i32, now: &Now) -> Step<Self> {
        if days < 1 {
            return Err(Invalid("days must be 1 or more".into()).into());
        }
        Ok(Self(writes::preview(programme, days, now).map_err(service::Error::from)?))
    }
}

object!(
    /// What a definition would pay.
    impl ProgrammePreview {
        /// What a new user with no tier earns by checking in daily, from the later of `from` and today.
        fn days(&self) -> Vec<PreviewDay> {
            self.0.iter().cloned().map(|(date, reward)| PreviewDay { date, reward }).collect()
        }

        /// The points of all those days.
        fn points(&self) -> i32 {
            self.0.iter().map(|(_, reward)| reward.points()).fold(0, i32::saturating_add)
        }
    }
);

pub struct PreviewDay {
    date: Day,
    reward: writes::Reward,
}

object!(
    /// One day of a preview.
    impl PreviewDay {
        /// Which day it is.
        fn date(&self) -> Date {
            Date(self.date)
        }

        /// What its check-in pays.
        fn reward(&self) -> Reward {
            Reward(self.reward.clone())
        }
    }
);

/// How a save ended.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "service::SaveStatus")]
pub enum SaveProgrammeStatus {
    /// It is the programme's new version, and every server follows it.
    Saved,
    /// The programme has this definition already, whatever expectedVersion was.
    Unchanged,
    /// Someone else has saved since expectedVersion, and nothing was saved.
    VersionConflict,
}

enum_output!(SaveProgrammeStatus);

pub struct SaveProgrammePayload {
    pub status: SaveProgrammeStatus,
    pub programme: Option<Programme>,
}

object!(
    /// The result of saveProgramme.
    impl SaveProgrammePayload {
        /// How it ended.
        fn status(&self) -> SaveProgrammeStatus {
            self.status
        }

        /// The programme as it now is, if there is one.
        fn programme(&self) -> Option<Programme> {
            self.programme
        }
    }
);

pub struct ExcusePayload(pub Vec<ProgrammeId>);

object!(
    /// The result of excuseEveryone or cancelExcuse.
    impl ExcusePayload {
        /// The programmes that it was for, after the change, by key.
        fn programmes(&self) -> Vec<Programme> {
            self.0.iter().copied().map(Programme).collect()
        }
    }
);
