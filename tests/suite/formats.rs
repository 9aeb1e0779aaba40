//! Stores and dumps of each format version, which every later release must open whole.
//! tests/fixtures/README.md says what is in them.

use std::{fs, process::Command};

use crate::support::*;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

pub async fn assert_whole(store: &Store) {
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

async fn embedded(version: u32) -> Store {
    let store = Store::embedded().await;
    let file = unpacked(&format!("format-{version}/daybit.redb"));
    fs::write(store.folder().join("daybit.redb"), file).unwrap();
    store
}

pub async fn redis(version: u32, kind: Kind) -> Store {
    let store = Store::new(kind).await;
    let keys = unpacked(&format!("format-{version}/redis-{}.txt", store.layout()));
    for line in String::from_utf8(keys).unwrap().lines() {
        let (key, value) = line.split_once(' ').unwrap();
        let restore = [b"RESTORE", key.as_bytes(), b"0", &hex::decode(value).unwrap()];
        assert!(store.nodes.iter().any(|node| node.try_run::<()>(&restore).is_ok()));
    }
    store
}

#[tokio::test]
async fn an_embedded_store_of_version_1_is_upgraded_by_its_first_write() {
    let store = embedded(1).await;
    // As a running server of that version has it.
    let mut earlier = redb::Database::builder();
    earlier.set_concurrency_mode(redb::ConcurrencyMode::MultiWriter);
    let earlier = earlier.open(store.folder().join("daybit.redb")).unwrap();
    let users = redb::TableDefinition::<&[u8], &[u8]>::new("users");
    let earlier_can_write = || earlier.begin_write().unwrap().open_table(users).is_ok();

    let rows = Daybit::on(&store).run("export --to 2025-03-10");
    assert_mentions(&rows, &["300000,2024-12-31,SIGNED"]);
    assert!(earlier_can_write());

    let servers = tokio::join!(App::on(&store, "2025-03-10"), App::on(&store, "2025-03-10"));
    assert!(!earlier_can_write());
    let file = fs::read(store.folder().join("daybit.redb")).unwrap();
    assert!(String::from_utf8_lossy(&file).contains(r#""format_version":3"#));
    drop(servers);
    assert_whole(&store).await;
    assert_eq!(Daybit::on(&store).run("export --to 2025-03-10"), rows);
}

#[tokio::test]
async fn an_embedded_store_of_version_2_opens_with_its_journal() {
    let store = embedded(2).await;
    assert_whole(&store).await;
    let app = App::on(&store, "2025-03-10").await;
    assert_eq!(app.read("300000", "hasTimeZone").await["hasTimeZone"], true);
    assert_eq!(app.read("7", "timeZone").await["timeZone"], "Europe/Oslo");
}

#[tokio::test]
async fn the_key_of_an_adjustment_from_before_the_upgrade_never_expires() {
    let (restored, redis) = (Store::embedded().await, redis(1, Kind::Redis).await);
    Daybit::on(&restored).run(&format!("restore {FIXTURES}/format-1/store.dump"));
    let [key, key_in_redis] = ["18000240910471301345", "16062510649557884811"];
    for (store, key) in [(embedded(2).await, key), (restored, key), (redis, key_in_redis)] {
        let app = App::on(&store, "2025-03-10").await;
        let counts = r#"signedCounts(from: "2025-03-10", to: "2025-03-10") { users }"#;
        eventually("the first pass is over", async || {
            app.programme("default", counts).await["signedCounts"][0]["users"].is_number()
        })
        .await;
        let again = format!(
            r#"mutation {{ adjustWallet(userId: 1, change: {{ points: 999 }}, idempotencyKey: "{key}") {{ status }} }}"#
        );
        let lasting = sign(&json!({ "scope": "daybit:service", "exp": 10_000_000_000_i64 }));
        let app = app.at("2200-01-01").with_token(&lasting);
        assert_eq!(code(&app.send(&again).await), "IDEMPOTENCY_CONFLICT");
        let check_in = r#"checkIn(userId: 1, idempotencyKey: "last") { replayed }"#;
        assert_eq!(app.mutate(check_in).await["replayed"], false);
    }
}

#[tokio::test]
async fn a_dump_restores() {
    let store = Store::embedded().await;
    Daybit::on(&store).run(&format!("restore {FIXTURES}/format-1/store.dump"));
    assert_whole(&store).await;
}

#[tokio::test]
async fn redis_opens_in_each_layout() {
    for kind in [Kind::Redis, Kind::Packed] {
        let store = redis(1, kind).await;
        assert_whole(&store).await;
        assert_mentions(
            &store.nodes[0].run::<String>("GET daybit:record"),
            &[r#""format_version":3"#],
        );
    }
}

const EVENING_OF_VERSION_3: &str = "2027-01-04T20:00Z";

async fn assert_version_3_is_whole(store: &Store) {
    let read = |name| fs::read_to_string(format!("{FIXTURES}/format-3/{name}")).unwrap();
    let app = App::on(store, EVENING_OF_VERSION_3).await;
    let answers: Value = serde_json::from_str(&read("answers.json")).unwrap();
    assert_eq!(app.send(&read("questions.graphql")).await, answers);
    for repeat in [
        r#"checkIn(userId: 1, idempotencyKey: "last")"#,
        r#"checkIn(userId: 1, programme: "gym", amount: 4, idempotencyKey: "four")"#,
        r#"makeUp(userId: 2, date: "2026-12-31", free: true, idempotencyKey: "mend")"#,
        r#"adjustWallet(userId: 2, change: { points: 5 }, reason: "gift", idempotencyKey: "gift")"#,
        r#"revokeCheckIns(userId: 2, from: "2027-01-01", to: "2027-01-01", reason: "fraud", idempotencyKey: "revoke")"#,
    ] {
        assert_eq!(app.mutate(&format!("{repeat} {{ replayed }}")).await["replayed"], true);
    }

    app.drain("pay").await;
    let notices = r#"{ events(consumer: "pay") { nodes { kind userId } } }"#;
    let warning = json!({ "nodes": [{ "kind": "STREAK_AT_RISK", "userId": "2" }] });
    app.at("2027-01-04T23:00Z").assert_soon(notices, warning).await;
    app.stop().await;

    let receiver = Receiver::accepting();
    let settings = format!("{}\nkinds = ['CHECK_IN_REVOKED']", receiver.settings());
    let _app = App::with(store, "2027-01-04T23:00Z", &settings).await;
    let held = &receiver.accepts(1).await[0];
    assert_eq!([&held["kind"], &held["reason"]], ["CHECK_IN_REVOKED", "fraud"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn stores_of_version_3_open() {
    for store in [embedded(3).await, redis(3, Kind::Redis).await, redis(3, Kind::Packed).await] {
        assert_version_3_is_whole(&store).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_dump_of_version_2_restores() {
    let store = Store::embedded().await;
    let settings = "time_zone = 'Europe/Lisbon'\nledger.keep_months = 1200";
    let app = App::with(&store, EVENING_OF_VERSION_3, settings).await;
    // On the test's clock, since boards and counts are made for the months before it.
    app.commands(&store.settings()).await.restore(&format!("{FIXTURES}/format-3/store.dump")).await;
    app.stop().await;
    assert_version_3_is_whole(&store).await;
}
