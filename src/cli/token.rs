use std::time::Duration;

use anyhow::ensure;
use clap::{ArgGroup, Args};

use crate::{
    config::Config,
    domain::UserId,
    http::Secret,
    service::{Clock, Scope, SystemClock},
};

#[derive(Args)]
#[command(group(ArgGroup::new("holder").required(true).multiple(true).args(["user", "read", "support", "admin", "service"])))]
#[command(group(ArgGroup::new("scope").args(["read", "support", "admin", "service"])))]
#[command(
    after_help = "It signs with DAYBIT_JWT_SECRET or else with the secret that a server with the same --store made."
)]
pub struct Token {
    /// The user that it names
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    user: Option<UserId>,
    /// Give it the daybit:read scope, which reads anyone
    #[arg(long)]
    read: bool,
    /// Give it the daybit:support scope, for a support desk
    #[arg(long)]
    support: bool,
    /// Give it the daybit:admin scope, for those who run the programmes
    #[arg(long)]
    admin: bool,
    /// Give it the daybit:service scope, which does everything
    #[arg(long)]
    service: bool,
    /// How long it lasts, such as 90s, 12h or 30d
    #[arg(long, default_value = "1h", value_name = "DURATION", value_parser = humantime::parse_duration)]
    expires_in: Duration,
}

impl Token {
    pub fn run(self, config: &Config) -> anyhow::Result<()> {
        ensure!(self.expires_in.as_secs() > 0, "--expires-in must be 1s or more");
        let stated = config.jwt_secret.as_deref();
        let secret = Secret::find(stated, &config.auth, &config.secret_folder())?;
        let expiry = SystemClock.now().plus(self.expires_in);
        super::print(secret.sign(&config.auth, self.user.as_ref(), self.scope(), expiry)? + "\n")
    }

    fn scope(&self) -> Scope {
        match self {
            Self { read: true, .. } => Scope::Read,
            Self { support: true, .. } => Scope::Support,
            Self { admin: true, .. } => Scope::Admin,
            Self { service: true, .. } => Scope::Service,
            _ => Scope::Plain,
        }
    }
}
