//! Tokens: what each may do, and which are believed.

mod providers;

use base64::prelude::*;
use jsonwebtoken::{EncodingKey, Header};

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

#[tokio::test]
async fn the_token_command_writes_each_scope_where_the_server_reads_it() {
    let settings = "[auth]\nscope_claim = 'roles'\nscope_prefix = 'api/'\naudience = ['a', 'b']\naudience_claim = 'client_id'";
    for settings in ["", settings] {
        let daybit = Daybit::unconfigured().configured(settings);
        let server = daybit.serve();
        for flag in ["--read", "--support", "--admin", "--service"] {
            let token = daybit.run(&format!("token {flag}"));
            let payload = token.split('.').nth(1).unwrap();
            let claims = String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(payload).unwrap());
            assert_mentions(&claims.unwrap(), &[&flag.replace("--", "daybit:")]);
            let client = server.with_token(token.trim_end());
            assert_eq!(client.read("2", "id").await["id"], "2");
            let reply = client.send(r#"{ events(consumer: "none") { cursor } }"#).await;
            assert_eq!(code(&reply) == "FORBIDDEN", flag != "--service", "{reply}");
        }
        assert_mentions(&daybit.fail("token --support --admin"), &["cannot be used with"]);
    }
}

#[test]
fn the_token_command_makes_no_secret() {
    let daybit = Daybit::unconfigured();
    assert_mentions(&daybit.fail("token --user 1"), &["no secret", "DAYBIT_JWT_SECRET", "--store"]);
    assert_eq!(std::fs::read_dir(daybit.path(".")).unwrap().count(), 0);
}

#[tokio::test]
async fn the_secret_can_come_from_a_file() {
    let daybit = Daybit::unconfigured().env("DAYBIT_JWT_SECRET_FILE", "secret");
    assert_mentions(
        &daybit.fail("token --read"),
        &["DAYBIT_JWT_SECRET_FILE", "cannot read secret"],
    );
    daybit.write("secret", "short\n");
    assert_mentions(&daybit.fail("token --read"), &["DAYBIT_JWT_SECRET_FILE", "32 bytes"]);
    daybit.write("secret", format!("{SECRET}\r\n"));
    assert_eq!(daybit.serve().read("1", "id").await["id"], "1");
    assert!(!daybit.path("daybit-data/jwt-secret").exists());
    assert_mentions(&daybit.env("DAYBIT_JWT_SECRET", SECRET).fail("token --read"), &["not both"]);
}
