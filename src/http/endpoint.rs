//! `/graphql`: GraphQL over HTTP. The cheap checks come first, and the body is read only for a
//! valid token.

use std::{
    panic::AssertUnwindSafe,
    pin::pin,
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    BoxError,
    body::{Bytes, HttpBody},
    extract::Request,
    http::{HeaderValue, Method, StatusCode, header, request::Parts},
    response::Response,
};
use futures_util::{FutureExt, future::poll_immediate};
use http_body_util::{BodyExt, LengthLimitError, Limited};

use super::{
    admission::Admission,
    auth::Authenticator,
    media::{self, Media},
    metrics::Metrics,
    reply::{self, Rejection},
    request_log::{REQUEST_ID, RequestLog},
};
use crate::{
    graphql::{self, Api, Reply},
    service::{Call, Code, Service},
};

/// hyper's body, or axum's.
pub trait RequestBody: HttpBody<Data = Bytes, Error: Into<BoxError>> + Send {}

impl<B: HttpBody<Data = Bytes, Error: Into<BoxError>> + Send> RequestBody for B {}

pub struct Endpoint {
    pub service: Arc<Service>,
    pub api: Api,
    pub authenticator: Authenticator,
    pub admission: Admission,
    pub metrics: Metrics,
    pub log: RequestLog,
    pub max_body_bytes: usize,
    pub body_timeout: Duration,
}

impl Endpoint {
    pub async fn handle(&self, request: Request<impl RequestBody>) -> Response {
        let start = Instant::now();
        let (head, body) = request.into_parts();
        let media = Media::accepted(&head.headers);
        let outcome = match media {
            Some(_) => AssertUnwindSafe(self.run(&head, body)).catch_unwind().await,
            None => {
                let error = Code::BadRequest.because(
                    "Accept must allow application/graphql-response+json or application/json",
                );
                Ok(Err(Rejection::new(StatusCode::NOT_ACCEPTABLE, error)))
            }
        };
        let outcome = outcome.unwrap_or_else(|_panic| {
            Err(Code::Internal.because("the server failed on this request").into())
        });
        let (mut response, errors) = reply::respond(outcome, media.unwrap_or(Media::Json));

        let elapsed = start.elapsed();
        self.metrics.count(response.status(), elapsed, &errors);
        if let Some(id) = self.log.record(&head.headers, response.status(), elapsed, &errors) {
            response.headers_mut().insert(REQUEST_ID, id);
        }
        if head.method == Method::GET {
            // A cached answer would hide a later check-in.
            response
                .headers_mut()
                .insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
        }
        response
    }

    async fn run(&self, head: &Parts, body: impl RequestBody) -> Result<Reply, Rejection> {
        if !matches!(head.method, Method::GET | Method::POST) {
            return Err(Rejection::wrong_method("GET, POST", "send GraphQL with GET or POST"));
        }

        let now = self.service.now();
        let caller = self.authenticator.caller(&head.headers, now.instant).await?;
        self.admission.check_rate(&caller)?;
        // Only now, so that forged tokens that wait for the provider's keys cannot take every place.
        let _place = self.admission.enter()?;

        let bytes;
        let request = if head.method == Method::GET {
            graphql::Request::from_query_string(head.uri.query().unwrap_or_default())?
        } else if media::has_json_body(&head.headers) {
            bytes = self.read(body).await?;
            graphql::Request::from_json(&bytes)?
        } else {
            let error = Code::BadRequest.because("Content-Type must be application/json, in UTF-8");
            return Err(Rejection::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, error));
        };
        Ok(self.api.execute(request, Call { service: self.service.clone(), caller, now }).await?)
    }

    async fn read(&self, body: impl RequestBody) -> Result<Bytes, Rejection> {
        let most = self.max_body_bytes;
        let too_large = || {
            Rejection::new(
                StatusCode::PAYLOAD_TOO_LARGE,
                Code::LimitExceeded
                    .because(format!("the request's body is larger than {most} bytes")),
            )
        };
        if body.size_hint().lower() > most as u64 {
            return Err(too_large());
        }
        // A body nearly always comes with its head, and then needs no timer.
        let mut whole = pin!(Limited::new(body, most).collect());
        let read = match poll_immediate(&mut whole).await {
            Some(read) => Ok(read),
            None => Box::pin(tokio::time::timeout(self.body_timeout, whole)).await,
        };
        match read {
            Ok(Ok(collected)) => Ok(collected.to_bytes()),
            Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
            Ok(Err(_)) => Err(Code::BadRequest.because("the request's body was cut short").into()),
            Err(_) => {
                let error = Code::LimitExceeded.because(format!(
                    "the request's body took more than {} seconds",
                    self.body_timeout.as_secs()
                ));
                Err(Rejection::new(StatusCode::REQUEST_TIMEOUT, error))
            }
        }
    }
}
