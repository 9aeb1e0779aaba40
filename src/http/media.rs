//! Media types, as GraphQL over HTTP has them.

use axum::http::{HeaderMap, HeaderValue, header};
use mediatype::{MediaType, MediaTypeList, Name, ReadParams, names};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Media {
    /// A well-formed request gets 200 even if it is refused.
    Json,
    /// A request that is refused gets 400.
    GraphqlResponse,
}

impl Media {
    /// The one that the client likes best; nothing if it takes neither.
    pub fn accepted(headers: &HeaderMap) -> Option<Self> {
        let Some(accept) = headers.get(header::ACCEPT).filter(|accept| !accept.is_empty()) else {
            return Some(Self::Json);
        };
        // Most clients send one of these, and parsing them would allocate.
        if accept == "*/*" || accept == "application/json" {
            return Some(Self::Json);
        }
        let offers = MediaTypeList::new(accept.to_str().ok()?)
            .flatten()
            .filter(is_utf8)
            .filter_map(|range| {
                let media = match (range.ty.as_str(), range.subty.as_str(), range.suffix) {
                    ("*", "*", None) => Self::Json,
                    _ if range.ty != names::APPLICATION => return None,
                    (_, "*", None) => Self::Json,
                    (_, _, None) if range.subty == names::JSON => Self::Json,
                    (_, _, Some(suffix))
                        if range.subty == "graphql-response" && suffix == names::JSON =>
                    {
                        Self::GraphqlResponse
                    }
                    _ => return None,
                };
                let quality = range
                    .get_param(Name::new_unchecked("q"))
                    .map_or(Some(1.0), |q| q.as_str().parse::<f32>().ok())?;
                (quality > 0.0).then_some((media, quality))
            });
        offers
            .reduce(|best, offer| if offer.1 > best.1 { offer } else { best })
            .map(|(media, _)| media)
    }

    pub fn content_type(self) -> HeaderValue {
        match self {
            Self::Json => const { HeaderValue::from_static("application/json; charset=utf-8") },
            Self::GraphqlResponse => {
                const { HeaderValue::from_static("application/graphql-response+json; charset=utf-8") }
            }
        }
    }
}

/// Forms and plain text are refused, since any page may send those without asking.
pub fn has_json_body(headers: &HeaderMap) -> bool {
    let is_json = |media: MediaType<'_>| {
        media.ty == names::APPLICATION && media.subty == names::JSON && is_utf8(&media)
    };
    let content_type = headers.get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
    content_type
        .is_some_and(|text| text == "application/json" || MediaType::parse(text).is_ok_and(is_json))
}

fn is_utf8(media: &MediaType<'_>) -> bool {
    media.get_param(names::CHARSET).is_none_or(|charset| {
        ["utf-8", "utf8"].iter().any(|name| charset.unquoted_str().eq_ignore_ascii_case(name))
    })
}
