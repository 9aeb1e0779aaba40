//! Stores and dumps of format version 1, which every later release must open whole.
//! tests/fixtures/README.md says what is in them.

use std::{fs, process::Command};

use crate::support::*;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");

async fn assert_whole(store: &Store) {
    let app = App::on(store, "2025-03-10").await;
    assert_eq!(
        app.read("1", "timeZone today nextDayStartsAt streak { length }").await,
        json!({ "timeZone": "America/Lima", "today": "2025-03-10", "nextDayStartsAt": "2025-03-11T09:00:00Z", "streak": { "length": 4 } })
    );
    assert_eq!(
        app.statuses("1", "2025-03-05", "2025-03-10").await,
        "MISSED MADE_UP SIGNED SIGNED FROZEN SIGNED"
    );
    assert_eq!(app.wallet("1").await, [57, 1, 3]);
    assert_eq!(
        app.read("300000", "timeZone signRange { from count }").await,
        json!({ "timeZone": "Asia/Shanghai", "signRange": { "from": "2024-12-31", "count": 2 } })
    );
    assert_eq!(
        app.mutate(r#"checkIn(userId: 1, idempotencyKey: "last") { replayed pointsAwarded milestones { key } }"#).await,
        json!({ "replayed": true, "pointsAwarded": 54, "milestones": [{ "key": "four" }] })
    );
    assert_eq!(
        app.mutate(r#"checkIn(userId: 2, date: "2023-12-31") { status }"#).await["status"],
        "DATE_NOT_ALLOWED"
    );
    assert_eq!(
        app.ask("{ eventConsumers { name pending } }").await,
        json!([{ "name": "mail", "pending": 6 }, { "name": "pay", "pending": 2 }])
    );
    let events = app.drain("pay").await;
    assert_eq!(
        [&events[0]["kind"], &events[1]["milestoneKeys"][0], &events[1]["idempotencyKey"]],
        ["FREEZE_USED", "four", "last"]
    );
}

fn unpacked(name: &str) -> Vec<u8> {
    Command::new("gzip").args(["-dc", &format!("{FIXTURES}/{name}.gz")]).output().unwrap().stdout
}

#[tokio::test]
async fn an_embedded_store_opens() {
    let store = Store::embedded().await;
    fs::write(store.folder().join("daybit.redb"), unpacked("daybit.redb")).unwrap();
    assert_whole(&store).await;
}

#[tokio::test]
async fn a_dump_restores() {
    let store = Store::embedded().await;
    Daybit::on(&store).run(&format!("restore {FIXTURES}/store.dump"));
    assert_whole(&store).await;
}

#[tokio::test]
async fn redis_opens_in_each_layout() {
    for kind in [Kind::Redis, Kind::Packed] {
        let store = Store::new(kind).await;
        let keys = String::from_utf8(unpacked(&format!("redis-{}.txt", store.layout()))).unwrap();
        for (key, value) in keys.lines().map(|line| line.split_once(' ').unwrap()) {
            store.nodes[0]
                .try_run::<()>(&[b"RESTORE", key.as_bytes(), b"0", &hex::decode(value).unwrap()])
                .unwrap();
        }
        assert_whole(&store).await;
    }
}
