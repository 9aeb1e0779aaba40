//! Tokens: what each may do, and which are believed.

use std::{process::Command, sync::Arc};

use axum::http::StatusCode;
use jsonwebtoken::{Algorithm, EncodingKey, Header, jwk::Jwk};
use parking_lot::Mutex;

use crate::support::*;

const NOW: &str = "2025-03-10T12:00Z";
const NOW_SECONDS: i64 = 1_741_608_000;

async fn status(app: &App, token: &str) -> (u16, String) {
    let response = app
        .with_token(token)
        .post()
        .json(&json!({ "query": "{ me { id } }" }))
        .send()
        .await
        .unwrap();
    (response.status().as_u16(), response.text().await.unwrap())
}

#[tokio::test]
async fn a_bad_token_is_unauthenticated_with_its_cause() {
    let store = Store::embedded().await;
    let app = App::on(&store, NOW).await;
    let claims = json!({ "sub": "1", "exp": NOW_SECONDS + 60 });
    let forged = jsonwebtoken::encode(
        &Header::default(),
        &claims,
        &EncodingKey::from_secret(&[7; 40]).unwrap(),
    )
    .unwrap();
    let unsigned = format!("eyJhbGciOiJub25lIn0.{}.", forged.split('.').nth(1).unwrap());
    for (token, cause) in [
        (forged, "signature"),
        (unsigned, "not a signed JWT"),
        ("nonsense".into(), "not a signed JWT"),
        (sign(&json!({ "sub": "1" })), "no exp"),
        (sign(&json!({ "sub": "1", "exp": NOW_SECONDS })), "expired"),
        (token(json!({ "sub": "1", "nbf": NOW_SECONDS + 30 })), "not valid yet"),
        (token(json!({})), "no sub"),
        (token(json!({ "sub": "a\nb" })), "control character"),
        (token(json!({ "sub": 1.5 })), "integer"),
    ] {
        let (status, body) = status(&app, &token).await;
        assert_eq!(status, 401, "{cause}");
        assert_mentions(&body, &["UNAUTHENTICATED", cause]);
    }
    let bare = app.bare("GET", "/graphql?query={__schema{types{name}}}").send().await.unwrap();
    assert_eq!(
        (bare.status().as_u16(), &bare.headers()["www-authenticate"]),
        (401, &"Bearer".parse().unwrap())
    );

    let cached = sign(&claims);
    assert_eq!(status(app.at("2025-03-10T12:00:59Z"), &cached).await.0, 200);
    assert_eq!(status(app.at("2025-03-10T12:01:00Z"), &cached).await.0, 401);
    assert_eq!(status(&app, &token(json!({ "sub": "1", "aud": "anyone" }))).await.0, 200);
}

#[tokio::test]
async fn scopes_add_to_what_a_token_may_do() {
    let store = Store::embedded().await;
    let app = App::with(&store, NOW, "[auth]\nuser_claim = 'uid'").await;
    app.create_consumer("c").await;
    let operations = [
        ("mutation { checkIn { status } }", [true, true, false]),
        ("{ user(id: 2) { today } }", [false, true, true]),
        ("mutation { checkIn(userId: 2) { status } }", [false, false, true]),
        (
            r#"mutation { setTimeZone(userId: 2, timeZone: "UTC") { user { id } } }"#,
            [false, false, true],
        ),
        (r#"mutation { makeUp(userId: 2, date: "2025-03-01") { status } }"#, [false, false, true]),
        (
            r#"mutation { adjustWallet(userId: 1, change: {}, idempotencyKey: "k") { status } }"#,
            [false, false, true],
        ),
        ("mutation { eraseUser(userId: 1) { userId } }", [false, false, true]),
        (r#"{ events(consumer: "c") { cursor } }"#, [false, false, true]),
        ("{ eventConsumers { name } }", [false, false, true]),
        (
            r#"mutation { createEventConsumer(name: "d") { consumer { name } } }"#,
            [false, false, true],
        ),
        (r#"mutation { deleteEventConsumer(name: "d") { name } }"#, [false, false, true]),
    ];
    for (index, scope) in
        ["daybit:services openid", "openid daybit:read", "daybit:service"].into_iter().enumerate()
    {
        let client = app.with_token(&token(json!({ "uid": 1, "sub": "2", "scope": scope })));
        for (operation, allowed) in operations {
            let reply = client.send(operation).await;
            assert_eq!(reply.get("errors").is_none(), allowed[index], "{scope}: {reply}");
            assert!(
                allowed[index] || index == 2 || code(&reply) == "FORBIDDEN",
                "{scope}: {reply}"
            );
        }
    }
}

struct SigningKey {
    header: Header,
    key: EncodingKey,
}

impl SigningKey {
    fn new(algorithm: Algorithm, kid: &str) -> Self {
        let der = |script: &str| Command::new("sh").args(["-c", script]).output().unwrap().stdout;
        let key = match algorithm {
            Algorithm::RS256 => EncodingKey::from_rsa_der(&der(
                "openssl genrsa 2048 | openssl rsa -traditional -outform DER",
            )),
            Algorithm::ES256 => EncodingKey::from_ec_der(&der(
                "openssl ecparam -name prime256v1 -genkey -noout | openssl pkcs8 -topk8 -nocrypt -outform DER",
            )),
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

#[tokio::test]
async fn a_providers_keys_are_followed_through_rotation_and_outage() {
    let published: Arc<Mutex<Option<Vec<Value>>>> = Arc::default();
    let (listener, keys) =
        (tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap(), published.clone());
    let settings = format!(
        "[auth]\njwks_url = 'http://{}/'\nissuer = 'https://id.test/'\naudience = 'daybit'",
        listener.local_addr().unwrap()
    );
    let publish = async move || {
        keys.lock()
            .as_ref()
            .map(|keys| json!({ "keys": keys }).to_string())
            .ok_or(StatusCode::BAD_GATEWAY)
    };
    tokio::spawn(axum::serve(listener, axum::Router::new().fallback(publish)).into_future());
    let [rsa, ec, symmetric, impostor] = [
        (Algorithm::RS256, "a"),
        (Algorithm::ES256, "b"),
        (Algorithm::HS256, "c"),
        (Algorithm::ES256, "b"),
    ]
    .map(|(algorithm, kid)| SigningKey::new(algorithm, kid));
    let store = Store::embedded().await;
    let app = App::with(&store, NOW, &settings).await;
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
