use std::{
    io,
    path::{Path, PathBuf},
};

use anyhow::Context;
use clap::Args;

use super::settings;
use crate::{config::Config, data};

#[derive(Args)]
pub struct Dump {
    /// The file to write; - is standard output
    file: PathBuf,
}

impl Dump {
    pub async fn run(self, config: &Config) -> anyhow::Result<()> {
        let (service, opened) = settings::open_to_read(config).await?;
        let is_unused = opened.is_unused();
        let cannot_write = || format!("cannot write {}", self.file.display());
        let totals = if self.file.as_os_str() == "-" {
            data::dump(&service, is_unused, io::stdout()).await?
        } else if self.file.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            // A pipe or a device is written to, never replaced.
            data::dump(
                &service,
                is_unused,
                std::fs::File::create(&self.file).with_context(cannot_write)?,
            )
            .await?
        } else {
            // The file appears only when it is whole, so a failure leaves the last backup in place.
            let folder = self
                .file
                .parent()
                .filter(|folder| !folder.as_os_str().is_empty())
                .unwrap_or(Path::new("."));
            let file = tempfile::Builder::new()
                .prefix(".daybit-dump-")
                .tempfile_in(folder)
                .with_context(cannot_write)?;
            let totals = data::dump(&service, is_unused, file.as_file()).await?;
            file.as_file().sync_all().with_context(cannot_write)?;
            file.persist(&self.file).with_context(cannot_write)?;
            totals
        };
        eprintln!("Dumped {totals}.");
        Ok(())
    }
}
