//! A server whose clock is a year ahead for a while costs nobody anything.

use std::time::Duration;

use crate::support::*;

on_every_store!(a_clock_that_is_a_year_ahead_leaves_no_harm);

const SETTINGS: &str = "
[ledger]
enabled = true
[programmes.default]
boards = ['streak', 'month_days']
notices.streak_ended = true";
const KEYED: &str = r#"checkIn(userId: 2, idempotencyKey: "k") { replayed }"#;
const BYSTANDER: &str = "wallet { points freezes } ledger { nodes { id kind } }
    standing { streak { length } byStreak: rank(by: STREAK) { rank } byDays: rank(by: MONTH_DAYS) { rank } }";
const BOARDS: &str = "byStreak: leaderboard(by: STREAK) { size entries { userId score } }
    byDays: leaderboard(by: MONTH_DAYS) { size entries { userId score } }";

async fn a_clock_that_is_a_year_ahead_leaves_no_harm(store: Store) {
    let app = App::with(&store, "2025-03-10", SETTINGS).await;
    app.deliver("1", "2025-03-08", "2025-03-09").await;
    app.deliver("2", "2025-03-01", "2025-03-09").await;
    app.mutate(KEYED).await;
    app.create_consumer("push").await;
    let bystander = app.read("2", BYSTANDER).await;

    app.at("2026-03-10").check_in("1").await;
    // Each of these looks for records to drop, and the save starts a sweep of old boards.
    for _ in 0..20 {
        app.give("3", "points: 1").await;
    }
    app.save("other", "").await;
    // The server looks at its timers several times.
    tokio::time::sleep(Duration::from_secs(1)).await;

    app.at("2025-03-10T12:05Z");
    assert_eq!(app.check_in_with("userId: 1").await, "CHECKED_IN 3");
    assert_eq!(app.mutate(KEYED).await["replayed"], true);
    assert_eq!(app.read("2", BYSTANDER).await, bystander);
    let entries = json!([{ "userId": "2", "score": 10 }, { "userId": "1", "score": 3 }]);
    let board = json!({ "size": 2, "entries": entries });
    let boards = json!({ "byStreak": board, "byDays": board });
    app.assert_soon(&format!("{{ programme {{ {BOARDS} }} }}"), boards).await;
    assert!(app.drain("push").await.iter().all(|event| event["userId"] != "2"));
}
