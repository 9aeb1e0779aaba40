//! Bitmaps that another program keeps in the same Redis.

use crate::support::*;

async fn shared_redis(now: &str) -> (Store, App) {
    let store = Store::new(Kind::Redis).await;
    let app = App::on(&store, now).await;
    (store, app)
}

fn set(store: &Store, key: &str, bytes: &[u8]) {
    store.nodes[0].try_run::<()>(&[b"SET", key.as_bytes(), bytes]).unwrap();
}

#[tokio::test]
async fn bits_set_with_setbit_are_check_ins() {
    let (store, app) = shared_redis("2020-12-04").await;
    for offset in [0, 2, 3] {
        store.nodes[0].run::<()>(&format!("SETBIT user:sign:19:202012 {offset} 1"));
    }
    let month =
        app.read("19", "signMonth { count streak firstSignDate days { day } }").await["signMonth"]
            .take();
    assert_eq!(
        [&month["count"], &month["streak"], &month["firstSignDate"]],
        [&json!(3), &json!(2), &json!("2020-12-01")]
    );
    assert_eq!(month["days"].as_array().unwrap().len(), 31);
    assert_eq!(app.at("2020-12-05").streak("19").await, 2);
    assert_eq!(app.at("2020-12-06").streak("19").await, 0);
    assert_eq!(app.wallet("19").await, [0, 0, 0]);
}

#[tokio::test]
async fn short_values_and_stray_bits_read_as_their_days() {
    let (store, app) = shared_redis("2021-04-20").await;
    set(&store, "user:sign:1:201205", &[0xE0]);
    assert_eq!(
        app.statuses("1", "2012-05-01", "2012-05-31").await,
        format!("SIGNED SIGNED SIGNED{}", " MISSED".repeat(28))
    );
    set(&store, "user:sign:1:202102", &[0xFF; 4]);
    set(&store, "user:sign:1:202103", &[]);
    let counts = app
        .read(
            "1",
            r#"a: signMonth(month: "2021-02") { count } b: signMonth(month: "2021-03") { count }"#,
        )
        .await;
    assert_eq!(counts, json!({ "a": { "count": 28 }, "b": { "count": 0 } }));

    app.deliver("2", "2021-04-01", "2021-04-20").await;
    store.nodes[0].run::<()>("SETBIT user:sign:2:202104 27 1");
    let ahead = app.read("2", "signMonth { count streak } streak { length }").await;
    assert_eq!(
        ahead,
        json!({ "signMonth": { "count": 21, "streak": 20 }, "streak": { "length": 20 } })
    );
}

#[tokio::test]
async fn a_check_in_sets_its_bit_and_leaves_the_rest() {
    let (store, app) = shared_redis("2021-02-02").await;
    set(&store, "user:sign:1:202102", &[0x80, 0, 0, 0x0F, 0xAA]);
    store.nodes[0].run::<()>("EXPIRE user:sign:1:202102 5000");
    assert_eq!(app.check_in("1").await["pointsAwarded"], 2);
    assert_eq!(store.nodes[0].run::<Vec<u8>>("GET user:sign:1:202102"), [0xC0, 0, 0, 0x0F, 0xAA]);
    assert!(store.nodes[0].run::<i64>("TTL user:sign:1:202102") > 4_000);
}

#[tokio::test]
async fn a_key_of_another_type_is_never_overwritten() {
    let (store, app) = shared_redis("2021-02-02").await;
    store.nodes[0].run::<()>("RPUSH user:sign:1:202102 theirs");
    let (refused, beside) =
        tokio::join!(app.send("mutation { checkIn(userId: 1) { status } }"), app.check_in("2"));
    assert_eq!((code(&refused), &beside["status"]), ("UNAVAILABLE", &json!("CHECKED_IN")));
    assert_eq!(store.nodes[0].run::<String>("LINDEX user:sign:1:202102 0"), "theirs");
    assert_eq!(app.wallet("1").await, [0, 0, 0]);
}

