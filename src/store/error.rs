use std::fmt::Display;

const EMPTIED: &str = "the store has been emptied or replaced";

/// Why a store call failed. After a commit, it may or may not have been applied.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{reason}{}{detail}", if detail.is_empty() { "" } else { ": " })]
pub struct StoreError {
    /// Safe to show to a client.
    pub reason: &'static str,
    /// For the operator: it may name an address or a path.
    pub detail: String,
}

impl StoreError {
    pub fn new(reason: &'static str, detail: impl Display) -> Self {
        Self { reason, detail: detail.to_string() }
    }

    pub(super) fn timed_out(detail: impl Display) -> Self {
        Self::new("the store did not answer in time", detail)
    }

    pub(super) fn emptied(detail: impl Display) -> Self {
        Self::new(EMPTIED, detail)
    }

    pub(super) fn is_emptied(&self) -> bool {
        self.reason == EMPTIED
    }

    pub fn damaged(detail: impl Display) -> Self {
        Self::new("the store holds a value that daybit cannot read", detail)
    }
}
