//! Redis as operators really set it up.

use crate::support::*;

#[tokio::test]
async fn an_unsafe_redis_is_refused_with_everything_to_change() {
    let redis =
        Redis::start("appendonly no\nmaxmemory-policy allkeys-lru\nrename-command CONFIG SETTINGS")
            .await;
    redis.run::<()>("SADD user:sign:1:202503 theirs");
    let refusal = App::on_url(&redis.url(), "").await.err().unwrap();
    assert_mentions(
        &refusal,
        &["appendonly yes", "maxmemory-policy noeviction", "--time-zone", "is a set"],
    );
    assert_eq!(redis.keys(), ["user:sign:1:202503"]);

    redis.run::<()>("RENAME user:sign:1:202503 elsewhere");
    let waived = "allow_data_loss = true\ntime_zone = 'UTC'";
    let refusal = App::on_url(&redis.url(), waived).await.err().unwrap();
    assert!(refusal.contains("noeviction") && !refusal.contains("appendonly"), "{refusal}");
    redis.run::<()>("SETBIT user:sign:1:202503 0 1");
    Daybit::at(&redis.url()).run("dump leaving.dump --time-zone UTC");

    redis.run::<()>("SETTINGS SET maxmemory-policy noeviction");
    App::on_url(&redis.url(), waived).await.unwrap();
    assert_mentions(
        &App::on_url(&redis.url(), "allow_data_loss = true\nlayout = 'packed'")
            .await
            .err()
            .unwrap(),
        &["keyed layout", "dump"],
    );
    redis.run::<()>(r#"SET daybit:record {"format_version":4}"#);
    assert_mentions(
        &App::on_url(&redis.url(), "allow_data_loss = true").await.err().unwrap(),
        &["format version 4"],
    );
}

#[tokio::test]
async fn a_url_for_the_wrong_kind_of_server_says_so() {
    let (group, cluster) = tokio::join!(Sentinels::start(30_000), Cluster::start(false));
    for (url, settings, cause) in [
        (group.sentinels[0].url(), "", "redis+sentinel://"),
        (group.nodes[1].url(), "", "replica"),
        (group.url().replace("/main", "/other"), "", "no such primary"),
        (cluster.nodes[0].url(), "", "redis+cluster://"),
        (cluster.url(), "key_template = 'sign:<user>:<yyyy><MM>'", "{<partition>}"),
        (format!("redis://127.0.0.1:{}", free_port()), "", "refused"),
    ] {
        assert_mentions(&App::on_url(&url, settings).await.err().unwrap(), &[cause]);
    }
}

fn documented_rights() -> &'static str {
    let mut quoted = include_str!("../../docs/running.md").split('`');
    quoted.find(|text| text.starts_with("~daybit:*")).unwrap()
}

#[tokio::test]
async fn the_documented_rights_are_enough_with_replicas_and_cannot_empty_redis() {
    let (group, cluster) = tokio::join!(Sentinels::start(30_000), Cluster::start(true));
    for (url, nodes, more_rights) in [
        (group.url(), &group.nodes, ""),
        (cluster.url(), &cluster.nodes, " +cluster|slots +cluster|nodes"),
    ] {
        for node in nodes {
            node.run::<()>(&format!("ACL SETUSER app on >pw {}{more_rights}", documented_rights()));
        }
        let url = url.replace("//", "//app:pw@");
        let app = App::on_url(&url, "").await.unwrap();
        app.create_consumer("pay").await;
        app.check_in("1").await;
        assert_eq!(app.drain("pay").await.len(), 1);
        assert_eq!(Daybit::at(&url).exported(), ["1,2025-03-10,SIGNED"]);
        app.mutate("eraseUser(userId: 1) { userId }").await;
        for command in ["FLUSHALL", "FLUSHDB", "SWAPDB 0 1", "KEYS *"] {
            let verdict: String = nodes[0].run(&format!("ACL DRYRUN app {command}"));
            assert_mentions(&verdict, &["no permissions"]);
        }
    }
}

