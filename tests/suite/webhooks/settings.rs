//! `[[webhooks]]`, and what it makes of a consumer.

use super::*;

/// Nothing listens there.
fn unreachable_url() -> String {
    format!("http://ann:hunter2@127.0.0.1:{}/hook?token=hunter2", free_port())
}

#[test]
fn a_bad_webhook_stops_the_start_with_its_name_and_no_secret() {
    let good = webhook_at(&unreachable_url());
    let three = [WEBHOOK_SECRET; 3].join(" ");
    for (settings, secret, cause) in [
        (webhook_at("ann:hunter2@127.0.0.1/hook"), WEBHOOK_SECRET, "url must start with"),
        (webhook_at("http://ann:hunter2@127.0.0.1:port/"), WEBHOOK_SECRET, "not a valid URL"),
        (good.replace("url =", "# url ="), WEBHOOK_SECRET, "not a valid URL"),
        (good.repeat(2), WEBHOOK_SECRET, "same name"),
        (format!("{good}kinds = ['CHECKED_OUT']"), WEBHOOK_SECRET, "CHECKED_OUT"),
        (format!("{good}kinds = ['SETTINGS_CHANGED']"), WEBHOOK_SECRET, "kinds"),
        (format!("{good}kinds = []"), WEBHOOK_SECRET, "kinds"),
        (good.replace(WEBHOOK_VARIABLE, "OTHER"), WEBHOOK_SECRET, "OTHER is not set"),
        (good.replace(WEBHOOK_VARIABLE, "whsec_hunter2"), WEBHOOK_SECRET, "must name the"),
        (good.clone(), "", "must be whsec_"),
        (good.clone(), "hunter2", "must be whsec_"),
        (good.clone(), "whsec_hunter2A", "must be whsec_"),
        (good.clone(), &three, "must be whsec_"),
    ] {
        let daybit = Daybit::unconfigured().configured(&settings).env(WEBHOOK_VARIABLE, secret);
        let error = daybit.fail("--listen 127.0.0.1:0");
        assert_mentions(&error, &["webhook \"shop\"", cause]);
        assert_eq!(error.lines().count(), 1, "{error}");
        assert!(!error.contains("hunter2") && !error.contains(WEBHOOK_SECRET), "{error}");
        assert!(!daybit.path("daybit-data").exists());
    }
}

#[tokio::test]
async fn no_failure_shows_a_secret_or_the_url() {
    let store = Store::embedded().await;
    let settings = format!("log.level = 'debug'\n{}", webhook_at(&unreachable_url()));
    let daybit = with_secret(Daybit::on(&store), &settings);
    let server = daybit.serve();
    server.check_in("1").await;
    let last_error = last_error(&server).await;
    eventually("it is logged", async || daybit.log().contains("a webhook is failing")).await;
    for text in [last_error, daybit.log(), daybit.fail("webhook test shop")] {
        assert_mentions(&text, &["cannot connect"]);
        assert!(!text.contains("hunter2") && !text.contains(&WEBHOOK_SECRET[6..]), "{text}");
    }
}

#[tokio::test]
async fn it_is_sent_only_its_kinds() {
    let receiver = Receiver::accepting();
    let settings = format!("{}kinds = ['WALLET_ADJUSTED']", receiver.settings());
    let (_store, app) = App::embedded(&settings).await;
    app.create_consumer("everything").await;
    sign_three_days(&app, 0..5).await;
    app.give("1", "points: 1").await;
    has_pending(&app, 0).await;
    assert_eq!(receiver.accepts(1).await[0]["kind"], "WALLET_ADJUSTED");
    assert_eq!(app.drain("everything").await.len(), 16);
}

#[tokio::test]
async fn a_consumer_is_either_polled_or_a_webhook() {
    let receiver = Receiver::accepting();
    let (store, app) = App::embedded(&receiver.settings()).await;
    for request in [
        r#"{ events(consumer: "shop") { cursor } }"#,
        r#"mutation { acknowledgeEvents(consumer: "shop", cursor: "") { __typename } }"#,
        r#"mutation { createEventConsumer(name: "shop") { __typename } }"#,
    ] {
        let reply = app.send(request).await;
        assert_eq!(code(&reply), "BAD_USER_INPUT");
        assert_mentions(&reply.to_string(), &["is a webhook"]);
    }

    app.create_consumer("polled").await;
    let consumers = app.ask("{ eventConsumers { webhook { lastError } } }").await;
    assert_eq!(consumers, json!([{ "webhook": null }, { "webhook": { "lastError": null } }]));
    let settings = receiver.settings().replace("'shop'", "'polled'");
    let refusal = App::on_url(&store.location, &settings).await.err().unwrap();
    assert_mentions(&refusal, &["webhook \"polled\"", "is polled"]);
}
