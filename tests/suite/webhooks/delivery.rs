//! Who waits for whom, when an endpoint fails.

use std::time::Duration;

use super::*;

on_every_store!(
    an_event_that_keeps_failing_holds_up_only_its_user,
    held_events_go_with_their_consumer
);

async fn an_event_that_keeps_failing_holds_up_only_its_user(store: Store) {
    let receiver = Receiver::start(|event| {
        Reply::status(if event["userId"] == "7" && event["date"] == DAYS[1] { 500 } else { 200 })
    });
    let app = App::with(&store, DAYS[2], &receiver.settings()).await;
    sign_three_days(&app, 0..130).await;
    assert_eq!(by_user(&receiver.accepts(388).await, "date")["7"], DAYS[..1]);

    // A server whose file has no webhook sees how it is doing, and sweeps nothing of it away.
    let other = App::on(&store, DAYS[2]).await;
    has_pending(&other, 2).await;
    assert_eq!(last_error(&other).await, "the endpoint answered 500 Internal Server Error");
    assert_eq!(shop(&other).await["webhook"]["failingSince"], "2025-03-10T12:00:00Z");

    app.stop().await;
    receiver.accept_all();
    let _successor = App::with(&store, DAYS[2], &receiver.settings()).await;
    let dates = by_user(&receiver.accepts(390).await, "date");
    assert!(dates.values().all(|dates| *dates == DAYS), "{dates:?}");
    has_pending(&other, 0).await;
    assert_eq!(shop(&other).await["webhook"], json!({ "failingSince": null, "lastError": null }));
}

async fn held_events_go_with_their_consumer(store: Store) {
    let receiver = Receiver::start(|_| Reply::status(500));
    let app = App::with(&store, DAYS[2], &receiver.settings()).await;
    app.deliver("1", "2024-11-01", DAYS[2]).await;
    last_error(&app).await;
    let held_keys = || {
        let keys = store.nodes.iter().filter(|node| node.is_primary()).flat_map(Redis::keys);
        keys.filter(|key| key.ends_with(":held:1:record")).count()
    };
    assert_eq!(held_keys(), usize::from(store.kind != Kind::Embedded));
    app.mutate(r#"deleteEventConsumer(name: "shop") { name }"#).await;
    assert_eq!(shop(&app).await, Value::Null);
    app.stop().await;
    assert_eq!(held_keys(), 0);

    let receiver = Receiver::accepting();
    let app = App::with(&store, DAYS[2], &receiver.settings()).await;
    assert_eq!(shop(&app).await["pending"], 0);
    app.give("1", "points: 1").await;
    assert_eq!(receiver.accepts(1).await[0]["kind"], "WALLET_ADJUSTED");
}

#[tokio::test]
async fn users_whose_requests_hang_or_fail_do_not_delay_those_who_come_later() {
    let receiver = Receiver::start(|event| match event["userId"].as_str().unwrap().parse() {
        Ok(0..10) => Reply::never(),
        Ok(10..45) => Reply::status(500),
        _ => Reply::status(200),
    });
    let (_store, app) = App::embedded(&receiver.settings()).await;
    sign_three_days(&app, 0..10).await;
    eventually("their requests hang", async || receiver.count_tries() == 10).await;
    sign_three_days(&app, 100..110).await;
    receiver.accepts(30).await;
    assert_eq!(shop(&app).await["webhook"]["lastError"], Value::Null, "none has timed out yet");

    // So many that the endpoint seems to be down.
    sign_three_days(&app, 10..45).await;
    sign_three_days(&app, 110..120).await;
    receiver.accepts(60).await;
    has_pending(&app, 45 * 3).await;
}

#[tokio::test]
async fn a_slow_endpoint_gets_each_event_once_and_in_order() {
    let receiver = Receiver::start(|_| Reply::status(200).after(Duration::from_millis(600)));
    let (_store, app) = App::embedded(&receiver.settings()).await;
    sign_three_days(&app, 0..20).await;
    has_pending(&app, 0).await;
    assert!(by_user(&receiver.accepts(60).await, "date").values().all(|dates| *dates == DAYS));
    assert_eq!(receiver.count_tries(), 60);
}

#[tokio::test]
async fn an_endpoint_that_is_down_is_probed_and_then_gets_everything() {
    let receiver = Receiver::start(|_| Reply::status(503));
    let (_store, app) = App::embedded(&receiver.settings()).await;
    sign_three_days(&app, 0..300).await;
    tokio::time::sleep(Duration::from_secs(3)).await;
    assert!(receiver.count_tries() < 150, "{} tries", receiver.count_tries());
    has_pending(&app, 900).await;
    receiver.accept_all();
    assert!(by_user(&receiver.accepts(900).await, "date").values().all(|dates| *dates == DAYS));
}

#[tokio::test]
async fn tries_slow_down_and_wait_as_long_as_retry_after_says() {
    let mut replies =
        vec![Reply::status(200), Reply::status(500), Reply::status(429).header("retry-after", "3")];
    let receiver = Receiver::start(move |_| replies.pop().unwrap());
    let settings = format!("metrics_listen = '127.0.0.1:0'\n{}", receiver.settings());
    let (_store, app) = App::embedded(&settings).await;
    app.check_in("1").await;
    has_pending(&app, 0).await;
    let tries = receiver.tries();
    let waits = [tries[1].at - tries[0].at, tries[2].at - tries[1].at];
    assert!(waits[0].as_millis() >= 2_990 && waits[1].as_millis() >= 1_990, "{waits:?}");
    assert!(tries.iter().all(|one| one.body == tries[0].body));

    let metrics = Client::new(app.metrics_origin.clone().unwrap()).bare("GET", "/metrics");
    assert_mentions(
        &metrics.send().await.unwrap().text().await.unwrap(),
        &[
            "daybit_webhook_deliveries_total{webhook=\"shop\"} 1\n",
            "daybit_webhook_failures_total{webhook=\"shop\"} 2\n",
        ],
    );
}

#[tokio::test]
async fn erasing_a_user_keeps_their_held_events() {
    let receiver = Receiver::start(|_| Reply::status(500));
    let (_store, app) = App::embedded(&receiver.settings()).await;
    app.check_in("1").await;
    last_error(&app).await;
    app.mutate(r#"eraseUser(userId: "1") { __typename }"#).await;
    receiver.accept_all();
    assert_eq!(by_user(&receiver.accepts(2).await, "kind")["1"], ["CHECKED_IN", "USER_ERASED"]);
}
