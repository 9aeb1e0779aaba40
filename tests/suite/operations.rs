//! Health, metrics, logs and shutdown.

use std::{
    process::{Command, Stdio},
    time::Duration,
};

use crate::support::*;

#[tokio::test]
async fn a_store_that_stops_answering_is_unavailable_and_never_empty() {
    let redis = Redis::start("").await;
    let proxy = Proxy::to(redis.port).await;
    let app = App::try_start(
        &format!("{}\n[limits]\nstore_timeout_ms = 1000", proxy.settings()),
        "2025-03-10",
    )
    .await
    .unwrap();
    app.deliver("1", "2025-03-08", "2025-03-10").await;
    let probe = async |path: &str| app.bare("GET", path).send().await.unwrap().status().as_u16();
    assert_eq!(
        [probe("/healthz").await, probe("/readyz").await, probe("/metrics").await],
        [200, 200, 404]
    );

    proxy.freeze(true);
    let reply = app.send("{ user(id: 1) { signMonth { count } } }").await;
    assert_eq!((code(&reply), &reply["data"]), ("UNAVAILABLE", &json!({ "user": null })));
    assert!(!reply.to_string().contains("127.0.0.1"));
    assert_eq!(code(&app.send("mutation { checkIn(userId: 2) { status } }").await), "UNAVAILABLE");
    assert_eq!([probe("/healthz").await, probe("/readyz").await], [200, 503]);

    proxy.freeze(false);
    assert_eq!((app.streak("1").await, probe("/readyz").await), (json!(3), 200));
}

#[tokio::test]
async fn metrics_count_requests_errors_store_calls_and_backlogs() {
    let (_store, app) = App::embedded("metrics_listen = '127.0.0.1:0'").await;
    app.create_consumer(r#"pay"} 1"#).await;
    app.check_in("1").await;
    app.user("1").send("{ user(id: 2) { id } }").await;
    app.with_token("bad").send("{ me { id } }").await;
    let scrape = Client::new(app.metrics_origin.clone().unwrap())
        .bare("GET", "/metrics")
        .send()
        .await
        .unwrap();
    assert_mentions(
        &scrape.text().await.unwrap(),
        &[
            "daybit_requests_total{status=\"200\"} 3\n",
            "daybit_requests_total{status=\"401\"} 1\n",
            "daybit_request_seconds_count 4\n",
            "daybit_errors_total{code=\"FORBIDDEN\"} 1\n",
            "daybit_store_calls_total{operation=\"commit\",outcome=\"ok\"} ",
            "daybit_check_ins_total{programme=\"default\"} 1\n",
            "daybit_points_total{programme=\"default\"} 1\n",
            "daybit_timer_lag_seconds 0\n",
            "daybit_consumer_backlog{consumer=\"pay\\\"} 1\"} 1\n",
        ],
    );
}

#[tokio::test]
async fn logs_are_json_with_a_request_id_and_no_secret() {
    let mut redis = Redis::start("requirepass hunter2").await;
    let daybit = Daybit::at(&redis.url().replace("//", "//:hunter2@"))
        .configured("[log]\nlevel = 'debug'\n[limits]\nstore_timeout_ms = 1000");
    let server = daybit.serve();
    let send = async |id: &str| {
        let request = server
            .post()
            .header("x-request-id", id)
            .json(&json!({ "query": "{ user(id: 1) { today } }" }));
        request.send().await.unwrap().headers()["x-request-id"].to_str().unwrap().to_owned()
    };
    let replaced = send(r#"", "level": "forged"#).await;
    redis.kill();
    assert_eq!(send("from-the-proxy").await, "from-the-proxy");

    eventually("the line is written", async || daybit.log().contains("from-the-proxy")).await;
    let mut lines: Vec<Value> =
        daybit.log().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    // The server's own tasks also say that Redis has gone.
    lines.retain(|line| line["request_id"].is_string());
    assert_eq!(
        [&lines[0]["request_id"], &lines[1]["request_id"], &lines[1]["code"]],
        [&replaced, "from-the-proxy", "UNAVAILABLE"]
    );
    for secret in ["hunter2", server.token(), SECRET, "forged"] {
        assert!(!daybit.log().contains(secret) && !server.banner.contains(secret));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn sigterm_lets_a_started_request_finish() {
    let redis = Redis::start("").await;
    let proxy = Proxy::to(redis.port).await;
    let daybit = Daybit::at(&proxy.url).configured("[limits]\nstore_timeout_ms = 30000");
    let mut server = daybit.serve();
    proxy.freeze(true);
    let client = Client::clone(&server);
    let check_in = tokio::spawn(async move { client.check_in("1").await });
    eventually("the request is waiting for Redis", async || proxy.is_holding_bytes()).await;
    assert!(Command::new("kill").arg(server.child.id().to_string()).status().unwrap().success());
    eventually("the server is stopping", async || daybit.log().contains("stopping")).await;
    proxy.freeze(false);
    assert_eq!(check_in.await.unwrap()["status"], "CHECKED_IN");
    eventually("the server has ended", async || server.child.try_wait().unwrap().is_some()).await;
    assert!(server.child.wait().unwrap().success());
}

#[tokio::test]
async fn a_log_that_nobody_reads_stops_neither_requests_nor_shutdown() {
    let store = Store::embedded().await;
    let daybit = Daybit::on(&store).configured("[log]\nlevel = 'debug'");
    let mut server = daybit.serve_logging_to(Stdio::piped());
    // Several times what a pipe holds.
    let requests = async {
        for _ in 0..1_500 {
            server.ask("{ __typename }").await;
        }
    };
    tokio::time::timeout(Duration::from_secs(90), requests).await.expect("the server hangs");
    assert!(Command::new("kill").arg(server.child.id().to_string()).status().unwrap().success());
    eventually("the server has ended", async || server.child.try_wait().unwrap().is_some()).await;
    assert!(server.child.wait().unwrap().success());
}
