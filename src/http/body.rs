//! Reads a POST's body, within bounds of size and time.

use std::time::Duration;

use axum::{
    body::{Bytes, HttpBody},
    http::{HeaderMap, StatusCode, header},
};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use tokio::time::{Instant, timeout_at};

use super::{media, reply::Rejection};
use crate::service::Code;

pub struct BodyLimits {
    pub bytes: usize,
    pub timeout: Duration,
}

impl BodyLimits {
    /// `start` is when the request's head came.
    pub async fn read(
        &self,
        headers: &HeaderMap,
        body: Incoming,
        start: Instant,
    ) -> Result<Bytes, Rejection> {
        check_format(headers)?;
        if body.size_hint().lower() > self.bytes as u64 {
            return Err(self.too_large());
        }
        timeout_at(start + self.timeout, self.collect(body)).await.unwrap_or_else(|_| {
            let seconds = self.timeout.as_secs_f64();
            let message = format!("the request's body took more than {seconds} seconds");
            Err(Rejection::new(StatusCode::REQUEST_TIMEOUT, Code::LimitExceeded.because(message)))
        })
    }

    /// Pieces are copied as they come, since each would keep a whole buffer of hyper's alive.
    async fn collect(&self, mut body: Incoming) -> Result<Bytes, Rejection> {
        let mut whole = Vec::new();
        while let Some(frame) = body.frame().await {
            let frame =
                frame.map_err(|_| Code::BadRequest.because("the request's body was cut short"))?;
            let Ok(piece) = frame.into_data() else { continue };
            if whole.len() + piece.len() > self.bytes {
                return Err(self.too_large());
            }
            if whole.is_empty() && body.is_end_stream() {
                return Ok(piece);
            }
            whole.extend_from_slice(&piece);
        }
        Ok(whole.into())
    }

    fn too_large(&self) -> Rejection {
        let message = format!("the request's body is larger than {} bytes", self.bytes);
        Rejection::new(StatusCode::PAYLOAD_TOO_LARGE, Code::LimitExceeded.because(message))
    }
}

fn check_format(headers: &HeaderMap) -> Result<(), Rejection> {
    let unsupported = |message: &str| {
        Rejection::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, Code::BadRequest.because(message))
    };
    if !media::has_json_body(headers) {
        return Err(unsupported("Content-Type must be application/json, in UTF-8"));
    }
    let mut encodings = headers.get_all(header::CONTENT_ENCODING).iter();
    if encodings.any(|name| !name.is_empty() && !name.as_bytes().eq_ignore_ascii_case(b"identity"))
    {
        let refusal =
            unsupported("the body must not be compressed; send it with no Content-Encoding");
        return Err(refusal.with_header(header::ACCEPT_ENCODING, "identity"));
    }
    Ok(())
}
