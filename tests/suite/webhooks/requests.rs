//! What one request holds, and what is made of its reply.

use axum::body::Body;
use standardwebhooks::Webhook;

use super::*;

const NEW_SECRET: &str = "whsec_YW5vdGhlci1zZWNyZXQtZm9yLXRlc3RzLW9mLXdlYmhvb2tz";

fn is_signed_by(secret: &str, request: &Try) -> bool {
    Webhook::new(secret).unwrap().verify(request.body.as_bytes(), &request.headers).is_ok()
}

#[tokio::test(flavor = "multi_thread")]
async fn the_standards_own_verifier_accepts_either_secret_of_a_rotation() {
    let both = format!("{NEW_SECRET} {WEBHOOK_SECRET}");
    for (secrets, has_new) in [(WEBHOOK_SECRET, false), (&both, true)] {
        let (store, receiver) = (Store::embedded().await, Receiver::accepting());
        let daybit =
            Daybit::on(&store).configured(&receiver.settings()).env(WEBHOOK_VARIABLE, secrets);
        let server = daybit.serve();
        server.check_in("小明 \"1\"").await;
        receiver.accepts(1).await;
        let request = &receiver.tries()[0];
        assert!(is_signed_by(WEBHOOK_SECRET, request));
        assert_eq!(is_signed_by(NEW_SECRET, request), has_new);
    }
}

#[tokio::test]
async fn the_body_has_every_field_of_the_apis_event() {
    let receiver = Receiver::accepting();
    let milestone = "[[rewards.milestones]]\nkey = 'pair'\nkind = 'streak'\ndays = 2\nfreezes = 1";
    let settings = format!("{}{milestone}", receiver.settings());
    let (_store, app) = App::embedded(&settings).await;
    app.create_consumer("polled").await;
    sign_three_days(&app, 0..1).await;
    app.mutate(r#"adjustWallet(userId: "0", change: { makeUpCards: 2 }, reason: "a \"gift\"", idempotencyKey: "k") { status }"#).await;

    let fields_of = async |name: &str| {
        let ty = app.ask(&format!("{{ __type(name: {name:?}) {{ fields {{ name }} }} }}")).await;
        let fields = ty["fields"].as_array().unwrap().iter();
        fields.map(|field| field["name"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    let change = format!("change {{ {} }}", fields_of("WalletChange").await);
    let fields = fields_of("SignEvent").await.replace("change", &change);
    let query = format!(r#"{{ events(consumer: "polled") {{ nodes {{ {fields} }} }} }}"#);
    assert_eq!(json!(receiver.accepts(4).await), app.ask(&query).await["nodes"]);

    for Try { headers, body, event, .. } in receiver.tries() {
        let expected = json!({ "type": event["kind"], "timestamp": event["at"], "data": event });
        assert_eq!(serde_json::from_str::<Value>(&body).unwrap(), expected);
        assert_eq!(headers["webhook-id"], event["id"].as_str().unwrap());
        assert_eq!(headers["webhook-timestamp"], "1741608000");
        assert_eq!(headers["content-type"], "application/json");
    }
}

#[tokio::test]
async fn no_redirect_is_followed() {
    let receiver = Receiver::start(|_| Reply::status(307).header("location", "/elsewhere"));
    let (_store, app) = App::embedded(&receiver.settings()).await;
    app.check_in("1").await;
    assert_mentions(&last_error(&app).await, &["307", "no redirect"]);
    assert!(receiver.tries().iter().all(|one| one.path == "/hook"));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_test_command_sends_a_signed_sample_and_prints_the_start_of_the_answer() {
    let endless = futures_util::stream::repeat_with(|| std::io::Result::Ok("x".repeat(1_000)));
    let mut replies = vec![
        Reply::status(401).body("bad \u{1b}[2Jsignature"),
        Reply::status(200).body(Body::from_stream(endless)),
    ];
    let receiver = Receiver::start(move |_| replies.pop().unwrap());
    let settings = format!("{}kinds = ['STREAK_ENDED']", receiver.settings());
    let daybit = with_secret(Daybit::unconfigured(), &settings);
    assert_eq!(daybit.run("webhook test shop"), format!("200 OK\n{}\n", "x".repeat(4_096)));
    let sample = &receiver.tries()[0];
    assert!(is_signed_by(WEBHOOK_SECRET, sample));
    assert_eq!(sample.event["kind"], "STREAK_ENDED");

    let refused = daybit.feed("webhook test shop", b"");
    assert_eq!(refused.status.code(), Some(1));
    assert_eq!(String::from_utf8_lossy(&refused.stdout), "401 Unauthorized\nbad  [2Jsignature\n");
    assert_mentions(&daybit.fail("webhook test other"), &["no webhook \"other\""]);
    assert!(!daybit.path("daybit-data").exists());
}
