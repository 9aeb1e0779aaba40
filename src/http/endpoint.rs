//! `/graphql`: GraphQL over HTTP. The cheap checks come first, and the body is read only for a
//! valid token.

use std::{panic::AssertUnwindSafe, pin::pin, sync::Arc, time::Duration};

use axum::{
    body::Bytes,
    http::{HeaderValue, Method, Response, StatusCode, header, request::Parts},
};
use futures_util::FutureExt;
use hyper::body::Incoming;
use tokio::time::Instant;

use super::{
    admission::Admission,
    auth::Authenticator,
    body::BodyLimits,
    cors::Cors,
    media::Media,
    metrics::Metrics,
    reply::{Outcome, Rejection},
    request_log::{REQUEST_ID, RequestLog},
};
use crate::{
    graphql::{Api, Request, Work},
    service::{Call, Code, Service},
};

pub struct Endpoint {
    pub service: Arc<Service>,
    pub api: Api,
    pub authenticator: Authenticator,
    pub admission: Admission,
    pub cors: Cors,
    pub metrics: Metrics,
    pub log: RequestLog,
    pub body_limits: BodyLimits,
    pub request_timeout: Duration,
}

impl Endpoint {
    pub async fn handle(&self, head: &mut Parts, body: Incoming) -> Response<Bytes> {
        if self.cors.is_preflight(&head.method, &head.headers) {
            let mut response = Response::default();
            *response.headers_mut() = self.cors.preflight(&head.headers);
            return response;
        }
        let start = Instant::now();
        let Some(media) = Media::accepted(&head.headers) else {
            let error = Code::BadRequest
                .because("Accept must allow application/graphql-response+json or application/json");
            let rejection = Rejection::new(StatusCode::NOT_ACCEPTABLE, error);
            return self.respond(head, Err(rejection), Media::Json, start);
        };
        // Pinned where it is made, since it is large and each wrapper would copy it.
        let result = AssertUnwindSafe(pin!(self.run(head, body, start))).catch_unwind().await;
        let result = result.unwrap_or_else(|_panic| {
            Err(Code::Internal.because("the server failed on this request").into())
        });
        self.respond(head, result, media, start)
    }

    async fn run(
        &self,
        head: &Parts,
        body: Incoming,
        start: Instant,
    ) -> Result<Outcome, Rejection> {
        if !matches!(head.method, Method::GET | Method::POST) {
            return Err(Rejection::wrong_method("GET, POST", "send GraphQL with GET or POST"));
        }

        let now = self.service.now();
        let caller = self.authenticator.caller(&head.headers, now.instant).await?;
        // Only now, so that forged tokens that wait for the provider's keys cannot take every place.
        let mut ticket = self.admission.enter(&caller, start)?;
        let mut json = None;
        if head.method == Method::POST {
            json = Some(self.body_limits.read(&head.headers, body, start).await?);
        }

        ticket.check_room()?;
        let query_string = head.uri.query().unwrap_or_default();
        let mut work = Work::of_bytes(json.as_ref().map_or(query_string.len(), Bytes::len));
        let request = match &json {
            Some(json) => Request::from_json(json),
            None => Request::from_query_string(query_string),
        };
        let call = Call { service: self.service.clone(), caller, now };
        let admitted = request.and_then(|request| self.api.admit(request, &call, &mut work));
        ticket.charge(work, admitted.as_ref().map_or(0, |admitted| admitted.values));
        let admitted = admitted?;

        let reply = self.api.run(&admitted, call, start + self.request_timeout).await;
        if reply.used_general_executor {
            self.metrics.count_general_execution();
        }
        Ok(Outcome::answered(ticket.into_body(reply.json), reply.errors))
    }

    /// Counts and logs a request, and makes its response.
    fn respond(
        &self,
        head: &mut Parts,
        result: Result<Outcome, Rejection>,
        media: Media,
        start: Instant,
    ) -> Response<Bytes> {
        let outcome = result.unwrap_or_else(|rejection| rejection.into_outcome(media));
        let elapsed = start.elapsed();
        self.metrics.count(outcome.status, elapsed, &outcome.errors);
        let id = self.log.record(&head.headers, outcome.status, elapsed, &outcome.errors);
        let origin = self.cors.allowed_origin(&head.headers);

        // hyper parses the next request into the response's map, so one map serves a connection.
        let mut headers = std::mem::take(&mut head.headers);
        headers.clear();
        self.cors.add_headers(origin, &mut headers);
        if let Some(id) = id {
            headers.insert(REQUEST_ID, id);
        }
        if head.method == Method::GET {
            // A cached answer would hide a later check-in.
            headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
        }
        outcome.into_response(media, headers)
    }
}
