use std::sync::Arc;

use futures_util::FutureExt;
use tokio::net::TcpListener;

use super::{
    Authenticator, HttpLimits, HttpOptions, Pages,
    admission::Admission,
    body::BodyLimits,
    connections::{self, ConnectionLimits},
    cors::Cors,
    endpoint::Endpoint,
    metrics::Metrics,
    request_log::RequestLog,
    routes::Routes,
};
use crate::{graphql::Api, service::Service, store::Meter};

/// What is served.
pub struct Site {
    pub service: Arc<Service>,
    pub api: Api,
    pub authenticator: Authenticator,
    pub pages: Pages,
    pub store_meter: Meter,
}

pub struct HttpServer {
    endpoint: Arc<Endpoint>,
    pages: Pages,
    limits: ConnectionLimits,
}

impl HttpServer {
    pub fn new(site: Site, options: &HttpOptions, limits: HttpLimits) -> Self {
        let endpoint = Endpoint {
            service: site.service,
            api: site.api,
            authenticator: site.authenticator,
            admission: Admission::new(limits),
            cors: Cors::new(options.origins()),
            metrics: Metrics::new(&site.store_meter),
            log: RequestLog::default(),
            body_limits: BodyLimits {
                bytes: limits.body_bytes,
                timeout: options.timeout().min(limits.request_timeout),
            },
            request_timeout: limits.request_timeout,
        };
        Self {
            endpoint: Arc::new(endpoint),
            pages: site.pages,
            limits: ConnectionLimits { most: limits.connections, timeout: options.timeout() },
        }
    }

    /// Serves until `shutdown`, and then until the requests that have started are answered.
    pub async fn run(
        self,
        listener: TcpListener,
        metrics_listener: Option<TcpListener>,
        shutdown: impl Future<Output = ()>,
    ) {
        let Self { endpoint, pages, limits } = self;
        let shutdown = shutdown.shared();
        let public = Routes::public(&endpoint, pages);
        let api = connections::serve(listener, public, limits, shutdown.clone());
        let metrics = async {
            if let Some(listener) = metrics_listener {
                connections::serve(listener, Routes::metrics(&endpoint), limits, shutdown).await;
            }
        };
        tokio::join!(api, metrics);
    }
}
