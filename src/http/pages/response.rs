//! Responses that are put together once, at start-up.

use axum::{
    body::Bytes,
    http::header,
    routing::{MethodRouter, get},
};

const ALLOW_NOTHING: &str =
    "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// `sources` is the part of the content security policy that says where its scripts and styles are.
pub fn page(html: String, sources: &str) -> MethodRouter {
    let policy = format!("{ALLOW_NOTHING}; connect-src 'self'; img-src 'self' data:; {sources}");
    fixed("text/html", policy, "no-cache", html.into())
}

/// For a file whose address changes whenever its content does.
pub fn unchanging_file(name: &str, content: impl Into<Bytes>) -> MethodRouter {
    let media_type = match name.rsplit('.').next() {
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "text/plain",
    };
    fixed(media_type, ALLOW_NOTHING.into(), "max-age=31536000, immutable", content.into())
}

fn fixed(media_type: &str, policy: String, caching: &str, body: Bytes) -> MethodRouter {
    let headers = [
        (header::CONTENT_TYPE, format!("{media_type}; charset=utf-8")),
        (header::CONTENT_SECURITY_POLICY, policy),
        (header::CACHE_CONTROL, caching.into()),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff".into()),
        (header::REFERRER_POLICY, "no-referrer".into()),
    ];
    let response = (headers, body);
    get(move || std::future::ready(response.clone()))
}
