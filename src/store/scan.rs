//! What a store tells of its users when it is gone through.

use smallvec::SmallVec;

use crate::domain::{Month, UserId};

/// A user who has something stored, and the default programme's months that they have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listed {
    pub user: UserId,
    /// Earliest first.
    pub months: SmallVec<[Month; 4]>,
}

/// One step of a walk over the users, which any process can carry on from its checkpoint.
pub struct Sightings {
    /// A thousand or so at most, each once here and perhaps again in another step.
    pub users: Vec<UserId>,
    /// Nothing, at the end.
    pub checkpoint: Option<Vec<u8>>,
    /// Roughly how much of the walk is done, from 0 to 1.
    pub progress: f64,
}
