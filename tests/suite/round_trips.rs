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
async fn a_wave_of_new_users_skips_its_reads_and_a_returning_user_is_still_paid_right() {
    let redis = Redis::start("").await;
    let (proxy, app) = watched(&redis, "").await;
    app.deliver("regular", "2025-06-13", "2025-06-14").await;
    let mut newcomers = 0..;
    let mut wave = async || {
        for user in newcomers.by_ref().take(40) {
            proxy.take_traffic();
            assert_eq!(app.check_in(&user.to_string()).await["pointsAwarded"], 1);
        }
        assert_eq!(proxy.take_traffic().1, 1);
    };
    wave().await;
    assert_eq!(app.check_in("regular").await["pointsAwarded"], 3);
    wave().await;
    assert_eq!(app.check_in("regular").await["status"], "ALREADY_CHECKED_IN");
    wave().await;
    assert_eq!(app.give("regular", "points: -6").await, "ADJUSTED");
    wave().await;
    let mend = app.mutate(r#"makeUp(userId: "regular", date: "2025-06-14") { status }"#).await;
    assert_eq!(mend["status"], "ALREADY_CHECKED_IN");
}
