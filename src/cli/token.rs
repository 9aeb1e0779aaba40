use std::time::Duration;

use anyhow::{Context, ensure};
use clap::{ArgGroup, Args};

use crate::{
    config::Config,
    domain::UserId,
    http::Secret,
    service::{Clock, Scope, SystemClock},
};

#[derive(Args)]
#[command(group(ArgGroup::new("holder").required(true).multiple(true).args(["user", "service", "read"])))]
#[command(
    after_help = "It signs with DAYBIT_JWT_SECRET or else with the secret that a server with the same --store made."
)]
pub struct Token {
    /// The user that it names
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    user: Option<UserId>,
    /// Give it the daybit:service scope, which does everything
    #[arg(long)]
    service: bool,
    /// Give it the daybit:read scope, which reads anyone
    #[arg(long, conflicts_with = "service")]
    read: bool,
    /// How long it lasts, such as 90s, 12h or 30d
    #[arg(long, default_value = "1h", value_name = "DURATION", value_parser = humantime::parse_duration)]
    expires_in: Duration,
}

impl Token {
    pub fn run(self, config: &Config) -> anyhow::Result<()> {
        ensure!(self.expires_in.as_secs() > 0, "--expires-in must be 1s or more");
        let scope = match (self.service, self.read) {
            (true, _) => Scope::Service,
            (_, true) => Scope::Read,
            _ => Scope::Plain,
        };
        let secret = Secret::of(config)?.context(
            "tokens come from auth.jwks_url; to sign one here too, set DAYBIT_JWT_SECRET",
        )?;
        let token = secret.sign(
            &config.auth,
            self.user.as_ref(),
            scope,
            SystemClock.now().plus(self.expires_in),
        )?;
        super::print(token + "\n")
    }
}
