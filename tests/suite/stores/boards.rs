use crate::support::*;

on_every_store!(
    an_ended_streak_leaves_the_board_with_no_write,
    two_servers_send_each_notice_once,
    a_freeze_is_used_at_midnight_in_a_programme_with_notices,
);

const NOTICES: &str = "[programmes.default.notices]\nat_risk_hours = 4\nstreak_ended = true";
const EVENTS: &str = r#"{ events(consumer: "push") { nodes { kind at date streakLength } } }"#;

fn board(entries: &[(u32, &str, u32)]) -> Value {
    let entry = |&(rank, user, score)| json!({ "rank": rank, "userId": user, "score": score });
    json!({ "leaderboard": { "size": entries.len(), "entries": entries.iter().map(entry).collect::<Value>() } })
}

fn event(kind: &str, at: &str, streak_length: Option<u32>) -> Value {
    json!({ "kind": kind, "at": at, "date": "2026-06-08", "streakLength": streak_length })
}

async fn an_ended_streak_leaves_the_board_with_no_write(store: Store) {
    let app = App::with(&store, "2026-06-10", "[programmes.default]\nboards = ['streak']").await;
    app.deliver("1", "2026-06-01", "2026-06-09").await;
    for (user, first) in [("2", "2026-06-06"), ("3", "2026-06-06"), ("4", "2026-06-07")] {
        app.deliver(user, first, "2026-06-10").await;
    }
    let top = "{ programme { leaderboard(by: STREAK) { size entries { rank userId score } } } }";
    app.assert_soon(top, board(&[(1, "1", 9), (2, "2", 5), (2, "3", 5), (4, "4", 4)])).await;

    let after = board(&[(1, "2", 5), (1, "3", 5), (3, "4", 4)]);
    // What is listed is right at once, and the size once the timer has run.
    let at_once = app.at("2026-06-11T00:00:02Z").ask(top).await;
    assert_eq!(at_once["leaderboard"]["entries"], after["leaderboard"]["entries"]);
    app.assert_soon(top, after).await;
    assert_eq!(
        app.standing("1", "default", "rank(by: STREAK) { rank }").await["rank"],
        Value::Null
    );
}

async fn two_servers_send_each_notice_once(store: Store) {
    let servers = [
        App::with(&store, "2026-06-07", NOTICES).await,
        App::with(&store, "2026-06-07", NOTICES).await,
    ];
    let set_clocks = |now| {
        servers[0].at(now);
        servers[1].at(now)
    };
    servers[0].set_zone("1", "Asia/Tokyo").await;
    servers[0].deliver("1", "2026-06-01", "2026-06-07").await;
    servers[0].create_consumer("push").await;

    let at_risk = event("STREAK_AT_RISK", "2026-06-08T11:00:00Z", Some(7));
    set_clocks("2026-06-08T11:00Z").assert_soon(EVENTS, json!({ "nodes": [at_risk] })).await;
    let both =
        json!({ "nodes": [at_risk, event("STREAK_ENDED", "2026-06-08T15:00:00Z", Some(7))] });
    set_clocks("2026-06-08T15:00Z").assert_soon(EVENTS, both.clone()).await;

    // Each server looks at its timers several times more.
    tokio::time::sleep(std::time::Duration::from_secs(1)).await;
    assert_eq!(servers[0].ask(EVENTS).await, both);
}

async fn a_freeze_is_used_at_midnight_in_a_programme_with_notices(store: Store) {
    let app = App::with(&store, "2026-06-07", NOTICES).await;
    app.deliver("1", "2026-06-01", "2026-06-07").await;
    app.give("1", "freezes: 1").await;
    app.create_consumer("push").await;

    let at_risk = event("STREAK_AT_RISK", "2026-06-08T20:00:00Z", Some(7));
    app.at("2026-06-08T20:00Z").assert_soon(EVENTS, json!({ "nodes": [at_risk] })).await;
    let frozen = event("FREEZE_USED", "2026-06-09T00:00:00Z", None);
    app.at("2026-06-09T00:00Z").assert_soon(EVENTS, json!({ "nodes": [at_risk, frozen] })).await;
}
