//! The one place where an outcome becomes an HTTP response.

use async_graphql::Pos;
use async_graphql_axum::GraphQLResponse;
use axum::{
    body::Body,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use serde_json::json;

use super::media::Media;
use crate::{
    graphql::{Refusal, Reply},
    service::{Code, Error},
};

/// A request that was not run.
pub struct Rejection {
    /// Nothing, if it depends on the media type.
    status: Option<StatusCode>,
    errors: Vec<(Error, Vec<Pos>)>,
    allow: Option<&'static str>,
}

impl Rejection {
    pub fn new(status: StatusCode, error: Error) -> Self {
        Self { status: Some(status), errors: vec![(error, Vec::new())], allow: None }
    }

    pub fn wrong_method(allow: &'static str, message: &str) -> Self {
        Self {
            allow: Some(allow),
            ..Self::new(StatusCode::METHOD_NOT_ALLOWED, Code::BadRequest.because(message))
        }
    }
}

/// The status for an error that stops a request before its document is looked at.
impl From<Error> for Rejection {
    fn from(error: Error) -> Self {
        let status = match error.code() {
            Code::Unauthenticated => StatusCode::UNAUTHORIZED,
            Code::LimitExceeded => StatusCode::TOO_MANY_REQUESTS,
            Code::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            Code::Internal => StatusCode::INTERNAL_SERVER_ERROR,
            _ => StatusCode::BAD_REQUEST,
        };
        Self::new(status, error)
    }
}

impl From<Refusal> for Rejection {
    fn from(refusal: Refusal) -> Self {
        let Refusal::Invalid(errors) = refusal else {
            return Self::wrong_method("POST", "a mutation must be sent with POST");
        };
        let status = errors.first().and_then(|(error, _)| match error.code() {
            Code::BadRequest => Some(StatusCode::BAD_REQUEST),
            // It is a step of the protocol, and some clients give up on any other status.
            Code::PersistedQueryNotFound => Some(StatusCode::OK),
            _ => None,
        });
        Self { status, errors, allow: None }
    }
}

/// The response, and the errors in it.
pub fn respond(outcome: Result<Reply, Rejection>, media: Media) -> (Response, Vec<Error>) {
    let (mut response, errors) = match outcome {
        Ok(Reply::Json(json)) => (Response::new(Body::from(json)), Vec::new()),
        Ok(Reply::Executed(response, errors)) => {
            (GraphQLResponse::from(*response).into_response(), errors)
        }
        Err(rejection) => (
            rejected(&rejection, media),
            rejection.errors.into_iter().map(|(error, _)| error).collect(),
        ),
    };
    response.headers_mut().insert(header::CONTENT_TYPE, media.content_type());
    (response, errors)
}

fn rejected(rejection: &Rejection, media: Media) -> Response {
    let by_media = if media == Media::Json { StatusCode::OK } else { StatusCode::BAD_REQUEST };
    let status = rejection.status.unwrap_or(by_media);
    let extra = match status {
        StatusCode::UNAUTHORIZED => Some([(header::WWW_AUTHENTICATE, "Bearer")]),
        StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
            Some([(header::RETRY_AFTER, "1")])
        }
        _ => rejection.allow.map(|allow| [(header::ALLOW, allow)]),
    };
    (status, extra, errors_json(&rejection.errors)).into_response()
}

pub fn errors_json(errors: &[(Error, Vec<Pos>)]) -> String {
    let entry = |(error, places): &(Error, Vec<Pos>)| {
        let mut entry =
            json!({ "message": error.message(), "extensions": { "code": error.code().as_str() } });
        if !places.is_empty() {
            entry["locations"] = json!(places);
        }
        entry
    };
    json!({ "errors": errors.iter().map(entry).collect::<Vec<_>>() }).to_string()
}
