use clap::{Args, ValueEnum};

use super::settings;
use crate::{config::Config, data, domain::Month};

#[derive(Args)]
pub struct Report {
    /// The month, such as 2026-12 [default: the current one]
    #[arg(long)]
    month: Option<Month>,
    /// The programme's key
    #[arg(long, value_name = "KEY", default_value = "default")]
    programme: String,
    /// How to write it
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// Charts for a terminal
    Text,
    /// The figures
    Json,
    /// One self-contained page
    Html,
}

impl Report {
    pub async fn run(self, config: &Config) -> anyhow::Result<()> {
        let (service, _) = settings::open_to_read(config).await?;
        let report = data::Report::gather(&service, &self.programme, self.month).await?;
        super::print(match self.format {
            Format::Text => report.to_text(),
            Format::Json => serde_json::to_string_pretty(&report)? + "\n",
            Format::Html => report.to_html(),
        })
    }
}
