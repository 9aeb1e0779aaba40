//! Identity providers: their keys, and the tokens that they really issue.

use std::{process::Command, sync::Arc, time::Duration};

use axum::http::{HeaderMap, StatusCode};
use jsonwebtoken::{Algorithm, EncodingKey, Header, jwk::Jwk};
use parking_lot::Mutex;

use super::{NOW, NOW_SECONDS, status};
use crate::support::*;

struct SigningKey {
    header: Header,
    key: EncodingKey,
}

impl SigningKey {
    fn new(algorithm: Algorithm, kid: &str) -> Self {
        let der = |script: &str| Command::new("sh").args(["-c", script]).output().unwrap().stdout;
        let on_curve = |curve: &str| {
            EncodingKey::from_ec_der(&der(&format!(
                "openssl ecparam -name {curve} -genkey -noout | openssl pkcs8 -topk8 -nocrypt -outform DER"
            )))
        };
        let key = match algorithm {
            Algorithm::RS256 | Algorithm::PS256 => EncodingKey::from_rsa_der(&der(
                "openssl genrsa 2048 | openssl rsa -traditional -outform DER",
            )),
            Algorithm::ES256 => on_curve("prime256v1"),
            Algorithm::ES384 => on_curve("secp384r1"),
            Algorithm::EdDSA => {
                EncodingKey::from_ed_der(&der("openssl genpkey -algorithm ed25519 -outform DER"))
            }
            _ => EncodingKey::from_secret(&[9; 40]).unwrap(),
        };
        let mut header = Header::new(algorithm);
        header.kid = Some(kid.into());
        Self { header, key }
    }

    fn public(&self) -> Value {
        let mut jwk = json!(Jwk::from_encoding_key(&self.key, self.header.alg).unwrap());
        jwk["kid"] = json!(self.header.kid);
        jwk
    }

    /// A good token, less or with other claims where `changes` says so.
    fn token(&self, changes: Value) -> String {
        let mut claims = json!({ "sub": "1", "exp": NOW_SECONDS + 60, "iss": "https://id.test/", "aud": ["other", "daybit"] });
        let map = claims.as_object_mut().unwrap();
        map.extend(changes.as_object().cloned().unwrap_or_default());
        map.retain(|_, value| !value.is_null());
        jsonwebtoken::encode(&self.header, &claims, &self.key).unwrap()
    }
}

/// Publishes keys, or is down. As some firewalls do, it blocks a fetch with no User-Agent.
struct Provider {
    url: String,
    published: Arc<Mutex<Option<Vec<Value>>>>,
}

impl Provider {
    async fn start(keys: Option<Vec<Value>>) -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/", listener.local_addr().unwrap());
        let published = Arc::new(Mutex::new(keys));
        let keys = published.clone();
        let publish = async move |headers: HeaderMap| match &*keys.lock() {
            _ if !headers.contains_key("user-agent") => Err(StatusCode::FORBIDDEN),
            Some(keys) => Ok(json!({ "keys": keys }).to_string()),
            None => Err(StatusCode::BAD_GATEWAY),
        };
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(publish)).into_future());
        Self { url, published }
    }

    fn settings(&self) -> String {
        format!(
            "[auth]\njwks_url = '{}'\nissuer = 'https://id.test/'\naudience = 'daybit'",
            self.url
        )
    }
}

#[tokio::test]
async fn a_providers_keys_are_followed_through_rotation_and_outage() {
    let provider = Provider::start(None).await;
    let published = &provider.published;
    let [rsa, ec, symmetric, impostor] = [
        (Algorithm::RS256, "a"),
        (Algorithm::ES256, "b"),
        (Algorithm::HS256, "c"),
        (Algorithm::ES256, "b"),
    ]
    .map(|(algorithm, kid)| SigningKey::new(algorithm, kid));
    let store = Store::embedded().await;
    let app = App::with(&store, NOW, &provider.settings()).await;
    let (old, new) = (rsa.token(Value::Null), ec.token(Value::Null));
    assert_eq!(status(&app, &old).await.0, 503);

    *published.lock() = Some(vec![json!({ "kty": "strange" }), symmetric.public(), rsa.public()]);
    assert_eq!(status(&app, &old).await.0, 200);
    assert_eq!(status(&app, &symmetric.token(Value::Null)).await.0, 401);
    for changes in [
        json!({ "iss": "https://evil.test/" }),
        json!({ "iss": null }),
        json!({ "aud": "other" }),
        json!({ "aud": null }),
    ] {
        assert_eq!(status(&app, &rsa.token(changes)).await.0, 401);
    }

    *published.lock() = None;
    assert_eq!(status(&app, &new).await.0, 401);
    assert_eq!(status(&app, &rsa.token(json!({ "sub": "2" }))).await.0, 200);

    *published.lock() = Some(vec![ec.public()]);
    assert_eq!(status(&app, &new).await.0, 200);
    assert_eq!(status(&app, &impostor.token(Value::Null)).await.0, 401);
    assert_eq!(status(&app, &old).await.0, 401);
}

