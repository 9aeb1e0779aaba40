//! One signed POST, as Standard Webhooks describes it.

use std::{error::Error, time::Duration};

use jiff::fmt::rfc2822::DateTimeParser;
use reqwest::{
    Client, StatusCode, Url,
    header::{CONTENT_TYPE, RETRY_AFTER},
    redirect::Policy,
};
use tokio::time::timeout;

use super::{payload, secrets::Secrets};
use crate::{
    domain::{EventKind, Instant},
    service::{ConsumerSettings, LoggedEvent},
};

const USER_AGENT: &str = concat!("daybit/", env!("CARGO_PKG_VERSION"));
const TIME_TO_ANSWER: Duration = Duration::from_secs(15);
/// The status decides. The body is read so that the connection can be used again.
const TIME_FOR_BODY: Duration = Duration::from_secs(1);
const MOST_BODY_BYTES: usize = 4_096;

/// It has no `Debug`, since its URL may hold a password or a token.
pub struct Endpoint {
    pub name: String,
    pub settings: ConsumerSettings,
    url: Url,
    secrets: Secrets,
    client: Client,
}

pub struct Answer {
    pub status: StatusCode,
    /// Its start.
    pub body: Vec<u8>,
    retry_after: Option<Duration>,
}

pub(super) struct Failure {
    pub cause: String,
    pub retry_after: Option<Duration>,
}

impl Endpoint {
    pub(super) fn new(
        name: String,
        settings: ConsumerSettings,
        url: Url,
        secrets: Secrets,
    ) -> Result<Self, String> {
        let builder = Client::builder().user_agent(USER_AGENT).redirect(Policy::none());
        let client = builder.timeout(TIME_TO_ANSWER).build().map_err(describe)?;
        Ok(Self { name, settings, url, secrets, client })
    }

    /// Sends an event of its first kind, in which nobody earns anything.
    pub async fn send_sample(&self, now: Instant) -> Result<Answer, String> {
        let kind = self.settings.kinds.as_ref().map_or(EventKind::CheckedIn, |kinds| kinds[0]);
        self.post(&payload::sample(kind, now), now).await
    }

    pub(super) async fn deliver(&self, event: &LoggedEvent, now: Instant) -> Result<(), Failure> {
        let answer = self.post(event, now).await;
        let answer = answer.map_err(|cause| Failure { cause, retry_after: None })?;
        answer.check().map_err(|cause| Failure { cause, retry_after: answer.retry_after })
    }

    async fn post(&self, event: &LoggedEvent, now: Instant) -> Result<Answer, String> {
        let (id, body) = (hex::encode(event.id), payload::body(event));
        let request = self
            .client
            .post(self.url.clone())
            .header(CONTENT_TYPE, "application/json")
            .header("webhook-signature", self.secrets.sign(&id, now.unix_seconds(), &body))
            .header("webhook-timestamp", now.unix_seconds())
            .header("webhook-id", id);
        let mut response = request.body(body).send().await.map_err(describe)?;

        let retry_after = response.headers().get(RETRY_AFTER);
        let retry_after = retry_after.and_then(|value| read_retry_after(value.to_str().ok()?, now));
        let mut answer = Answer { status: response.status(), body: Vec::new(), retry_after };
        let read_body = async {
            while answer.body.len() < MOST_BODY_BYTES
                && let Ok(Some(chunk)) = response.chunk().await
            {
                answer.body.extend(chunk.iter().take(MOST_BODY_BYTES - answer.body.len()));
            }
        };
        let _ = timeout(TIME_FOR_BODY, read_body).await;
        Ok(answer)
    }
}

impl Answer {
    /// Succeeds if it counts as a delivery.
    pub fn check(&self) -> Result<(), String> {
        match self.status {
            status if status.is_success() => Ok(()),
            status if status.is_redirection() => {
                Err(format!("the endpoint answered {status}, and no redirect is followed"))
            }
            status => Err(format!("the endpoint answered {status}")),
        }
    }
}

/// Only the root cause, since the library's own message quotes the URL.
fn describe(error: reqwest::Error) -> String {
    if error.is_timeout() {
        return format!("no answer within {} seconds", TIME_TO_ANSWER.as_secs());
    }
    let what = if error.is_connect() { "cannot connect" } else { "the request failed" };
    let error = error.without_url();
    let mut cause: &dyn Error = &error;
    while let Some(source) = cause.source() {
        cause = source;
    }
    format!("{what}: {cause}")
}

/// It is a number of seconds, or a date.
fn read_retry_after(text: &str, now: Instant) -> Option<Duration> {
    if let Ok(seconds) = text.parse() {
        return Some(Duration::from_secs(seconds));
    }
    let at = DateTimeParser::new().parse_timestamp(text).ok()?;
    Some(Duration::from_secs((at.as_second() - now.unix_seconds()).max(0) as u64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let now = "2026-06-08T12:00:00Z".parse().unwrap();
        let read = |text| read_retry_after(text, now).map(|wait| wait.as_secs());
        assert_eq!(read("120"), Some(120));
        assert_eq!(read("Mon, 08 Jun 2026 12:01:30 GMT"), Some(90));
        assert_eq!(read("Mon, 08 Jun 2026 11:00:00 GMT"), Some(0));
        assert_eq!([read("-1"), read("soon")], [None, None]);
    }
}
