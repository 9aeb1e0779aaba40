//! A service on an embedded store, on a fixed clock, for the fuzz targets to share.

mod rules;

use std::sync::{Arc, LazyLock};

use daybit::{
    config::Config,
    domain::Instant,
    service::{Clock, Origin, Service},
    store::{self, Purpose},
};
use tempfile::TempDir;
use tokio::runtime::{Builder, Runtime};

pub use self::rules::apply_every_rule;

const SETTINGS: &str = "
make_up = { price = 3 }
rewards.milestones = [
  { key = 'once', kind = 'streak', days = 2 },
  { key = 'again', kind = 'streak', days = 3, repeat = true, freezes = 1 },
  { key = 'full', kind = 'full_month' },
]

[programmes.default]
boards = ['streak', 'month_days', 'month_points']
notices = { at_risk_hours = 4, streak_ended = true }
streak.rest_weekdays = ['sun']

[programmes.gym]
streak.days_a_week = 3
boards = ['streak']
rewards.milestones = [{ key = 'weeks', kind = 'streak', days = 2 }]

[programmes.spring]
from = 2025-02-01
to = 2025-03-31
goal = 10
rewards = { count = 'total', reset = 'never', milestones = [{ key = 'all', kind = 'total', days = 3 }] }";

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
    let service = runtime.block_on(start(&config));
    Harness { runtime, service: Arc::new(service), _folder: folder }
});

async fn start(config: &Config) -> Service {
    let mut opened = store::open(&config.store_options().unwrap(), Purpose::Serve).await.unwrap();
    opened.save_record().await.unwrap();
    let service = Service::open(&opened, config.service_options(), Arc::new(FixedClock));
    let service = service.await.unwrap();
    service.set_up().await.unwrap();
    service.propose(&config.proposals(), Origin::Start).await.unwrap();
    service
}
