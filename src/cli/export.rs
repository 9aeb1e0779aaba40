use std::io::{self, Write};

use clap::Args;

use super::settings;
use crate::{
    config::Config,
    data,
    domain::{Day, Month, Span, UserId},
};

#[derive(Args)]
pub struct Export {
    /// The programme's key
    #[arg(long, value_name = "KEY", default_value = "default")]
    programme: String,
    /// Only this user
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    user: Option<UserId>,
    /// Only days from this date on
    #[arg(long, value_name = "DATE")]
    from: Option<Day>,
    /// Only days up to this date
    #[arg(long, value_name = "DATE")]
    to: Option<Day>,
}

impl Export {
    pub async fn run(self, config: &Config) -> anyhow::Result<()> {
        let to = self.to.unwrap_or(Month::LAST.last_day());
        let span = Span::between(self.from.unwrap_or(Day::FIRST.min(to)), to)?;
        let (service, _) = settings::open_to_read(config).await?;
        data::export(&service, &self.programme, self.user, span, &mut io::stdout()).await?;
        Ok(io::stdout().flush()?)
    }
}
