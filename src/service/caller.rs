//! Who may do what.

use compact_str::CompactString;

use super::{Call, Code, Error, Result};
use crate::domain::{Programme, UserAction, UserId, quoted};

/// Each scope allows all that the one before it does, except that from `Support` on a token is no
/// longer a user's own.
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
    pub fn has(&self, scope: Scope) -> bool {
        self.caller.scope >= scope
    }

    pub fn require(&self, scope: Scope, action: &str) -> Result<()> {
        if self.has(scope) {
            return Ok(());
        }
        let name = scope.name().unwrap_or_default();
        Err(Code::Forbidden.because(format!("{action} needs the {name} scope")))
    }

    /// Whether it writes as a user does, for nobody but the user that its token names.
    pub fn acts_for_itself(&self) -> bool {
        !self.has(Scope::Support)
    }

    pub fn may_read(&self, user: &UserId) -> bool {
        self.has(Scope::Read) || self.is(user)
    }

    pub fn own_user(&self) -> Result<UserId> {
        let Some(user) = self.caller.user.clone() else {
            return Err(Code::Forbidden.because("the token names no user"));
        };
        self.service.record.admit(&user)?;
        Ok(user)
    }

    pub fn user_to_read(&self, id: &str) -> Result<UserId> {
        self.permitted(id, Scope::Read)
    }

    /// A write that users may make for themselves, and this scope for anyone.
    pub(super) fn user_to_write(
        &self,
        id: Option<&str>,
        scope: Scope,
        action: &str,
    ) -> Result<UserId> {
        if !self.acts_for_itself() {
            self.require(scope, action)?;
        }
        match id {
            Some(id) => self.permitted(id, scope),
            None if self.acts_for_itself() => self.own_user(),
            None => {
                Err(Code::BadUserInput
                    .because("a support, admin or service token must name userId"))
            }
        }
    }

    /// Refuses what the programme does not let users do for themselves.
    pub(super) fn check_user_may(&self, programme: &Programme, action: UserAction) -> Result<()> {
        if !self.acts_for_itself() || programme.definition.user_may.contains(&action) {
            return Ok(());
        }
        let name = match action {
            UserAction::CheckIn => "check_in",
            UserAction::MakeUp => "make_up",
            UserAction::Pause => "pause",
        };
        let key = &programme.key;
        Err(Code::Forbidden.because(format!("programme {key} does not have {name} in user_may")))
    }

    pub fn not_own_user(user: &UserId, scope: Scope) -> Error {
        let (id, name) = (quoted(user.as_str()), scope.name().unwrap_or_default());
        Code::Forbidden
            .because(format!("{id} is not the token's user; that needs the {name} scope"))
    }

    fn is(&self, user: &UserId) -> bool {
        self.caller.user.as_ref() == Some(user)
    }

    fn permitted(&self, id: &str, for_others: Scope) -> Result<UserId> {
        let user: UserId = id.parse()?;
        if !self.has(for_others) && !self.is(&user) {
            return Err(Self::not_own_user(&user, for_others));
        }
        self.service.record.admit(&user)?;
        Ok(user)
    }
}
