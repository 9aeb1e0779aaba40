//! Redis as operators really set it up.

use std::process::Command;

use crate::support::*;

async fn start(url: &str, settings: &str) -> Result<App, String> {
    App::try_start(&format!("store = {url:?}\n{settings}"), "2025-03-10").await
}

#[tokio::test]
async fn an_unsafe_redis_is_refused_with_everything_to_change() {
    let redis =
        Redis::start("appendonly no\nmaxmemory-policy allkeys-lru\nrename-command CONFIG \"\"")
            .await;
    redis.run::<()>("SADD user:sign:1:202503 theirs");
    let refusal = start(&redis.url(), "").await.err().unwrap();
    assert_mentions(
        &refusal,
        &["appendonly yes", "maxmemory-policy noeviction", "--time-zone", "is a set"],
    );
    assert_eq!(redis.keys(), ["user:sign:1:202503"]);

    redis.run::<()>("RENAME user:sign:1:202503 elsewhere");
    start(&redis.url(), "allow_data_loss = true\ntime_zone = 'UTC'").await.unwrap();
    assert_mentions(
        &start(&redis.url(), "allow_data_loss = true\nlayout = 'packed'").await.err().unwrap(),
        &["keyed layout", "dump"],
    );
    redis.run::<()>(r#"SET daybit:record {"format_version":4}"#);
    assert_mentions(
        &start(&redis.url(), "allow_data_loss = true").await.err().unwrap(),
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
        assert_mentions(&start(&url, settings).await.err().unwrap(), &[cause]);
    }
}

#[tokio::test]
async fn passwords_and_acl_users_work() {
    let rights =
        "~daybit:* ~user:sign:* +@read +@write +@scripting +@connection +info -flushall -flushdb";
    let redis = Redis::start(&format!("requirepass p@ss/word\nuser app on >s3cret {rights}\nuser narrow on >s3cret {rights} -expire -mset")).await;
    let url = |login: &str| redis.url().replace("//", &format!("//{login}@")) + "/3";
    start(&url(":p%40ss%2Fword"), "").await.unwrap().check_in("1").await;
    let app = start(&url("app:s3cret"), "").await.unwrap();
    assert_eq!(
        (app.give("1", "points: 5").await, app.wallet("1").await),
        (json!("ADJUSTED"), [6, 0, 0])
    );

    // A missing right stops a commit before its first write.
    let narrow = start(&url("narrow:s3cret"), "").await.unwrap();
    let keyed =
        narrow.send(r#"mutation { checkIn(userId: 2, idempotencyKey: "k") { status } }"#).await;
    assert_eq!((code(&keyed), app.wallet("2").await), ("UNAVAILABLE", [0, 0, 0]));
    let late =
        narrow.send(r#"mutation { checkIn(userId: 1, date: "2025-02-01") { status } }"#).await;
    assert_mentions(&late.to_string(), &["UNAVAILABLE", "refused"]);
    assert_eq!(app.statuses("1", "2025-02-01", "2025-02-01").await, "MISSED");

    let refusal = start(&url("app:mistyped"), "").await.err().unwrap();
    assert!(
        refusal.contains("invalid username-password") && !refusal.contains("mistyped"),
        "{refusal}"
    );
}

#[tokio::test]
async fn tls_works_with_a_private_ca_and_not_without() {
    let folder = tempfile::tempdir().unwrap();
    let script = "key='-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2'
        openssl req -x509 $key -subj /CN=ca -keyout ca.key -out ca.pem &&
        openssl req -x509 $key -subj /CN=node -keyout node.key -out node.pem -CA ca.pem -CAkey ca.key \
            -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    assert!(
        Command::new("sh")
            .args(["-c", script])
            .current_dir(&folder)
            .output()
            .unwrap()
            .status
            .success()
    );
    let [ca, cert, key] = ["ca.pem", "node.pem", "node.key"].map(|name| folder.path().join(name));
    let tls = |port: u16| {
        format!(
            "tls-port {port}\ntls-ca-cert-file {ca:?}\ntls-cert-file {cert:?}\ntls-key-file {key:?}\ntls-replication yes\n"
        )
    };
    let [single, sentinel, member] = [(); 3].map(|()| free_port());
    let _single = Redis::start(&tls(single)).await;
    let _sentinel = Redis::sentinel(&format!(
        "{}requirepass watch\nsentinel monitor main 127.0.0.1 {single} 1",
        tls(sentinel)
    ))
    .await;
    let node = Redis::start(&format!(
        "{}cluster-enabled yes\ntls-cluster yes\ncluster-port {}",
        tls(member),
        free_port()
    ))
    .await;
    node.run::<()>("CLUSTER ADDSLOTSRANGE 0 16383");
    eventually("the cluster is up", async || {
        node.run::<String>("CLUSTER INFO").contains("cluster_state:ok")
    })
    .await;

    let settings = format!(
        "[redis]\nca_file = {ca:?}\nclient_cert_file = {cert:?}\nclient_key_file = {key:?}\nsentinel_password = 'watch'"
    );
    let urls = [
        format!("rediss://127.0.0.1:{single}"),
        format!("rediss+sentinel://127.0.0.1:{sentinel}/main"),
        format!("rediss+cluster://127.0.0.1:{member}"),
    ];
    for (user, url) in urls.iter().enumerate() {
        assert_eq!(
            start(url, &settings).await.unwrap().check_in(&user.to_string()).await["status"],
            "CHECKED_IN"
        );
    }
    assert_mentions(&start(&urls[0], "").await.err().unwrap(), &["certificate"]);
}

#[tokio::test]
async fn a_write_its_repeat_and_its_event_wait_for_the_replica() {
    let primary = Redis::start("").await;
    let mut replica = Redis::start(&format!("replicaof 127.0.0.1 {}", primary.port)).await;
    primary.has_synced_replicas(1).await;
    let app = start(&primary.url(), "").await.unwrap();
    app.create_consumer("pay").await;
    app.check_in("1").await;
    assert_eq!(replica.run::<u8>("GETBIT user:sign:1:202503 9"), 1);

    replica.kill();
    let keyed = r#"mutation { checkIn(userId: 2, idempotencyKey: "k") { status replayed } }"#;
    for operation in [
        keyed,
        keyed,
        "mutation { checkIn(userId: 2) { status } }",
        r#"{ events(consumer: "pay") { cursor } }"#,
    ] {
        assert_mentions(&app.send(operation).await.to_string(), &["UNAVAILABLE", "replicas"]);
    }
    assert_eq!(app.streak("1").await, 1);
    assert_eq!(
        start(&primary.url(), "[redis]\nreplicas = 0").await.unwrap().check_in("3").await["status"],
        "CHECKED_IN"
    );

    replica.revive().await;
    primary.has_synced_replicas(1).await;
    assert_eq!(app.ask(keyed).await, json!({ "status": "CHECKED_IN", "replayed": true }));
}
