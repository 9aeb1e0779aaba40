use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    Router,
    body::Body,
    http::{HeaderMap, Response, Uri},
};
use parking_lot::Mutex;
use tokio::{net::TcpSocket, task::JoinHandle};

use super::{Value, eventually};

/// In-process servers find [`WEBHOOK_SECRET`] under this name.
pub const WEBHOOK_VARIABLE: &str = "TEST_WEBHOOK_SECRET";
pub const WEBHOOK_SECRET: &str = "whsec_YS1zZWNyZXQtZm9yLXRlc3RzLW9mLXdlYmhvb2tz";

/// The lines of a configuration file for a webhook named "shop".
pub fn webhook_at(url: &str) -> String {
    format!("[[webhooks]]\nname = 'shop'\nurl = {url:?}\nsecret_env = {WEBHOOK_VARIABLE:?}\n")
}

/// A request that an endpoint got.
#[derive(Clone)]
pub struct Try {
    pub at: Instant,
    pub path: String,
    pub headers: HeaderMap,
    pub body: String,
    pub event: Value,
    pub is_accepted: bool,
}

pub struct Reply {
    delay: Duration,
    response: Response<Body>,
}

impl Reply {
    pub fn status(status: u16) -> Self {
        let response = Response::builder().status(status).body(Body::empty()).unwrap();
        Self { delay: Duration::ZERO, response }
    }

    pub fn never() -> Self {
        Self::status(500).after(Duration::from_hours(1))
    }

    pub fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.response.headers_mut().insert(name, value.parse().unwrap());
        self
    }

    pub fn body(mut self, body: impl Into<Body>) -> Self {
        *self.response.body_mut() = body.into();
        self
    }
}

type Behaviour = Box<dyn FnMut(&Value) -> Reply + Send>;

/// A webhook's endpoint, which answers each event as the test says.
pub struct Receiver {
    pub url: String,
    behaviour: Arc<Mutex<Behaviour>>,
    tries: Arc<Mutex<Vec<Try>>>,
    serving: JoinHandle<()>,
}

impl Receiver {
    pub fn accepting() -> Self {
        Self::start(|_| Reply::status(204))
    }

    pub fn start(behaviour: impl FnMut(&Value) -> Reply + Send + 'static) -> Self {
        let behaviour = Arc::new(Mutex::new(Box::new(behaviour) as Behaviour));
        let tries = Arc::<Mutex<Vec<Try>>>::default();
        let shared = (behaviour.clone(), tries.clone());
        let answer = async move |uri: Uri, headers: HeaderMap, body: String| {
            let (behaviour, tries) = shared;
            let event = serde_json::from_str::<Value>(&body).unwrap_or_default()["data"].clone();
            let reply = behaviour.lock()(&event);
            let (path, is_accepted) = (uri.to_string(), reply.response.status().is_success());
            tries.lock().push(Try { at: Instant::now(), path, headers, body, event, is_accepted });
            tokio::time::sleep(reply.delay).await;
            reply.response
        };
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
        let url = format!("http://{}/hook", socket.local_addr().unwrap());
        let server = axum::serve(socket.listen(1_024).unwrap(), Router::new().fallback(answer));
        Self { url, behaviour, tries, serving: tokio::spawn(async { server.await.unwrap() }) }
    }

    pub fn settings(&self) -> String {
        webhook_at(&self.url)
    }

    pub fn accept_all(&self) {
        *self.behaviour.lock() = Box::new(|_| Reply::status(204));
    }

    pub fn tries(&self) -> Vec<Try> {
        self.tries.lock().clone()
    }

    pub fn count_tries(&self) -> usize {
        self.tries.lock().len()
    }

    /// Each event once, in the order in which they were first accepted.
    pub fn accepted(&self) -> Vec<Value> {
        let (tries, mut seen) = (self.tries.lock(), HashSet::new());
        let is_new = |one: &&Try| one.is_accepted && seen.insert(one.event["id"].to_string());
        tries.iter().filter(is_new).map(|one| one.event.clone()).collect()
    }

    pub async fn accepts(&self, count: usize) -> Vec<Value> {
        eventually("the endpoint has its events", async || self.accepted().len() >= count).await;
        let accepted = self.accepted();
        assert_eq!(accepted.len(), count);
        accepted
    }
}

impl Drop for Receiver {
    fn drop(&mut self) {
        self.serving.abort();
    }
}

/// One field of each user's events, in order.
pub fn by_user(events: &[Value], field: &str) -> BTreeMap<String, Vec<String>> {
    let mut users: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for event in events {
        let text = |name: &str| event[name].as_str().unwrap().to_owned();
        users.entry(text("userId")).or_default().push(text(field));
    }
    users
}
