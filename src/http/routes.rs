use std::{sync::Arc, time::Duration};

use axum::{
    Router,
    extract::{Request, State},
    http::{HeaderName, Method, StatusCode, header},
    response::{IntoResponse, Response},
    routing::{any, get},
};
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

use super::{HttpOptions, endpoint::Endpoint, pages::Pages, request_log::REQUEST_ID};

const PREFLIGHT_LIFETIME: Duration = Duration::from_hours(2);

pub fn public(endpoint: &Arc<Endpoint>, pages: Pages, options: &HttpOptions) -> Router {
    let graphql = async |State(endpoint): State<Arc<Endpoint>>, request: Request| {
        endpoint.handle(request).await
    };
    let mut api = Router::new().route("/graphql", any(graphql));
    if !options.cors_origins.is_empty() {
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
    api.route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(ready))
        .with_state(endpoint.clone())
        .merge(pages.routes())
}

pub fn metrics(endpoint: &Arc<Endpoint>) -> Router {
    let scrape = async |State(endpoint): State<Arc<Endpoint>>| {
        let text = endpoint.metrics.render(&endpoint.service).await;
        (
            [(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")],
            text,
        )
    };
    Router::new().route("/metrics", get(scrape)).with_state(endpoint.clone())
}

async fn ready(State(endpoint): State<Arc<Endpoint>>) -> Response {
    match endpoint.service.store.ping().await {
        Ok(()) => "ok\n".into_response(),
        Err(error) => {
            (StatusCode::SERVICE_UNAVAILABLE, format!("{}\n", error.reason)).into_response()
        }
    }
}
