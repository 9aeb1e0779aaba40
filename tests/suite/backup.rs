//! Moving data between stores.

use std::{
    fs,
    io::Read,
    process::Stdio,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use futures_util::future::join_all;
use rand::{RngExt, SeedableRng, rngs::StdRng};

use crate::support::*;

const KINDS: [Kind; 6] =
    [Kind::Embedded, Kind::Redis, Kind::Packed, Kind::Sentinel, Kind::Cluster, Kind::PackedCluster];
const USERS: [u32; 6] = [0, 1, 64, 8_191, 270_400, 4_000_000_000];
const CALENDAR: &str = "streak { length } signRange { from days { status } }";
const REPLAY: &str =
    r#"adjustWallet(userId: 1, change: { points: 5 }, idempotencyKey: "kept") { replayed }"#;

on_every_store!(a_dump_under_load_has_each_user_consistent);

fn today() -> String {
    days_ago(0).to_string()
}

/// Seeded activity of every kind that a store can hold.
async fn fill(store: &Store, seed: u64) -> App {
    let (mut rng, app) = (
        StdRng::seed_from_u64(seed),
        App::with(store, &today(), "time_zone = 'Europe/Lisbon'").await,
    );
    app.create_consumer("ahead").await;
    app.create_consumer("behind").await;
    for step in 0..150 {
        let (user, ago) = (USERS[rng.random_range(0..USERS.len())].to_string(), 50 - step / 3);
        let date = days_ago(ago + rng.random_range(0..400));
        app.at(&days_ago(ago).to_string());
        match rng.random_range(0..10) {
            0 => {
                app.set_zone(&user, ["Africa/Lagos", "America/Halifax"][rng.random_range(0..2)])
                    .await
            }
            1 | 2 => drop(app.give(&user, "freezes: 1").await),
            3 | 4 => drop(
                app.mutate(&format!(
                    r#"makeUp(userId: {user}, date: "{date}", free: true) {{ status }}"#
                ))
                .await,
            ),
            _ => drop(app.check_in(&user).await),
        }
    }
    app.at(&today()).mutate(REPLAY).await;
    app.mutate("eraseUser(userId: 64) { userId }").await;
    app.acknowledge("ahead", &app.page("ahead", "first: 40").await).await;
    app
}

async fn read_all(app: &App, selection: &str) -> Value {
    app.ask(&format!("{{ users(ids: {USERS:?}) {{ {selection} }} }}")).await
}

async fn everything(app: &App) -> Value {
    json!([
        read_all(app, &format!("{CALENDAR} timeZone nextDayStartsAt wallet {{ points freezes }}"))
            .await,
        app.page("ahead", "first: 1000").await["nodes"],
        app.page("behind", "first: 1000").await["nodes"],
        app.mutate(REPLAY).await,
    ])
}

#[tokio::test]
async fn every_store_gives_the_same_answers_from_every_others_dump_and_export() {
    for (seed, kind) in (0..).zip(KINDS) {
        let store = Store::new(kind).await;
        let (app, source) = (fill(&store, seed).await, Daybit::on(&store));
        let (dump, csv) = (source.feed("dump -", b"").stdout, source.run("export"));
        let (expected, rows) = (everything(&app).await, source.exported());
        assert!(["MADE_UP", "FROZEN"].iter().all(|status| csv.contains(status)));

        let targets = join_all(KINDS.iter().chain(&KINDS).map(|&kind| Store::new(kind))).await;
        for (restored, imported) in targets.iter().zip(&targets[KINDS.len()..]) {
            let pair = format!("{kind:?} to {:?}", restored.kind);
            assert!(Daybit::on(restored).feed("restore -", &dump).status.success(), "{pair}");
            assert_eq!(everything(&App::on(restored, &today()).await).await, expected, "{pair}");

            Daybit::on(imported).import(&csv, "");
            assert_eq!(Daybit::on(imported).exported(), rows, "{pair}");
            let calendars =
                read_all(&App::on(imported, &today()).await, "signRange { from count }").await;
            assert_eq!(calendars, read_all(&app, "signRange { from count }").await, "{pair}");
        }
    }
}

async fn a_dump_under_load_has_each_user_consistent(store: Store) {
    let (app, source) =
        (App::with(&store, &today(), "[rewards]\nladder = [1]").await, Daybit::on(&store));
    app.create_consumer("ledger").await;
    let should_stop = Arc::new(AtomicBool::new(false));
    let writers = (0..8).map(|user| {
        let (client, should_stop) = (Client::clone(&app), should_stop.clone());
        // Each delivery starts a month that the dump's scan cannot have seen.
        tokio::spawn(async move {
            let dates = (1..=28).flat_map(|day| {
                (2010..2025).flat_map(move |year| {
                    (1..=12).map(move |month| format!("{year}-{month:02}-{day:02}"))
                })
            });
            for date in dates.take_while(|_| !should_stop.load(Ordering::SeqCst)) {
                client.deliver(&user.to_string(), &date, &date).await;
            }
        })
    });
    let writers: Vec<_> = writers.collect();
    eventually("the load is under way", async || app.wallet("7").await[0] > 2).await;
    let dump =
        tokio::task::spawn_blocking(move || source.feed("dump -", b"").stdout).await.unwrap();
    should_stop.store(true, Ordering::SeqCst);
    futures_util::future::try_join_all(writers).await.unwrap();

    let target = Store::embedded().await;
    assert!(Daybit::on(&target).feed("restore -", &dump).status.success());
    let copy = App::on(&target, &today()).await;
    let events = copy.drain("ledger").await;
    assert!(events.len() > 2);
    for user in (0..8).map(|user| user.to_string()) {
        let count = events.iter().filter(|event| event["userId"] == user).count();
        let stored = copy.read(&user, "wallet { points } signRange { count }").await;
        assert_eq!(
            stored,
            json!({ "wallet": { "points": count }, "signRange": { "count": count } })
        );
    }
}

#[tokio::test]
async fn a_user_who_is_erased_after_a_dump_has_read_them_is_in_it_without_the_erasure() {
    let store = Store::embedded().await;
    let (app, source) = (App::on(&store, &today()).await, Daybit::on(&store));
    let rows: String = (0..40_000).map(|user| format!("{user},2020-01-01\n")).collect();
    source.import(format!("user_id,date\n{rows}"), "");
    app.create_consumer("ledger").await;

    // User 0 comes first, and the dump then waits for its pipe to be read.
    let mut dumping = source.command("dump -").stdout(Stdio::piped()).spawn().unwrap();
    let (mut pipe, mut dump) = (dumping.stdout.take().unwrap(), vec![0; 10_000]);
    pipe.read_exact(&mut dump).unwrap();
    app.mutate("eraseUser(userId: 0) { userId }").await;
    pipe.read_to_end(&mut dump).unwrap();
    assert!(dumping.wait().unwrap().success());

    let target = Store::embedded().await;
    assert!(Daybit::on(&target).feed("restore -", &dump).status.success());
    let copy = App::on(&target, &today()).await;
    assert_eq!(copy.read("0", "signRange { count }").await["signRange"]["count"], 1);
    assert_eq!(copy.drain("ledger").await, Vec::<Value>::new());
}

#[tokio::test]
async fn a_dump_that_cannot_be_restored_whole_writes_nothing() {
    let source = Daybit::unconfigured();
    source.import("uid,date\nann,2024-03-09\n7,2024-03-09\n", "--time-zone Asia/Tokyo");
    source.run("dump whole");
    let whole = fs::read(source.path("whole")).unwrap();
    let redis = Redis::start("").await;
    let target = Daybit::at(&redis.url());
    let changed = (0..whole.len())
        .step_by(3)
        .map(|index| [&whole[..index], &[!whole[index]], &whole[index + 1..]].concat());
    let cut = (0..whole.len()).step_by(7).map(|length| whole[..length].to_vec());
    for damaged in changed.chain(cut).chain([whole.repeat(2)]) {
        target.write("dump", damaged);
        assert_mentions(&target.fail("restore dump"), &["nothing was restored", "dump"]);
    }
    target.write("dump", &whole);
    assert_mentions(&target.fail("restore dump --layout packed"), &["packed layout", "\"ann\""]);
    assert_mentions(&target.fail("restore dump --time-zone UTC"), &["Asia/Tokyo"]);
    assert_eq!(redis.keys(), [""; 0]);

    target.run("restore dump");
    assert_mentions(&target.fail("restore dump"), &["not empty"]);
    assert_eq!(target.exported(), source.exported());
}

#[test]
fn a_dump_reports_the_months_of_every_programme() {
    let daybit = Daybit::unconfigured().configured("[programmes.gym]");
    daybit.run("apply daybit.toml");
    daybit.import("user_id,date\nann,2024-01-05\n", "");
    daybit.import("user_id,date\nann,2024-01-05\nann,2024-06-05\n", "--programme gym");
    let message = String::from_utf8(daybit.feed("dump out", b"").stderr).unwrap();
    assert_mentions(&message, &["1 user, 3 months"]);
}

#[tokio::test]
async fn another_programs_keys_move_to_a_cluster() {
    let (redis, cluster) = (Redis::start("appendonly no").await, Store::new(Kind::Cluster).await);
    assert_mentions(&Daybit::at(&redis.url()).fail("dump empty.dump"), &["no store"]);
    redis.run::<()>("SETBIT sign:{ann}:202403 8 1");
    redis.run::<()>("SET sign:total:all 5");
    let dump = Daybit::at(&redis.url())
        .feed("dump - --time-zone Asia/Tokyo --key-template sign:<user>:<yyyy><MM>", b"")
        .stdout;
    assert!(Daybit::on(&cluster).feed("restore -", &dump).status.success());
    let read = App::on(&cluster, "2024-03-08T20:00Z").await.read("{ann}", "today signed").await;
    assert_eq!(read, json!({ "today": "2024-03-09", "signed": true }));
    assert_eq!(redis.keys().len(), 2);
}
