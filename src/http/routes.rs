use std::{convert::Infallible, sync::Arc};

use async_graphql::{ErrorExtensionValues, ServerError};
use async_graphql_axum::GraphQLResponse;
use axum::{
    Router,
    body::{Body, Bytes},
    extract::{Request, State},
    http::{HeaderMap, Method, StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use http_body_util::{Either, Full};
use hyper::{body::Incoming, service::Service};
use hyper_util::service::TowerToHyperService;

use super::{endpoint::Endpoint, media::Media, pages::Pages, reply::Rejection};
use crate::service::Code;

const GRAPHQL_PATH: &str = "/graphql";
const HEALTH_PATH: &str = "/healthz";

/// A GraphQL reply, or whatever the router gives.
type Routed = Result<Response<Either<Full<Bytes>, Body>>, Infallible>;

/// What a listener serves.
pub struct Routes {
    /// It is not behind the router, which allocates for each request.
    graphql: Option<Arc<Endpoint>>,
    others: TowerToHyperService<Router>,
}

impl Routes {
    pub fn public(endpoint: &Arc<Endpoint>, pages: Pages) -> Self {
        let router = Router::new()
            .route(HEALTH_PATH, get(async || "ok\n"))
            .route("/readyz", get(ready))
            .with_state(endpoint.clone())
            .merge(pages.routes())
            .fallback(async |method| misdirected(&method, StatusCode::NOT_FOUND))
            .method_not_allowed_fallback(async |method| {
                misdirected(&method, StatusCode::METHOD_NOT_ALLOWED)
            });
        Self { graphql: Some(endpoint.clone()), others: TowerToHyperService::new(router) }
    }

    pub fn metrics(endpoint: &Arc<Endpoint>) -> Self {
        let router = Router::new().route("/metrics", get(scrape)).with_state(endpoint.clone());
        Self { graphql: None, others: TowerToHyperService::new(router) }
    }

    pub async fn call(&self, request: Request<Incoming>) -> Routed {
        match &self.graphql {
            Some(endpoint) if request.uri().path() == GRAPHQL_PATH => {
                let (mut head, body) = request.into_parts();
                Ok(endpoint.handle(&mut head, body).await.map(whole))
            }
            _ => Ok(Box::pin(self.others.call(request)).await?.map(Either::Right)),
        }
    }

    /// For a connection past the limit. A server that is only full must not be restarted as dead.
    pub async fn call_when_full(&self, request: Request<Incoming>, connections: u32) -> Routed {
        if request.uri().path() == HEALTH_PATH {
            return self.call(request).await;
        }
        let error = Code::Unavailable.because(format!(
            "the server is overloaded: it has its limit of {connections} connections"
        ));
        let outcome = Rejection::from(error).into_outcome(Media::Json);
        Ok(outcome.into_response(Media::Json, HeaderMap::new()).map(whole))
    }
}

fn whole(json: Bytes) -> Either<Full<Bytes>, Body> {
    Either::Left(Full::new(json))
}

/// A POST is from a GraphQL client with the wrong address, which can show only a GraphQL error.
fn misdirected(method: &Method, status: StatusCode) -> Response {
    if method != Method::POST {
        return status.into_response();
    }
    let mut extensions = ErrorExtensionValues::default();
    extensions.set("code", Code::BadRequest.as_str());
    let mut error = ServerError::new(format!("GraphQL is served at {GRAPHQL_PATH}"), None);
    error.extensions = Some(extensions);
    let reply = async_graphql::Response::from_errors(vec![error]);
    (status, GraphQLResponse::from(reply)).into_response()
}

async fn scrape(State(endpoint): State<Arc<Endpoint>>) -> impl IntoResponse {
    let media = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(header::CONTENT_TYPE, media)], endpoint.metrics.render(&endpoint.service).await)
}

async fn ready(State(endpoint): State<Arc<Endpoint>>) -> Response {
    if let Some(cause) = endpoint.authenticator.unready_cause() {
        return (StatusCode::SERVICE_UNAVAILABLE, format!("{cause}\n")).into_response();
    }
    match endpoint.service.ping().await {
        Ok(()) => "ok\n".into_response(),
        Err(error) => {
            (StatusCode::SERVICE_UNAVAILABLE, format!("{}\n", error.message())).into_response()
        }
    }
}
