//! Who may do what.

use super::{Call, Code, Result};
use crate::domain::{UserId, quoted};

/// Each scope allows all that the one before it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// Reads and writes its own user.
    Plain,
    /// Also reads anyone.
    Read,
    /// Does everything.
    Service,
}

impl Scope {
    pub const READ: &str = "daybit:read";
    pub const SERVICE: &str = "daybit:service";
}

#[derive(Clone, Debug)]
pub struct Caller {
    /// A token with a scope need not name a user.
    pub user: Option<UserId>,
    pub scope: Scope,
}

impl Call {
    pub fn is_service(&self) -> bool {
        self.caller.scope == Scope::Service
    }

    pub fn require_service(&self, action: &str) -> Result<()> {
        let refusal =
            || Code::Forbidden.because(format!("{action} needs the {} scope", Scope::SERVICE));
        self.is_service().then_some(()).ok_or_else(refusal)
    }

    pub fn own_user(&self) -> Result<UserId> {
        let user = self
            .caller
            .user
            .clone()
            .ok_or_else(|| Code::Forbidden.because("the token names no user"))?;
        self.service.record.admit(&user)?;
        Ok(user)
    }

    pub fn user_to_read(&self, id: &str) -> Result<UserId> {
        self.permitted(id, Scope::Read, Scope::READ)
    }

    pub(super) fn user_to_write(&self, id: Option<&str>) -> Result<UserId> {
        match id {
            Some(id) => self.permitted(id, Scope::Service, Scope::SERVICE),
            None if self.is_service() => {
                Err(Code::BadUserInput.because("a service token must name userId"))
            }
            None => self.own_user(),
        }
    }

    fn permitted(&self, id: &str, for_others: Scope, scope_name: &str) -> Result<UserId> {
        let user: UserId = id.parse()?;
        if self.caller.scope < for_others && self.caller.user.as_ref() != Some(&user) {
            let id = quoted(id);
            return Err(Code::Forbidden.because(format!(
                "{id} is not the token's user; that needs the {scope_name} scope"
            )));
        }
        self.service.record.admit(&user)?;
        Ok(user)
    }
}
