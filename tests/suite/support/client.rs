use std::sync::LazyLock;

use jsonwebtoken::{EncodingKey, Header};

use super::{Value, json};

pub const SECRET: &str = "a-secret-for-tests-a-secret-for-tests";
const YEAR_2100: i64 = 4_102_444_800;

/// Signs exactly these claims.
pub fn sign(claims: &Value) -> String {
    jsonwebtoken::encode(
        &Header::default(),
        claims,
        &EncodingKey::from_secret(SECRET.as_bytes()).unwrap(),
    )
    .unwrap()
}

/// Signs these claims, with a distant expiry.
pub fn token(mut claims: Value) -> String {
    claims["exp"] = YEAR_2100.into();
    sign(&claims)
}

/// The code of a reply's first error.
#[track_caller]
pub fn code(reply: &Value) -> &str {
    reply["errors"][0]["extensions"]["code"]
        .as_str()
        .unwrap_or_else(|| panic!("no error in {reply}"))
}

#[derive(Clone)]
pub struct Client {
    pub origin: String,
    token: String,
    http: reqwest::Client,
}

impl Client {
    /// It starts as a service.
    pub fn new(origin: String) -> Self {
        static SERVICE: LazyLock<String> =
            LazyLock::new(|| token(json!({ "scope": "daybit:service" })));
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        Self { origin, token: SERVICE.clone(), http }
    }

    pub fn with_token(&self, token: &str) -> Self {
        Self { token: token.to_owned(), ..self.clone() }
    }

    pub fn user(&self, id: &str) -> Self {
        self.with_token(&token(json!({ "sub": id })))
    }

    pub fn token(&self) -> &str {
        &self.token
    }

    /// A request with no token.
    pub fn bare(&self, method: &str, path: &str) -> reqwest::RequestBuilder {
        self.http.request(method.parse().unwrap(), format!("{}{path}", self.origin))
    }

    pub fn post(&self) -> reqwest::RequestBuilder {
        self.bare("POST", "/graphql").bearer_auth(&self.token)
    }

    pub fn get(&self, parameters: &[(&str, &str)]) -> reqwest::RequestBuilder {
        let query =
            url::form_urlencoded::Serializer::new(String::new()).extend_pairs(parameters).finish();
        self.bare("GET", &format!("/graphql?{query}")).bearer_auth(&self.token)
    }

    pub async fn try_send(&self, query: &str, variables: Value) -> reqwest::Result<Value> {
        self.post()
            .json(&json!({ "query": query, "variables": variables }))
            .send()
            .await?
            .json()
            .await
    }

    /// The whole reply.
    pub async fn send_with(&self, query: &str, variables: Value) -> Value {
        self.try_send(query, variables).await.unwrap()
    }

    pub async fn send(&self, query: &str) -> Value {
        self.send_with(query, Value::Null).await
    }

    /// The value of the one root field, which must have no errors.
    pub async fn ask_with(&self, query: &str, variables: Value) -> Value {
        let reply = self.send_with(query, variables).await;
        assert!(reply.get("errors").is_none(), "{query} gave {reply}");
        reply["data"].as_object().unwrap().values().next().unwrap().clone()
    }

    pub async fn ask(&self, query: &str) -> Value {
        self.ask_with(query, Value::Null).await
    }

    pub async fn mutate(&self, field: &str) -> Value {
        self.ask(&format!("mutation {{ {field} }}")).await
    }

    pub async fn read(&self, user: &str, selection: &str) -> Value {
        self.ask_with(
            &format!("query($id: ID!) {{ user(id: $id) {{ {selection} }} }}"),
            json!({ "id": user }),
        )
        .await
    }

    pub async fn streak(&self, user: &str) -> Value {
        self.read(user, "streak { length }").await["streak"]["length"].take()
    }

    /// Points, freezes and cards.
    pub async fn wallet(&self, user: &str) -> [i64; 3] {
        let wallet = &self.read(user, "wallet { points freezes makeUpCards }").await["wallet"];
        ["points", "freezes", "makeUpCards"].map(|name| wallet[name].as_i64().unwrap())
    }

    /// The status of each day, with spaces between.
    pub async fn statuses(&self, user: &str, from: &str, to: &str) -> String {
        let read = self
            .read(
                user,
                &format!(r#"signRange(from: "{from}", to: "{to}") {{ days {{ status }} }}"#),
            )
            .await;
        let days = read["signRange"]["days"].as_array().unwrap().iter();
        days.map(|day| day["status"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    }

    pub async fn check_in(&self, user: &str) -> Value {
        self.ask_with(
            "mutation($id: ID) { checkIn(userId: $id) { status date pointsAwarded } }",
            json!({ "id": user }),
        )
        .await
    }

    /// Delivers each date from the first to the last, and returns what each paid.
    pub async fn deliver(&self, user: &str, first: &str, last: &str) -> Vec<i64> {
        let mut paid = Vec::new();
        for date in super::dates(first, last) {
            let mutation = "mutation($id: ID, $date: Date) { checkIn(userId: $id, date: $date) { status pointsAwarded } }";
            let payload = self.ask_with(mutation, json!({ "id": user, "date": date })).await;
            assert_eq!(payload["status"], "CHECKED_IN", "on {date}");
            paid.push(payload["pointsAwarded"].as_i64().unwrap());
        }
        paid
    }

    pub async fn give(&self, user: &str, change: &str) -> Value {
        let key: u64 = rand::random();
        self.mutate(&format!(r#"adjustWallet(userId: {user:?}, change: {{ {change} }}, idempotencyKey: "{key}") {{ status }}"#)).await["status"].take()
    }

    pub async fn set_zone(&self, user: &str, zone: &str) {
        self.mutate(&format!(
            "setTimeZone(userId: {user:?}, timeZone: {zone:?}) {{ user {{ id }} }}"
        ))
        .await;
    }

    pub async fn create_consumer(&self, name: &str) {
        self.mutate(&format!("createEventConsumer(name: {name:?}) {{ consumer {{ name }} }}"))
            .await;
    }

    /// `arguments` follow the consumer's name.
    pub async fn page(&self, consumer: &str, arguments: &str) -> Value {
        let event = "id kind userId at date streak milestoneKeys reason idempotencyKey change { points freezes makeUpCards }";
        self.ask(&format!("{{ events(consumer: {consumer:?} {arguments}) {{ nodes {{ {event} }} cursor hasMore }} }}")).await
    }

    /// Returns how many events are still pending.
    pub async fn acknowledge(&self, consumer: &str, page: &Value) -> Value {
        let field = format!(
            "acknowledgeEvents(consumer: {consumer:?}, cursor: {}) {{ consumer {{ pending }} }}",
            page["cursor"]
        );
        self.mutate(&field).await["consumer"]["pending"].take()
    }

    pub async fn drain(&self, consumer: &str) -> Vec<Value> {
        let mut events = Vec::new();
        loop {
            let page = self.page(consumer, "first: 1000").await;
            events.extend_from_slice(page["nodes"].as_array().unwrap());
            self.acknowledge(consumer, &page).await;
            if page["hasMore"] == false {
                return events;
            }
        }
    }
}
