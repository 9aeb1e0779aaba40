use std::collections::BTreeSet;

use crate::support::*;

on_every_store!(
    events_are_the_ledger,
    each_consumer_has_its_own_place,
    workers_share_out_the_users
);

fn nodes(page: &Value) -> &Vec<Value> {
    page["nodes"].as_array().unwrap()
}

async fn events_are_the_ledger(store: Store) {
    let policy = "[[rewards.milestones]]\nkey = 'two'\nkind = 'streak'\ndays = 2\npoints = 10";
    let app = App::with(&store, "2025-01-01", policy).await;
    app.check_in("1").await;
    app.create_consumer("ledger").await;
    app.mutate(r#"adjustWallet(userId: 1, change: { freezes: 1 }, reason: "gift", idempotencyKey: "a") { status }"#).await;
    app.at("2025-01-04")
        .mutate(r#"makeUp(userId: 1, date: "2025-01-03", free: true, reason: "outage") { status }"#)
        .await;
    app.mutate(r#"checkIn(userId: 1, idempotencyKey: "c") { status }"#).await;
    app.mutate("eraseUser(userId: 1) { userId }").await;

    let first_delivery = app.page("ledger", "").await;
    let events = app.drain("ledger").await;
    assert_eq!(&events, nodes(&first_delivery));
    assert_eq!(events.iter().map(|event| event["id"].as_str()).collect::<BTreeSet<_>>().len(), 5);
    assert_eq!(events[1]["at"], "2025-01-04T12:00:00Z");
    let line = |event: &Value| {
        let own = ["kind", "date", "streak", "milestoneKeys", "reason", "idempotencyKey"]
            .map(|name| event[name].to_string());
        format!("{} {} {}", own.join(" "), event["change"]["points"], event["change"]["freezes"])
            .replace('"', "")
    };
    assert_eq!(
        events.iter().map(line).collect::<Vec<_>>(),
        [
            "WALLET_ADJUSTED null null [] gift a 0 1",
            "FREEZE_USED 2025-01-02 null [] null null 0 -1",
            "MADE_UP 2025-01-03 2 [two] outage null 10 0",
            "CHECKED_IN 2025-01-04 3 [] null c 3 0",
            "USER_ERASED null null [] null null -14 0",
        ]
    );
}

async fn each_consumer_has_its_own_place(store: Store) {
    let app = App::on(&store, "2025-01-09").await;
    app.create_consumer("fast").await;
    app.create_consumer("slow").await;
    app.deliver("1", "2025-01-01", "2025-01-05").await;
    app.create_consumer("slow").await;
    let (short, long) = (app.page("fast", "first: 2").await, app.page("fast", "first: 5").await);
    assert_eq!((&short["hasMore"], &long["hasMore"]), (&json!(true), &json!(false)));
    app.deliver("1", "2025-01-06", "2025-01-06").await;
    assert_eq!(app.acknowledge("fast", &long).await, 1);
    assert_eq!(app.acknowledge("fast", &short).await, 1);
    let consumers = app.ask("{ eventConsumers { name pending } }").await;
    assert_eq!(
        consumers,
        json!([{ "name": "fast", "pending": 1 }, { "name": "slow", "pending": 6 }])
    );
    let with_anothers = format!(
        r#"mutation {{ acknowledgeEvents(consumer: "slow", cursor: {}) {{ consumer {{ name }} }} }}"#,
        long["cursor"]
    );
    assert_eq!(code(&app.send(&with_anothers).await), "BAD_USER_INPUT");
    assert_eq!(app.drain("slow").await.len(), 6);

    for name in ["fast", "slow", "slow"] {
        assert_eq!(
            app.mutate(&format!("deleteEventConsumer(name: {name:?}) {{ name }}")).await["name"],
            name
        );
    }
    app.deliver("1", "2025-01-07", "2025-01-07").await;
    if store.kind == Kind::Redis {
        assert_eq!(store.nodes[0].run::<Vec<String>>("KEYS *:events"), [""; 0]);
    }
    app.create_consumer("fast").await;
    app.deliver("1", "2025-01-08", "2025-01-08").await;
    assert_eq!(app.acknowledge("fast", &long).await, 1);
    assert_eq!(app.drain("fast").await[0]["date"], "2025-01-08");
}

#[tokio::test]
async fn a_busy_user_does_not_starve_a_quiet_one() {
    let store = Store::embedded().await;
    let app = App::on(&store, "2025-01-02").await;
    app.create_consumer("pay").await;
    app.check_in("63").await;
    for _ in 0..20 {
        app.give("1", "points: 1").await;
        app.acknowledge("pay", &app.page("pay", "first: 1").await).await;
    }
    assert_eq!(app.drain("pay").await[0]["userId"], "1");
}

async fn workers_share_out_the_users(store: Store) {
    let app = App::on(&store, "2025-01-02").await;
    app.create_consumer("pay").await;
    for user in 0..30 {
        app.deliver(&(user * 4_096).to_string(), "2025-01-01", "2025-01-02").await;
    }
    let mut seen = BTreeSet::new();
    for index in 0..3 {
        let page = app.page("pay", &format!("worker: {{ index: {index}, count: 3 }}")).await;
        let users: BTreeSet<_> =
            nodes(&page).iter().map(|event| event["userId"].to_string()).collect();
        assert!(!users.is_empty() && seen.is_disjoint(&users));
        for user in &users {
            let own = nodes(&page)
                .iter()
                .filter(|event| event["userId"].as_str() == Some(user.trim_matches('"')));
            assert_eq!(
                own.map(|event| &event["date"]).collect::<Vec<_>>(),
                ["2025-01-01", "2025-01-02"]
            );
        }
        seen.extend(users);
        assert_eq!(app.acknowledge("pay", &page).await, 60 - 2 * seen.len());
    }
    assert_eq!(seen.len(), 30);
}
