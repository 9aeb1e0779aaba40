//! The parameters of GraphQL over HTTP, from a POST's body or a GET's query string.

use std::{borrow::Cow, collections::BTreeMap, fmt::Display};

use async_graphql::Value;
use compact_str::CompactString;
use serde::{Deserialize, de::DeserializeOwned};

use super::Refusal;
use crate::service::{Code, Error};

const MAX_CAUSE_BYTES: usize = 200;

/// async-graphql's own would allocate twice for each name.
pub(super) type Variables = BTreeMap<CompactString, Value>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request<'a> {
    #[serde(borrow)]
    pub(super) query: Option<Text<'a>>,
    #[serde(borrow)]
    pub(super) operation_name: Option<Text<'a>>,
    pub(super) variables: Option<Variables>,
    pub(super) extensions: Option<Extensions>,
    #[serde(skip)]
    pub(super) is_read_only: bool,
}

/// Serde borrows for a `Cow` only when it is the field itself, not within an `Option`.
#[derive(Deserialize)]
pub struct Text<'a>(#[serde(borrow)] pub Cow<'a, str>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Extensions {
    pub persisted_query: Option<PersistedQuery>,
    /// Makes serde insist on an object, where it would otherwise take an array too.
    #[serde(flatten)]
    _others: serde::de::IgnoredAny,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PersistedQuery {
    pub version: u32,
    pub sha256_hash: String,
}

impl<'a> Request<'a> {
    pub fn from_json(body: &'a [u8]) -> Result<Self, Refusal> {
        if body.trim_ascii_start().starts_with(b"[") {
            return Err(Code::BadRequest
                .because("the body must be one JSON object; for a batch, use aliases")
                .into());
        }
        // Checking the whole body at once is quicker than checking each string in it.
        let body = str::from_utf8(body).map_err(|error| malformed("the body", &error))?;
        Ok(serde_json::from_str(body).map_err(|error| malformed("the body", &error))?)
    }

    pub fn from_query_string(text: &'a str) -> Result<Self, Refusal> {
        fn json<T: DeserializeOwned>(name: &str, text: &str) -> Result<Option<T>, Error> {
            serde_json::from_str(if text.is_empty() { "null" } else { text })
                .map_err(|error| malformed(name, &error))
        }
        let mut request = Self {
            query: None,
            operation_name: None,
            variables: None,
            extensions: None,
            is_read_only: true,
        };
        for (name, value) in url::form_urlencoded::parse(text.as_bytes()) {
            // Bytes that are not UTF-8 are decoded as U+FFFD, and could name the wrong user.
            if value.contains(char::REPLACEMENT_CHARACTER) {
                return Err(Code::BadRequest.because("the query string is not UTF-8").into());
            }
            match &*name {
                "query" => request.query = Some(Text(value)),
                "operationName" => request.operation_name = Some(Text(value)),
                "variables" => request.variables = json("variables", &value)?,
                "extensions" => request.extensions = json("extensions", &value)?,
                _ => {}
            }
        }
        Ok(request)
    }
}

fn malformed(what: &str, error: &impl Display) -> Error {
    let cause = error.to_string();
    if cause.starts_with("recursion limit") {
        return Code::LimitExceeded.because(format!(
            "the JSON of {what} nests more than 128 levels deep, far past the limit on nesting"
        ));
    }
    Code::BadRequest.because(format!(
        "the JSON of {what} is not valid: {}",
        &cause[..cause.floor_char_boundary(MAX_CAUSE_BYTES)]
    ))
}
