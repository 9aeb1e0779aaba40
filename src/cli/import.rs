use std::{
    fs::File,
    io::{self, Read},
    path::PathBuf,
};

use anyhow::Context;
use clap::Args;

use super::settings;
use crate::{
    config::Config,
    data::{self, CsvOptions, counted},
    store::Purpose,
};

#[derive(Args)]
pub struct Import {
    /// A CSV file with a user and a date in each row; - is standard input
    file: PathBuf,
    #[command(flatten)]
    csv: CsvOptions,
    /// Say what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Import {
    pub async fn run(self, config: &Config) -> anyhow::Result<()> {
        let (source, bytes): (Box<dyn Read + Send>, _) = if self.file.as_os_str() == "-" {
            (Box::new(io::stdin()), None)
        } else {
            let file = File::open(&self.file)
                .with_context(|| format!("cannot read {}", self.file.display()))?;
            let bytes = file
                .metadata()
                .ok()
                .filter(|metadata| metadata.is_file())
                .map(|metadata| metadata.len());
            (Box::new(file), bytes)
        };
        let (service, mut opened) = settings::open(config, Purpose::Fill).await?;
        let checked = data::read_csv(&service, source, bytes, self.csv).await;
        let (checked, reading) = checked
            .with_context(|| format!("nothing was imported from {}", self.file.display()))?;
        eprintln!("{reading}");
        let (rows, users, days) =
            (counted(checked.rows, "row"), counted(checked.users(), "user"), checked.days());
        if !self.dry_run {
            opened.save_record().await?;
        }
        let added = checked.store(&service, self.dry_run).await.context(
            "the import stopped part way; once the cause is gone, run it again to finish it",
        )?;
        let verb = if self.dry_run { "Would add" } else { "Added" };
        super::print(format!(
            "{verb} {} from {rows} of {users}; {} already there.\n",
            counted(added, "day"),
            days - added
        ))
    }
}
