use clap::Args;

use super::settings;
use crate::{
    config::Config,
    data::{self, counted},
    store::Purpose,
};

#[derive(Args)]
pub struct Prune {
    /// Keep the current month and this many before it, and any that a live streak reaches
    #[arg(long, value_name = "N")]
    keep_months: u16,
    /// Say what would be dropped, and change nothing
    #[arg(long)]
    dry_run: bool,
}

impl Prune {
    pub async fn run(self, config: &Config) -> anyhow::Result<()> {
        let (service, mut opened) = settings::open(config, Purpose::UseExisting).await?;
        if !self.dry_run {
            settings::start_writing(&service, &mut opened).await?;
            // Months that are pruned before they are counted can never be.
            super::reindex::finish_pass(&service).await?;
        }
        let (horizon, dropped) = data::prune(&service, self.keep_months, self.dry_run).await?;
        let verb = if self.dry_run { "Would drop" } else { "Dropped" };
        super::print(format!("{verb} {} from before {horizon}.\n", counted(dropped, "user-month")))
    }
}
