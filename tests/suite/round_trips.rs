//! What Redis is asked for, counted on the wire.

use crate::support::*;

async fn watched(redis: &Redis, settings: &str) -> (Proxy, App) {
    let proxy = Proxy::to(redis.port).await;
    let app =
        App::try_start(&format!("{}\n{settings}", proxy.settings()), "2025-06-15").await.unwrap();
    proxy.take_traffic();
    (proxy, app)
}

#[tokio::test]
async fn each_month_is_fetched_once_and_with_the_others() {
    let redis = Redis::start("").await;
    let query = r#"{
        a: user(id: 1) { ...months streak { length } } b: user(id: 1) { ...months } users(ids: [1, 2, 3, 2]) { ...months }
        forbidden: user(id: "") { id }
    } fragment months on User {
        signed signMonth { count days { status } } may: signMonth(month: "2025-05") { streak }
        signRange(from: "2025-04-20") { count days { signed } }
    }"#;
    for (fast_path, query) in [
        (true, query),
        (true, &query.replace(r#"forbidden: user(id: "") { id }"#, "")),
        (false, query),
    ] {
        let (proxy, app) = watched(&redis, &format!("[graphql]\nfast_path = {fast_path}")).await;
        assert_eq!(app.send(query).await["data"]["users"][3]["may"]["streak"], 0);
        let (sent, round_trips) = proxy.take_traffic();
        for key in ["1", "2", "3"].iter().flat_map(|user| {
            ["04", "05", "06"].map(|month| format!("user:sign:{user}:2025{month}"))
        }) {
            assert_eq!(sent.matches(&key).count(), 1, "{key} in {sent}");
        }
        assert_eq!((sent.matches("user:sign:").count(), round_trips), (9, 1));
    }
}

#[tokio::test]
async fn ten_years_of_streak_take_three_round_trips() {
    let redis = Redis::start("").await;
    let (proxy, app) = watched(&redis, "").await;
    let days = dates("2015-06-01", "2025-06-15");
    Daybit::at(&redis.url()).import(format!("uid,date\n1,{}", days.join("\n1,")), "");
    proxy.take_traffic();
    assert_eq!(app.streak("1").await, days.len());
    assert_eq!(proxy.take_traffic().1, 3);
}

#[tokio::test]
async fn an_empty_poll_is_one_round_trip_and_a_check_in_two() {
    let redis = Redis::start("").await;
    let (proxy, app) = watched(&redis, "").await;
    app.create_consumer("pay").await;
    app.check_in("1").await;
    app.drain("pay").await;
    proxy.take_traffic();
    assert_eq!(app.page("pay", "").await["nodes"], json!([]));
    assert_eq!(proxy.take_traffic().1, 1);
    app.mutate(
        "checkIn(userId: 2) { signMonth { count } user { wallet { points } streak { length } } }",
    )
    .await;
    assert_eq!(proxy.take_traffic().1, 2);
}

#[tokio::test]
async fn a_payloads_streak_looks_one_month_back_before_it_looks_further() {
    let redis = Redis::start("").await;
    let (proxy, app) = watched(&redis, "").await;
    for (user, first, months) in [("short", "2025-05-30", 1), ("long", "2024-05-30", 13)] {
        let days = dates(first, "2025-06-14").join(&format!("\n{user},"));
        Daybit::at(&redis.url()).import(format!("uid,date\n{user},{days}"), "");
        let field = format!("checkIn(userId: {user:?}) {{ user {{ streak {{ startDate }} }} }}");
        assert_eq!(app.mutate(&field).await["user"]["streak"]["startDate"], first);
        let sent = proxy.take_traffic().0;
        let earlier = sent.matches("user:sign:").count() - sent.matches(":202506").count();
        assert!((months..=2 * months).contains(&earlier), "{earlier} months for {user}");
    }
}

#[tokio::test]
async fn rest_days_excuses_and_pauses_cost_a_calendar_no_round_trip() {
    let redis = Redis::start("").await;
    let (proxy, app) =
        watched(&redis, "[programmes.default.streak]\nrest_weekdays = ['sun']").await;
    app.at("2025-06-10").deliver("1", "2025-06-02", "2025-06-10").await;
    app.give("1", "freezes: 2").await;
    app.mutate(r#"pause(userId: 1, from: "2025-06-11", to: "2025-06-11") { status }"#).await;
    let excuse = r#"excuseEveryone(from: "2025-06-12", to: "2025-06-12", reason: "outage")"#;
    app.at("2025-06-16").mutate(&format!("{excuse} {{ programmes {{ key }} }}")).await;
    proxy.take_traffic();
    let statuses = app.statuses("1", "2025-06-10", "2025-06-16").await;
    assert_eq!(statuses, "SIGNED EXCUSED EXCUSED FROZEN FROZEN EXCUSED OPEN");
    assert_eq!(proxy.take_traffic().1, 1);
}

#[tokio::test]
async fn ten_programmes_take_one_round_trip_more_and_a_check_in_to_one_takes_two() {
    let redis = Redis::start("").await;
    let (proxy, app) = watched(&redis, &numbered(10, "\n[programmes.p#]")).await;
    // The first write also loads its script.
    app.check_in("2").await;
    for index in 0..10 {
        proxy.take_traffic();
        app.mutate(&format!(r#"checkIn(userId: 1, programme: "p{index}") {{ status }}"#)).await;
        assert_eq!(proxy.take_traffic().1, 2);
    }
    let read = app.read("1", "standings { streak { length } signMonth { days { status } } }").await;
    assert_eq!(read["standings"][10]["streak"]["length"], 1);
    assert_eq!(proxy.take_traffic().1, 2);
}