#[tokio::test]
async fn a_server_is_unready_until_it_has_keys_and_gets_them_unprompted() {
    let provider = Provider::start(None).await;
    let (_store, app) = App::embedded(&provider.settings()).await;
    let probe = async |path: &str| app.bare("GET", path).send().await.unwrap().status().as_u16();
    assert_eq!((probe("/readyz").await, probe("/healthz").await), (503, 200));

    *provider.published.lock() = Some(vec![SigningKey::new(Algorithm::ES256, "a").public()]);
    let becomes_ready = async {
        while probe("/readyz").await != 200 {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(30), becomes_ready).await.unwrap();
}

#[tokio::test]
async fn each_algorithm_is_taken_where_its_key_allows_it() {
    let keys = [Algorithm::PS256, Algorithm::ES384, Algorithm::EdDSA]
        .map(|algorithm| SigningKey::new(algorithm, "any"));
    let mut published: Vec<Value> = keys.iter().map(SigningKey::public).collect();
    let mut cases: Vec<_> = keys.iter().map(|key| (key.token(Value::Null), 200)).collect();
    let [mut rsa, ..] = keys;
    for (kid, limit, value, expected) in [
        ("a", "alg", Value::Null, 200),
        ("b", "alg", json!("RS256"), 401),
        ("c", "key_ops", json!(["verify"]), 200),
        ("d", "key_ops", json!(["encrypt"]), 401),
        ("e", "use", json!("enc"), 401),
    ] {
        rsa.header.kid = Some(kid.into());
        let mut public = rsa.public();
        public[limit] = value;
        published.push(public);
        cases.push((rsa.token(Value::Null), expected));
    }
    let provider = Provider::start(Some(published)).await;
    let (_store, app) = App::embedded(&provider.settings()).await;
    for (index, (token, expected)) in cases.iter().enumerate() {
        assert_eq!(status(&app, token).await.0, *expected, "case {index}");
    }
}

/// The `[auth]` table under the provider's heading in docs/tokens.md, with our own `jwks_url`.
fn recipe(heading: &str, provider: &Provider) -> toml::Table {
    let page = include_str!("../../../docs/tokens.md");
    let section = page.split_once(&format!("### {heading}\n")).unwrap().1;
    let mut recipe: toml::Table =
        section.split("```").nth(1).unwrap().strip_prefix("toml").unwrap().parse().unwrap();
    recipe["auth"]["jwks_url"] = provider.url.as_str().into();
    recipe
}

#[tokio::test]
async fn each_recipe_tells_its_providers_users_from_its_services() {
    let key = SigningKey::new(Algorithm::EdDSA, "a");
    let provider = Provider::start(Some(vec![key.public()])).await;
    let entra = "YOUR-API-CLIENT-ID";
    for (heading, user, service) in [
        (
            "Okta",
            json!({ "aud": "api://daybit", "sub": "ada@example.com", "uid": "1", "scp": ["openid"] }),
            json!({ "aud": "api://daybit", "sub": "client", "scp": ["daybit:service"] }),
        ),
        (
            "Microsoft Entra ID",
            json!({ "aud": entra, "sub": "pairwise", "oid": "1", "scp": "daybit:service" }),
            json!({ "aud": entra, "sub": "app", "oid": "app", "roles": ["daybit:service"] }),
        ),
        (
            "Amazon Cognito",
            json!({ "aud": null, "client_id": "YOUR-APP-CLIENT-ID", "scope": "other/daybit:service" }),
            json!({ "aud": null, "client_id": "YOUR-BACKEND-CLIENT-ID", "sub": "client", "scope": "api/daybit:service" }),
        ),
        (
            "Spring Authorization Server and Duende",
            json!({ "scope": ["openid", "profile"] }),
            json!({ "sub": "client", "scope": ["other", "daybit:service"] }),
        ),
        (
            "Better Auth",
            json!({ "aud": "https://app.example.com" }),
            json!({ "aud": "https://app.example.com", "sub": null, "scope": "daybit:service" }),
        ),
    ] {
        let recipe = recipe(heading, &provider);
        let (_store, app) = App::embedded(&recipe.to_string()).await;
        let client = |mut claims: Value| {
            claims["iss"] = json!(recipe["auth"]["issuer"]);
            app.with_token(&key.token(claims))
        };
        let (user, service) = (client(user), client(service));
        assert_eq!(user.ask("{ me { id } }").await["id"], "1", "{heading}");
        let for_another = "mutation { checkIn(userId: 2) { status } }";
        assert_eq!(code(&user.send(for_another).await), "FORBIDDEN", "{heading}");
        assert_eq!(service.mutate("checkIn(userId: 2) { status }").await["status"], "CHECKED_IN");
        let for_itself = service.send("mutation { checkIn { status } }").await;
        assert_eq!(code(&for_itself), "BAD_USER_INPUT", "{heading}");
        let stranger = client(json!({ "aud": "other", "client_id": "other", "uid": 1, "oid": 1 }));
        assert_eq!(code(&stranger.send("{ me { id } }").await), "UNAUTHENTICATED", "{heading}");
    }
}

#[tokio::test]
async fn a_scope_that_the_settings_would_miss_is_refused_with_the_setting() {
    let (_store, app) = App::embedded("").await;
    for (claims, setting) in [
        (json!({ "sub": "client", "roles": ["daybit:service"] }), "auth.scope_claim"),
        (json!({ "sub": "client", "scope": "api/daybit:service" }), "auth.scope_prefix"),
    ] {
        let (status, body) = status(&app, &token(claims)).await;
        assert_eq!(status, 401);
        assert_mentions(&body, &[setting]);
    }
    let reader = app.with_token(&token(json!({ "scp": "openid daybit:read" })));
    assert_eq!(reader.read("2", "id").await["id"], "2");
}
