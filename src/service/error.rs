use std::{fmt, sync::Arc};

use crate::{
    domain::{Invalid, Need},
    store::StoreError,
};

pub type Result<T> = std::result::Result<T, Error>;

/// What a client finds in `extensions.code`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    Unauthenticated,
    Forbidden,
    BadUserInput,
    IdempotencyConflict,
    LimitExceeded,
    Unavailable,
    BadRequest,
    ParseFailed,
    ValidationFailed,
    PersistedQueryNotFound,
    Internal,
}

impl Code {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Unauthenticated => "UNAUTHENTICATED",
            Self::Forbidden => "FORBIDDEN",
            Self::BadUserInput => "BAD_USER_INPUT",
            Self::IdempotencyConflict => "IDEMPOTENCY_CONFLICT",
            Self::LimitExceeded => "LIMIT_EXCEEDED",
            Self::Unavailable => "UNAVAILABLE",
            Self::BadRequest => "BAD_REQUEST",
            Self::ParseFailed => "GRAPHQL_PARSE_FAILED",
            Self::ValidationFailed => "GRAPHQL_VALIDATION_FAILED",
            Self::PersistedQueryNotFound => "PERSISTED_QUERY_NOT_FOUND",
            Self::Internal => "INTERNAL_SERVER_ERROR",
        }
    }

    pub fn because(self, message: impl Into<String>) -> Error {
        self.with_detail(message, "")
    }

    /// The client gets the message, and only the log gets the detail.
    pub fn with_detail(self, message: impl Into<String>, detail: impl fmt::Display) -> Error {
        Error(Arc::new(Parts { code: self, message: message.into(), detail: detail.to_string() }))
    }
}

#[derive(Clone, Debug)]
pub struct Error(Arc<Parts>);

#[derive(Debug)]
struct Parts {
    code: Code,
    message: String,
    detail: String,
}

impl Error {
    pub fn code(&self) -> Code {
        self.0.code
    }

    /// Names the cause, and never an address or a secret.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

/// For the operator, with the detail.
impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Parts { message, detail, .. } = &*self.0;
        write!(out, "{message}{}{detail}", if detail.is_empty() { "" } else { ": " })
    }
}

impl std::error::Error for Error {}

impl From<Invalid> for Error {
    fn from(Invalid(cause): Invalid) -> Self {
        Code::BadUserInput.because(cause)
    }
}

/// For a rule that was given all of a user, and so should lack nothing.
impl From<Need> for Error {
    fn from(need: Need) -> Self {
        Code::Internal.with_detail("the server could not load all that a rule needs", need)
    }
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        Code::Unavailable.with_detail(error.reason, error.detail)
    }
}
