//! Lets the pages of the listed origins call `/graphql`.

use axum::http::{HeaderMap, HeaderValue, Method, header};

const PREFLIGHT_SECONDS: u32 = 2 * 60 * 60;

pub struct Cors {
    origins: Vec<HeaderValue>,
}

impl Cors {
    pub fn new(origins: impl Iterator<Item = String>) -> Self {
        Self { origins: origins.filter_map(|origin| origin.parse().ok()).collect() }
    }

    pub fn is_preflight(&self, method: &Method, request: &HeaderMap) -> bool {
        method == Method::OPTIONS
            && !self.origins.is_empty()
            && request.contains_key(header::ORIGIN)
    }

    /// The request's origin, if it is listed.
    pub fn allowed_origin(&self, request: &HeaderMap) -> Option<&HeaderValue> {
        self.origins.iter().find(|&origin| request.get(header::ORIGIN) == Some(origin))
    }

    /// The headers of the answer to a preflight.
    pub fn preflight(&self, request: &HeaderMap) -> HeaderMap {
        let mut response = HeaderMap::new();
        self.add_headers(self.allowed_origin(request), &mut response);
        response.insert(header::ACCESS_CONTROL_ALLOW_METHODS, HeaderValue::from_static("GET,POST"));
        response.insert(header::ACCESS_CONTROL_MAX_AGE, PREFLIGHT_SECONDS.into());
        if let Some(asked) = request.get(header::ACCESS_CONTROL_REQUEST_HEADERS) {
            response.insert(header::ACCESS_CONTROL_ALLOW_HEADERS, asked.clone());
        }
        response
    }

    pub fn add_headers(&self, allowed_origin: Option<&HeaderValue>, response: &mut HeaderMap) {
        if let Some(origin) = allowed_origin {
            response.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin.clone());
            response.insert(header::VARY, const { HeaderValue::from_static("origin") });
            response.insert(
                header::ACCESS_CONTROL_EXPOSE_HEADERS,
                const { HeaderValue::from_static("x-request-id,retry-after") },
            );
        }
    }
}
