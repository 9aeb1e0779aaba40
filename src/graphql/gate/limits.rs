use crate::service::{Code, Error, Result};

/// The bounds on one request. docs/running.md says what each one bounds.
#[derive(Clone, Copy)]
pub struct GraphqlLimits {
    pub body_bytes: usize,
    pub nesting: usize,
    pub document_tokens: usize,
    pub mutation_fields: usize,
    pub values: usize,
    pub scoped_values: usize,
    pub months: usize,
    pub scoped_months: usize,
}

impl GraphqlLimits {
    /// Deeper documents could overflow the stack.
    pub const MAX_NESTING: usize = 100;

    pub(super) fn too_deep(&self) -> Error {
        Code::LimitExceeded
            .because(format!("the request nests more than {} levels deep", self.nesting))
    }

    /// Fragments and variables repeat an argument at no cost in the body, so there is a bound on
    /// all arguments as they would be written out.
    pub(super) fn check_argument_bytes(&self, bytes: usize) -> Result<()> {
        let most = self.body_bytes.saturating_mul(16);
        if bytes > most {
            return Err(Code::LimitExceeded.because(format!(
                "the request's arguments, written out, take more than {most} bytes"
            )));
        }
        Ok(())
    }
}
