use std::{fs::File, io::Cursor, sync::Arc};

use clap::{Args, FromArgMatches};
use daybit::{
    config::Config,
    data::{self, CheckedDump, CsvOptions},
    service::{Clock, Service},
    store::{self, Purpose},
    tasks,
};

/// The commands that work beside a server, run in this process so that they follow its clock.
pub struct Commands(Service);

impl Commands {
    pub(super) async fn open(settings: &str, clock: Arc<dyn Clock>) -> Self {
        let config = Config::parse(settings).unwrap();
        let opened =
            store::open(&config.store_options().unwrap(), Purpose::UseExisting).await.unwrap();
        Self(Service::open(&opened, config.service_options(), clock).await.unwrap())
    }

    pub async fn import(&self, programme: &str, csv: String) {
        let flags =
            CsvOptions::augment_args(clap::Command::new("import")).get_matches_from(["import"]);
        let options = CsvOptions::from_arg_matches(&flags).unwrap();
        let (checked, _) =
            data::read_csv(&self.0, Box::new(Cursor::new(csv)), None, options, programme)
                .await
                .unwrap();
        checked.store(&self.0, false).await.unwrap();
    }

    pub async fn prune(&self, keep_months: u16) {
        tasks::finish_pass(&self.0, |_| {}).await.unwrap();
        data::prune(&self.0, keep_months, false).await.unwrap();
    }

    pub async fn restore(&self, path: &str) {
        let dump = CheckedDump::check(File::open(path).unwrap()).unwrap();
        dump.restore(&self.0).await.unwrap();
        tasks::finish_pass(&self.0, |_| {}).await.unwrap();
    }

    pub async fn reindex(&self) {
        self.0.start_recount().await.unwrap();
        tasks::finish_pass(&self.0, |_| {}).await.unwrap();
    }
}
