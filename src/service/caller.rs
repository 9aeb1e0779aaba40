//! Who may do what.

use compact_str::CompactString;

use super::{Call, Code, Result};
use crate::domain::{UserId, quoted};

/// Each scope allows all that the one before it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// Reads and writes its own user.
    Plain,
    /// Also reads anyone.
    Read,
    /// Also helps anyone, as a support desk does.
    Support,
    /// Also runs programmes and adjusts wallets.
    Admin,
    /// Does everything.
    Service,
}

impl Scope {
    pub const READ: &str = "daybit:read";
    pub const SUPPORT: &str = "daybit:support";
    pub const ADMIN: &str = "daybit:admin";
    pub const SERVICE: &str = "daybit:service";

    /// What a token calls it. A plain token has no scope to name.
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Plain => None,
            Self::Read => Some(Self::READ),
            Self::Support => Some(Self::SUPPORT),
            Self::Admin => Some(Self::ADMIN),
            Self::Service => Some(Self::SERVICE),
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        let all = [Self::Read, Self::Support, Self::Admin, Self::Service];
        all.into_iter().find(|scope| scope.name() == Some(name))
    }
}

#[derive(Clone, Debug)]
pub struct Caller {
    /// A token with a scope need not name a user.
    pub user: Option<UserId>,
    pub scope: Scope,
    /// Who holds a token with a scope: its `sub` claim, cut to 128 bytes.
    pub actor: Option<CompactString>,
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
