//! The one place where an outcome becomes an HTTP response.

use axum::{
    body::Bytes,
    http::{HeaderMap, HeaderName, HeaderValue, Response, StatusCode, header},
};

use super::media::Media;
use crate::{
    graphql::{Errors, Refusal, Reported},
    service::{Code, Error},
};

/// A request that was not run.
pub struct Rejection {
    /// Nothing, if it depends on the media type.
    status: Option<StatusCode>,
    errors: Vec<Reported>,
    header: Option<(HeaderName, &'static str)>,
}

impl Rejection {
    pub fn new(status: StatusCode, error: Error) -> Self {
        Self { status: Some(status), errors: vec![error.into()], header: None }
    }

    pub fn with_header(self, name: HeaderName, value: &'static str) -> Self {
        Self { header: Some((name, value)), ..self }
    }

    pub fn wrong_method(allow: &'static str, message: &str) -> Self {
        Self::new(StatusCode::METHOD_NOT_ALLOWED, Code::BadRequest.because(message))
            .with_header(header::ALLOW, allow)
    }

    pub fn into_outcome(self, media: Media) -> Outcome {
        let by_media = if media == Media::Json { StatusCode::OK } else { StatusCode::BAD_REQUEST };
        let (json, errors) = Errors::without_data(self.errors);
        let status = self.status.unwrap_or(by_media);
        Outcome { status, header: self.header, body: json.into(), errors }
    }
}

/// For an error that stops a request before its document is looked at.
impl From<Error> for Rejection {
    fn from(error: Error) -> Self {
        let retry_soon =
            |status, error| Self::new(status, error).with_header(header::RETRY_AFTER, "1");
        match error.code() {
            Code::Unauthenticated => Self::new(StatusCode::UNAUTHORIZED, error)
                .with_header(header::WWW_AUTHENTICATE, "Bearer"),
            Code::LimitExceeded => retry_soon(StatusCode::TOO_MANY_REQUESTS, error),
            Code::Unavailable => retry_soon(StatusCode::SERVICE_UNAVAILABLE, error),
            Code::Internal => Self::new(StatusCode::INTERNAL_SERVER_ERROR, error),
            _ => Self::new(StatusCode::BAD_REQUEST, error),
        }
    }
}

impl From<Refusal> for Rejection {
    fn from(refusal: Refusal) -> Self {
        let Refusal::Invalid(errors) = refusal else {
            return Self::wrong_method("POST", "a mutation must be sent with POST");
        };
        let status = errors.first().and_then(|error| match error.cause.code() {
            Code::BadRequest => Some(StatusCode::BAD_REQUEST),
            // It is a step of the protocol, and some clients give up on any other status.
            Code::PersistedQueryNotFound => Some(StatusCode::OK),
            _ => None,
        });
        Self { status, errors, header: None }
    }
}

/// How a request ended, whether or not it was run.
pub struct Outcome {
    pub status: StatusCode,
    header: Option<(HeaderName, &'static str)>,
    body: Bytes,
    /// The causes of the errors in the body.
    pub errors: Vec<Error>,
}

impl Outcome {
    pub fn answered(body: Bytes, errors: Vec<Error>) -> Self {
        Self { status: StatusCode::OK, header: None, body, errors }
    }

    pub fn into_response(self, media: Media, mut headers: HeaderMap) -> Response<Bytes> {
        headers.insert(header::CONTENT_TYPE, media.content_type());
        if let Some((name, value)) = self.header {
            headers.insert(name, HeaderValue::from_static(value));
        }
        let mut response = Response::new(self.body);
        *response.status_mut() = self.status;
        *response.headers_mut() = headers;
        response
    }
}