#[tokio::test]
async fn passwords_and_acl_users_work() {
    let rights = documented_rights();
    let redis = Redis::start(&format!("requirepass p@ss/word\nuser app on >s3cret {rights}\nuser narrow on >s3cret {rights} -expire -mset")).await;
    let url = |login: &str| redis.url().replace("//", &format!("//{login}@")) + "/3";
    App::on_url(&url(":p%40ss%2Fword"), "").await.unwrap().check_in("1").await;
    let app = App::on_url(&url("app:s3cret"), "").await.unwrap();
    assert_eq!(
        (app.give("1", "points: 5").await, app.wallet("1").await),
        (json!("ADJUSTED"), [6, 0, 0])
    );

    // A missing right stops a commit before its first write.
    let narrow = App::on_url(&url("narrow:s3cret"), "").await.unwrap();
    let keyed =
        narrow.send(r#"mutation { checkIn(userId: 2, idempotencyKey: "k") { status } }"#).await;
    assert_eq!((code(&keyed), app.wallet("2").await), ("UNAVAILABLE", [0, 0, 0]));
    let late =
        narrow.send(r#"mutation { checkIn(userId: 1, date: "2025-02-01") { status } }"#).await;
    assert_mentions(&late.to_string(), &["UNAVAILABLE", "refused"]);
    assert_eq!(app.statuses("1", "2025-02-01", "2025-02-01").await, "MISSED");

    let refusal = App::on_url(&url("app:mistyped"), "").await.err().unwrap();
    assert!(
        refusal.contains("invalid username-password") && !refusal.contains("mistyped"),
        "{refusal}"
    );
}

#[tokio::test]
async fn a_redis_where_no_write_could_succeed_is_refused_with_the_way_out() {
    let primary =
        Redis::start("rename-command WAIT \"\"\nuser reader on >pw ~* +@all -@write").await;
    let as_reader = primary.url().replace("//", "//reader:pw@");
    assert_mentions(&App::on_url(&as_reader, "").await.err().unwrap(), &["may not write"]);
    Daybit::at(&as_reader).run("export");

    let _replica = primary.replica("").await;
    let refusal = App::on_url(&primary.url(), "").await.err().unwrap();
    assert_mentions(&refusal, &["refuses WAIT", "redis.replicas = 0"]);
    assert_eq!(primary.keys(), [""; 0]);
    let app = App::on_url(&primary.url(), "[redis]\nreplicas = 0").await.unwrap();
    assert_eq!(app.check_in("1").await["status"], "CHECKED_IN");

    let sharded = Redis::cluster_of_one("").await;
    let proxy = Proxy::to(sharded.port).await;
    proxy.hide_cluster();
    assert_mentions(
        &App::on_url(&proxy.url, "").await.err().unwrap(),
        &["sharded", "redis+cluster://"],
    );
}

#[tokio::test]
async fn connections_to_redis_are_kept_alive() {
    const KEEPALIVE_TIMER: &str = "02:";
    let redis = Redis::start("").await;
    let _app = App::on_url(&redis.url(), "").await.unwrap();
    let remote = format!("0100007F:{:04X}", redis.port);
    eventually("the connection has a keepalive timer", async || {
        std::fs::read_to_string("/proc/net/tcp").unwrap().lines().any(|line| {
            let columns: Vec<&str> = line.split_whitespace().collect();
            columns[2] == remote && columns[5].starts_with(KEEPALIVE_TIMER)
        })
    })
    .await;
}

#[tokio::test]
async fn the_server_and_every_command_name_their_store_and_zone_and_no_password() {
    let redis = Redis::start("requirepass s3cret").await;
    let on_redis = Daybit::at(&(redis.url().replace("//", "//:s3cret@") + "/2"));
    let by_default = Daybit::unconfigured();
    let folder = by_default.path("").canonicalize().unwrap().join("daybit-data");
    for (daybit, store) in
        [(on_redis, redis.url() + "/2"), (by_default, folder.display().to_string())]
    {
        daybit.write("in.csv", "user_id,date\n");
        for command in [
            "import in.csv --time-zone Asia/Tokyo",
            "export",
            "report",
            "prune --keep-months 12",
            "dump backup.dump",
            "restore backup.dump",
        ] {
            let said = String::from_utf8(daybit.feed(command, b"").stderr).unwrap();
            assert_mentions(&said, &[&store, "Asia/Tokyo"]);
            assert!(!said.contains("s3cret"), "{said}");
        }
        let banner = &daybit.serve().banner;
        assert_mentions(banner, &[&store, "Asia/Tokyo"]);
        assert!(!banner.contains("s3cret"), "{banner}");
    }
}
