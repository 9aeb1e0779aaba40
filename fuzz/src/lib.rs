//! A service on an embedded store, on a fixed clock, for the fuzz targets to share.

use std::sync::{Arc, LazyLock};

use daybit::{
    config::Config,
    domain::Instant,
    service::{Clock, Service},
    store::{self, Purpose},
};
use tempfile::TempDir;
use tokio::runtime::{Builder, Runtime};

const SETTINGS: &str = "
make_up = { price = 3 }
rewards.milestones = [
  { key = 'once', kind = 'streak', days = 2 },
  { key = 'again', kind = 'streak', days = 3, repeat = true, freezes = 1 },
  { key = 'full', kind = 'full_month' },
]";

struct FixedClock;

impl Clock for FixedClock {
    fn now(&self) -> Instant {
        1_741_608_000.into()
    }
}

pub struct Harness {
    pub runtime: Runtime,
    pub service: Arc<Service>,
    _folder: TempDir,
}

pub static HARNESS: LazyLock<Harness> = LazyLock::new(|| {
    let (runtime, folder) =
        (Builder::new_current_thread().enable_all().build().unwrap(), TempDir::new().unwrap());
    let config = Config {
        store: Some(folder.path().display().to_string()),
        ..Config::parse(SETTINGS).unwrap()
    };
    let opened =
        runtime.block_on(store::open(&config.store_options().unwrap(), Purpose::Serve)).unwrap();
    let service = Arc::new(Service::new(&opened, config.service_options(), Arc::new(FixedClock)));
    Harness { runtime, service, _folder: folder }
});
