//! Why one attempt at a command failed, and what to do about it.

use deadpool_redis::redis::{ErrorKind, ParsingError, RedisError, ServerErrorKind};

use super::address::Host;
use crate::store::StoreError;

/// The reason given when Redis is there and says no.
pub const REFUSED: &str = "the store refused the call";
pub const SLOT_MOVING: &str = "the store is moving a slot that this call needs";

pub enum Miss {
    Redis(RedisError),
    TooFewReplicas { primary: Host, confirmed: u32, wanted: u32 },
}

impl Miss {
    /// Whether the same command may succeed a moment later, perhaps on another node.
    pub fn is_transient(&self) -> bool {
        matches!(self, Self::TooFewReplicas { .. })
            || self.is_slot_moving()
            || self.needs_new_route()
    }

    pub fn is_slot_moving(&self) -> bool {
        matches!(self, Self::Redis(error) if matches!(error.code(), Some("ASK" | "TRYAGAIN")))
    }

    pub fn needs_new_route(&self) -> bool {
        use ServerErrorKind::{ClusterDown, Moved};
        let Self::Redis(error) = self else { return false };
        matches!(error.kind(), ErrorKind::Server(Moved | ClusterDown))
            || self.needs_new_connection()
    }

    pub fn needs_new_connection(&self) -> bool {
        use ServerErrorKind::{BusyLoading, MasterDown, NoScript, ReadOnly};
        let Self::Redis(error) = self else { return false };
        error.is_io_error()
            || matches!(
                error.kind(),
                ErrorKind::Server(BusyLoading | MasterDown | ReadOnly | NoScript)
            )
            || matches!(error.code(), Some("UNBLOCKED" | "BUSY"))
    }

    pub fn to_error(&self) -> StoreError {
        match self {
            Self::TooFewReplicas { primary, confirmed, wanted } => StoreError::new(
                "too few replicas confirmed the write in time",
                format!("{confirmed} of {wanted} for {primary}"),
            ),
            Self::Redis(error) => match error.code() {
                _ if self.is_slot_moving() => StoreError::new(SLOT_MOVING, error),
                Some("READONLY") => StoreError::new("the store has no primary", error),
                Some("OOM") => StoreError::new("the store is out of memory", error),
                _ if self.is_transient() => StoreError::timed_out(error),
                _ => StoreError::new(REFUSED, error),
            },
        }
    }
}

impl From<RedisError> for Miss {
    fn from(error: RedisError) -> Self {
        Self::Redis(error)
    }
}

impl From<ParsingError> for Miss {
    fn from(error: ParsingError) -> Self {
        Self::Redis(error.into())
    }
}
