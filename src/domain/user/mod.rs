mod history;
mod months;
mod participant;
mod profile;
mod standing;

pub use history::{History, Track};
pub use months::Months;
pub use participant::{Participant, Scene};
pub use profile::{Profile, Travel};
pub use standing::{Marks, MonthPoints, Pruned, PrunedDays, Standing, StreakScore};

use super::{Month, ProgrammeId};

/// What a rule must have before it can answer. The caller loads it and asks again.
///
/// Months are the default programme's, since another's standing comes with all of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{self:?} has not been loaded")]
pub enum Need {
    /// Every month from the first to the second.
    Months(Month, Month),
    /// This month and an unknown number before it: a run reaches back that far.
    RunFrom(Month),
    Standing(ProgrammeId),
    /// The standing in each programme that the user has joined.
    Standings,
}

impl Need {
    /// What it takes to have these months of a programme.
    pub fn of(programme: ProgrammeId, first: Month, last: Month) -> Self {
        if programme == ProgrammeId::DEFAULT {
            Self::Months(first, last)
        } else {
            Self::Standing(programme)
        }
    }
}
