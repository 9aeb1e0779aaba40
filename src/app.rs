//! Puts the server together from its settings.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use anyhow::{Context, bail};
use tokio::net::TcpListener;

use crate::{
    config::Config,
    domain::{UserId, Zone, quoted},
    graphql::Api,
    http::{self, Authenticator, HttpServer, Metrics, PageOptions, Pages, Secret, Site},
    service::{Clock, Origin, Scope, Service},
    store::{self, Location, Purpose},
    tasks::{Endpoint, TaskMeter, Tasks},
};

const DEMO_USER: &str = "demo";
/// The packed layout holds only numbers, and this one under any `--max-user-id`.
const PACKED_DEMO_USER: &str = "0";
/// Whom the ledger and the programmes' versions name for what the printed admin token does.
const DEMO_ADMIN: &str = "admin";
const DEMO_TOKEN_LIFETIME: Duration = Duration::from_hours(7 * 24);

/// A server that has opened its store and bound its addresses.
pub struct Server {
    pub address: SocketAddr,
    pub metrics_address: Option<SocketAddr>,
    /// Only with a generated secret, and so only on loopback.
    pub demo_token: Option<String>,
    /// For the console, and only when there is a `demo_token`.
    pub admin_token: Option<String>,
    /// The zone of users who have none of their own, as the store records it.
    pub time_zone: Zone,
    listener: TcpListener,
    metrics_listener: Option<TcpListener>,
    http: HttpServer,
    service: Arc<Service>,
    endpoints: Vec<Endpoint>,
    task_meter: TaskMeter,
}

impl Server {
    /// If it cannot start, the one error lists every reason.
    pub async fn start(config: Config, clock: Arc<dyn Clock>) -> anyhow::Result<Self> {
        let mut faults = config.faults();
        let needs_secret = config.jwt_secret.is_none() && !config.auth.has_provider();
        if needs_secret && !is_loopback(config.listen()).await {
            faults.push(format!(
                "{} is not a loopback address, so daybit will not make up a secret; set DAYBIT_JWT_SECRET (32 bytes or more) or auth.jwks_url",
                config.listen()
            ));
        }
        let mut endpoints = Vec::new();
        for webhook in &config.webhooks {
            match webhook.endpoint() {
                Ok(endpoint) => endpoints.push(endpoint),
                Err(fault) if faults.contains(&fault) => {}
                Err(fault) => faults.push(fault),
            }
        }
        let page_options = PageOptions {
            playground_assets: config.playground_assets.as_deref(),
            is_subgraph: config.graphql.federation,
            users_set_zone: config.auth.users_set_zone,
        };
        let pages = note(&mut faults, Pages::new(&page_options));
        let opened = match config.store_options() {
            // Opening a folder would create it, for a server that is not going to start.
            Ok(options) if faults.is_empty() || matches!(options.location, Location::Redis(_)) => {
                note(&mut faults, store::open(&options, Purpose::Serve).await)
            }
            _ => None,
        };
        let (Some(pages), Some(mut opened), true) = (pages, opened, faults.is_empty()) else {
            bail!("{}", faults.join("\n"));
        };

        let listener = bind("--listen", config.listen())?;
        let metrics_listener = config
            .metrics_listen
            .as_deref()
            .map(|address| bind("--metrics-listen", address))
            .transpose()?;
        opened.save_record().await?;
        let secret = Secret::find_or_make(
            config.jwt_secret.as_deref(),
            &config.auth,
            &config.secret_folder(),
        )?;
        let service = Arc::new(Service::open(&opened, config.service_options(), clock).await?);
        service.set_up().await?;
        service.propose(&config.proposals(), Origin::Start).await?;
        for Endpoint { name, settings, .. } in &endpoints {
            let created = service.create_consumer(name, settings).await;
            created.with_context(|| format!("webhook {}", quoted(name)))?;
        }
        let expiry = service.now().instant.plus(DEMO_TOKEN_LIFETIME);
        let own_secret = secret.as_ref().filter(|_| needs_secret);
        let sign = |user: UserId, scope| {
            own_secret.map(|own| own.sign(&config.auth, Some(&user), scope, expiry)).transpose()
        };
        let mut demo_user = DEMO_USER.parse()?;
        if opened.record.admit(&demo_user).is_err() {
            demo_user = PACKED_DEMO_USER.parse()?;
        }
        let demo_token = sign(demo_user, Scope::Plain)?;
        let admin_token = sign(DEMO_ADMIN.parse()?, Scope::Admin)?;
        let task_meter = TaskMeter::default();
        let metrics = Metrics::new(|registry| {
            opened.meter.register(registry);
            service.meter.register(registry);
            task_meter.register(registry);
        });
        let site = Site {
            api: Api::new(config.graphql, config.limits.graphql())?,
            authenticator: Authenticator::new(&config.auth, secret.as_ref())?,
            metrics,
            service: service.clone(),
            pages,
        };
        Ok(Self {
            address: listener.local_addr()?,
            metrics_address: metrics_listener.as_ref().map(TcpListener::local_addr).transpose()?,
            demo_token,
            admin_token,
            time_zone: opened.record.time_zone.clone(),
            listener,
            metrics_listener,
            http: HttpServer::new(site, &config.http, config.limits.http()),
            service,
            endpoints,
            task_meter,
        })
    }

    /// Serves until `shutdown`, and then until the requests that have started are answered.
    pub async fn run(self, shutdown: impl Future<Output = ()>) {
        let tasks = Tasks::start(&self.service, self.endpoints, &self.task_meter);
        self.http.run(self.listener, self.metrics_listener, shutdown).await;
        tasks.stop().await;
    }
}

fn note<T>(faults: &mut Vec<String>, result: anyhow::Result<T>) -> Option<T> {
    result.map_err(|fault| faults.push(format!("{fault:#}"))).ok()
}

/// An address that does not resolve is left for binding to report.
async fn is_loopback(address: &str) -> bool {
    let addresses = tokio::net::lookup_host(address).await;
    addresses.into_iter().flatten().all(|address| address.ip().to_canonical().is_loopback())
}

fn bind(flag: &str, address: &str) -> anyhow::Result<TcpListener> {
    http::listen(address).with_context(|| format!("cannot listen on {flag} {address}"))
}