#[tokio::test]
async fn a_key_of_another_type_late_in_a_large_batch_stops_only_its_user() {
    let (store, app) = shared_redis("2026-01-01").await;
    store.nodes[0].run::<()>("RPUSH user:sign:k:202510 theirs");
    let months = (0..190).map(|index| daybit::domain::Month::FIRST.plus(index));
    let rows = ('a'..='k')
        .flat_map(|user| months.clone().map(move |month| format!("{user},{month}-01\n")));
    let daybit = Daybit::on(&store);
    daybit.write("in.csv", format!("uid,date\n{}", rows.collect::<String>()));
    assert_mentions(&daybit.fail("import in.csv"), &["\"k\"", "other than a bitmap"]);
    let counts = app.ask(r#"{ users(ids: ["a", "j", "k"]) { signRange { count } } }"#).await;
    assert_eq!(
        counts,
        json!([190, 190, 0].map(|count| json!({ "signRange": { "count": count } })))
    );
}

#[tokio::test]
async fn templates_in_the_wild_are_shared_both_ways() {
    for (template, ours, theirs) in [
        ("user:checkin:<user>:<yyyy>:<M>", "user:checkin:a:1:2025:1", "user:checkin:a:1:2024:12"),
        ("sign:<yyyy><MM>:<user>", "sign:202501:a:1", "sign:202412:a:1"),
        ("s:<user>:<yyyy><M>", "s:a:1:20251", "s:a:1:202412"),
    ] {
        let store = Store::new(Kind::Redis).await;
        let app = App::with(&store, "2025-01-01", &format!("key_template = {template:?}")).await;
        store.nodes[0].run::<()>(&format!("SETBIT {theirs} 30 1"));
        app.check_in("a:1").await;
        assert_eq!(app.streak("a:1").await, 2);
        assert_eq!(store.nodes[0].run::<u8>(&format!("GETBIT {ours} 0")), 1);
        assert_eq!(
            Daybit::on(&store).exported(),
            ["a:1,2024-12-31,SIGNED", "a:1,2025-01-01,SIGNED"]
        );
    }
}

#[test]
fn a_template_under_which_keys_could_collide_is_refused() {
    for (template, cause) in [
        ("sign:<user>:<MM>", "years would share a key"),
        ("sign:<user>:<yyyy>", "months would share a key"),
        ("sign:<yyyy><MM>", "users would share a key"),
        ("sign:<user><yyyy><M>", "two users could share a key"),
        ("sign:<yyyy>:<M><user>", "two users could share a key"),
        ("<user>:<yyyy><MM>:account", "daybit's own"),
        ("sign:<user>:<yy><MM>", "<yy> is not one of"),
    ] {
        assert_mentions(
            &Daybit::unconfigured().fail(&format!("--key-template {template}")),
            &["--key-template", cause],
        );
    }
}

#[tokio::test]
async fn a_first_start_under_a_template_that_misses_the_months_is_refused() {
    let store = Store::new(Kind::Redis).await;
    let daybit = Daybit::at(&store.location).env("DAYBIT_TIME_ZONE", "UTC");
    daybit.write("in.csv", "user_id,date\n");
    set(&store, "visits:202503", b"17");
    set(&store, "report:2025-03", b"a long text about March");
    daybit.run("import in.csv --dry-run");

    set(&store, "checkin:7:20253", &[0x80]);
    let server = App::on_url(&store.location, "time_zone = 'UTC'");
    assert_mentions(&server.await.err().unwrap(), &["checkin:7:20253"]);
    for words in ["import in.csv", "dump out.dump", "import in.csv --layout packed"] {
        assert_mentions(&daybit.fail(words), &["checkin:7:20253", "--ignore-other-months"]);
    }
    // December alone fits with either padding.
    set(&store, "checkin:7:202412", &[0x80]);
    let padded = "import in.csv --key-template checkin:<user>:<yyyy><MM>";
    assert_mentions(&daybit.fail(padded), &["checkin:7:20253"]);
    assert!(!store.nodes[0].keys().iter().any(|key| key.starts_with("daybit:")));

    daybit.run("import in.csv --dry-run --key-template checkin:<user>:<yyyy><M>");
    daybit.run("import in.csv --ignore-other-months");
    daybit.run("import in.csv");
}

#[tokio::test]
async fn reconfiguring_to_a_template_with_no_months_is_refused_until_they_have_moved() {
    let (store, app) = shared_redis("2025-03-10").await;
    app.check_in("1").await;
    app.stop().await;
    let daybit = Daybit::on(&store);
    daybit.write("in.csv", "user_id,date\n");
    let reconfigure = "import in.csv --reconfigure --key-template new:<user>:<yyyy><MM>";
    assert_mentions(&daybit.fail(reconfigure), &["user:sign:1:202503", "moves no data"]);

    store.nodes[0].run::<()>("RENAME user:sign:1:202503 new:1:202503");
    daybit.run(reconfigure);
    let app = App::on(&store, "2025-03-10").await;
    assert_eq!(app.check_in("1").await["status"], "ALREADY_CHECKED_IN");
}
