use std::{
    ops::Deref,
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering},
    },
};

use daybit::{app::Server, config::Config, domain::Instant, service::Clock};
use tokio::{sync::oneshot, task::JoinHandle};

use super::{Client, SECRET, Store, WEBHOOK_SECRET, WEBHOOK_VARIABLE, commands::Commands};

#[derive(Default)]
struct TestClock(AtomicI64);

impl TestClock {
    fn set(&self, now: &str) {
        let now = if now.contains('T') { now.to_owned() } else { format!("{now}T12:00Z") };
        self.0.store(now.parse::<Instant>().unwrap().unix_seconds(), Ordering::SeqCst);
    }
}

impl Clock for TestClock {
    fn now(&self) -> Instant {
        self.0.load(Ordering::SeqCst).into()
    }
}

/// The real server in this process, on a clock that the test sets. It is also a service's client.
pub struct App {
    client: Client,
    pub metrics_origin: Option<String>,
    clock: Arc<TestClock>,
    stop: oneshot::Sender<()>,
    running: JoinHandle<()>,
}

impl App {
    /// On a store of its own, which must be kept for as long, at noon on 2025-03-10.
    pub async fn embedded(settings: &str) -> (Store, Self) {
        let store = Store::embedded().await;
        let app = Self::with(&store, "2025-03-10", settings).await;
        (store, app)
    }

    pub async fn on(store: &Store, now: &str) -> Self {
        Self::with(store, now, "").await
    }

    pub async fn with(store: &Store, now: &str, settings: &str) -> Self {
        Self::try_start(&format!("{}\n{settings}", store.settings()), now).await.unwrap()
    }

    /// At noon on 2025-03-10, or why it would not start.
    pub async fn on_url(url: &str, settings: &str) -> Result<Self, String> {
        Self::try_start(&format!("store = {url:?}\n{settings}"), "2025-03-10").await
    }

    pub async fn try_start(settings: &str, now: &str) -> Result<Self, String> {
        let config = Config::parse(settings).map_err(|error| format!("{error:#}"))?;
        let config = config
            .with_webhook_secrets(|name| (name == WEBHOOK_VARIABLE).then(|| WEBHOOK_SECRET.into()));
        let config = Config {
            listen: Some("127.0.0.1:0".into()),
            jwt_secret: Some(SECRET.into()),
            ..config
        };
        let clock = Arc::new(TestClock::default());
        clock.set(now);
        let server =
            Server::start(config, clock.clone()).await.map_err(|error| format!("{error:#}"))?;
        let (stop, stopped) = oneshot::channel();
        Ok(Self {
            client: Client::new(format!("http://{}", server.address)),
            metrics_origin: server.metrics_address.map(|address| format!("http://{address}")),
            clock,
            stop,
            running: tokio::spawn(server.run(async { drop(stopped.await) })),
        })
    }

    /// Sets the clock. A date alone means its noon in UTC.
    pub fn at(&self, now: &str) -> &Self {
        self.clock.set(now);
        self
    }

    /// The commands, on this server's clock. The settings name its store.
    pub async fn commands(&self, settings: &str) -> Commands {
        Commands::open(settings, self.clock.clone()).await
    }

    pub async fn stop(self) {
        drop(self.stop);
        self.running.await.unwrap();
    }
}

impl Deref for App {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}
