use std::{convert::Infallible, sync::Arc, time::Duration};

use axum::{
    Router,
    extract::{Request, State},
    http::{HeaderName, Method, StatusCode, header},
    response::{IntoResponse, Response},
    routing::{any, get},
};
use hyper::{body::Incoming, service::Service};
use hyper_util::service::TowerToHyperService;
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

use super::{HttpOptions, endpoint::Endpoint, pages::Pages, request_log::REQUEST_ID};

const PREFLIGHT_LIFETIME: Duration = Duration::from_hours(2);

const GRAPHQL_PATH: &str = "/graphql";

/// What a listener serves.
pub struct Routes {
    router: TowerToHyperService<Router>,
    endpoint: Option<Arc<Endpoint>>,
    has_cors: bool,
}

impl Routes {
    /// A GraphQL request that needs no CORS skips the router, which allocates for each request.
    pub async fn call(&self, request: Request<Incoming>) -> Result<Response, Infallible> {
        match &self.endpoint {
            Some(endpoint)
                if request.uri().path() == GRAPHQL_PATH
                    && !(self.has_cors && request.headers().contains_key(header::ORIGIN)) =>
            {
                Ok(endpoint.handle(request).await)
            }
            _ => Box::pin(self.router.call(request)).await,
        }
    }
}

pub fn public(endpoint: &Arc<Endpoint>, pages: Pages, options: &HttpOptions) -> Routes {
    let graphql = async |State(endpoint): State<Arc<Endpoint>>, request: Request| {
        endpoint.handle(request).await
    };
    let mut api = Router::new().route(GRAPHQL_PATH, any(graphql));
    let has_cors = !options.cors_origins.is_empty();
    if has_cors {
        let cors = CorsLayer::new()
            .allow_origin(AllowOrigin::list(
                options.origins().filter_map(|origin| origin.parse().ok()),
            ))
            .allow_methods([Method::GET, Method::POST])
            .allow_headers(AllowHeaders::mirror_request())
            .expose_headers::<[HeaderName; 2]>([REQUEST_ID, header::RETRY_AFTER])
            .max_age(PREFLIGHT_LIFETIME);
        api = api.layer(cors);
    }
    let router = api
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(ready))
        .with_state(endpoint.clone())
        .merge(pages.routes());
    Routes { router: TowerToHyperService::new(router), endpoint: Some(endpoint.clone()), has_cors }
}

pub fn metrics(endpoint: &Arc<Endpoint>) -> Routes {
    let scrape = async |State(endpoint): State<Arc<Endpoint>>| {
        let text = endpoint.metrics.render(&endpoint.service).await;
        (
            [(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")],
            text,
        )
    };
    let router = Router::new().route("/metrics", get(scrape)).with_state(endpoint.clone());
    Routes { router: TowerToHyperService::new(router), endpoint: None, has_cors: false }
}

async fn ready(State(endpoint): State<Arc<Endpoint>>) -> Response {
    if let Some(cause) = endpoint.authenticator.unready_cause() {
        return (StatusCode::SERVICE_UNAVAILABLE, format!("{cause}\n")).into_response();
    }
    match endpoint.service.store.ping().await {
        Ok(()) => "ok\n".into_response(),
        Err(error) => {
            (StatusCode::SERVICE_UNAVAILABLE, format!("{}\n", error.reason)).into_response()
        }
    }
}
