use std::{
    fs::File,
    io::{self, Read, Seek},
    path::PathBuf,
};

use anyhow::{Context, ensure};
use clap::Args;

use super::settings;
use crate::{config::Config, data::CheckedDump, store::Purpose};

#[derive(Args)]
pub struct Restore {
    /// A file that `daybit dump` wrote; - is standard input
    file: PathBuf,
}

impl Restore {
    pub async fn run(self, mut config: Config) -> anyhow::Result<()> {
        let dump = self.open().map_err(anyhow::Error::from).and_then(CheckedDump::check);
        let dump =
            dump.with_context(|| format!("nothing was restored from {}", self.file.display()))?;
        let (zone, hour) = (dump.rule.zone.clone(), dump.rule.start_hour);
        let agrees = *config.time_zone.get_or_insert(zone.clone()) == zone
            && *config.day_start_hour.get_or_insert(hour) == hour;
        ensure!(
            agrees || config.reconfigure,
            "the dump was made with --time-zone {zone} and day_start_hour {hour}; leave those settings out, or pass --reconfigure to replace them"
        );
        if let Some(saved) = &dump.catalogue {
            config.ledger.enabled.get_or_insert(saved.ledger_enabled);
            config.ledger.keep_months.get_or_insert(saved.ledger_keep_months);
        }
        let (service, mut opened) = settings::open(&config, Purpose::Fill).await?;
        dump.check_fits(&service).await.context("nothing was restored")?;
        settings::start_writing(&service, &mut opened).await?;
        let totals = dump
            .restore(&service)
            .await
            .context("the restore stopped part way; run it again into an empty store")?;
        super::reindex::finish_pass(&service)
            .await
            .context("all is restored, and a server will finish the boards and timers")?;
        eprintln!("Restored {totals}.");
        Ok(())
    }

    /// The dump is read twice, to check all of it before the first write, so a pipe is copied.
    fn open(&self) -> io::Result<File> {
        let mut pipe: Box<dyn Read> = match self.file.as_os_str() == "-" {
            true => Box::new(io::stdin()),
            false if self.file.metadata()?.is_file() => return File::open(&self.file),
            false => Box::new(File::open(&self.file)?),
        };
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut pipe, &mut copy)?;
        copy.rewind().map(|()| copy)
    }
}
