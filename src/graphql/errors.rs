//! The `errors` of a reply. This is the one place that writes their JSON, and it bounds them.

use async_graphql::{Name, Pos};
use serde::Serialize;

use crate::service::{Code, Error};

/// A reply lists this many errors, and says how many more there were.
pub(super) const MOST_LISTED: usize = 100;
/// It stops sooner if they take this much, since each path repeats aliases of any length.
const MOST_BYTES: usize = 64 << 10;

/// An error, and where it is in the document and in the data.
#[derive(Debug)]
pub struct Reported {
    pub cause: Error,
    pub(super) locations: Vec<Pos>,
    pub(super) path: Vec<Segment>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub(super) enum Segment {
    Key(Name),
    Index(usize),
}

impl From<Error> for Reported {
    fn from(cause: Error) -> Self {
        Self { cause, locations: Vec::new(), path: Vec::new() }
    }
}

#[derive(Serialize)]
struct Entry<'a> {
    message: &'a str,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    locations: &'a [Pos],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    path: &'a [Segment],
    extensions: Extensions,
}

#[derive(Serialize)]
struct Extensions {
    code: &'static str,
}

#[derive(Default)]
pub struct Errors {
    /// The start of the reply, up to the end of the last error.
    json: Vec<u8>,
    causes: Vec<Error>,
    unlisted: usize,
}

impl Errors {
    /// The body of a reply that has no data, and the causes in it. There is at least one error.
    pub fn without_data(errors: Vec<Reported>) -> (Vec<u8>, Vec<Error>) {
        let mut all = Self::default();
        all.add(errors, 0);
        all.close();
        all.json.push(b'}');
        (all.json, all.causes)
    }

    /// Adds the errors of a query, or of one mutation. The first is always listed, so that every
    /// mutation that fails says why.
    pub(super) fn add(&mut self, errors: Vec<Reported>, unlisted: usize) {
        self.unlisted += unlisted;
        for (index, error) in errors.into_iter().enumerate() {
            let has_room = self.causes.len() < MOST_LISTED && self.json.len() < MOST_BYTES;
            if index == 0 || has_room {
                self.write(error);
            } else {
                self.unlisted += 1;
            }
        }
    }

    /// Puts the errors, if there are any, first in a reply's object. Returns their causes.
    pub(super) fn put_into(mut self, reply: &mut Vec<u8>) -> Vec<Error> {
        if !self.causes.is_empty() {
            self.close();
            self.json.push(b',');
            reply.splice(..1, self.json);
        }
        self.causes
    }

    fn write(&mut self, error: Reported) {
        let entry = Entry {
            message: error.cause.message(),
            locations: &error.locations,
            path: &error.path,
            extensions: Extensions { code: error.cause.code().as_str() },
        };
        self.json.extend_from_slice(if self.causes.is_empty() { b"{\"errors\":[" } else { b"," });
        serde_json::to_writer(&mut self.json, &entry).expect("a Vec takes any write");
        self.causes.push(error.cause);
    }

    fn close(&mut self) {
        if self.unlisted > 0 {
            let message = format!("{} more errors are not listed", self.unlisted);
            self.write(Code::LimitExceeded.because(message).into());
        }
        self.json.push(b']');
    }
}
