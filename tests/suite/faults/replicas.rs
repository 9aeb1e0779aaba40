//! Which replicas a write waits for.

use crate::support::*;

/// The reply to a check-in of user 1, whose keys are on a Cluster's first primary.
async fn try_check_in(app: &App) -> String {
    app.send("mutation { checkIn(userId: 1) { status } }").await.to_string()
}

async fn takes_writes(app: &App) {
    eventually("writes resume", async || !try_check_in(app).await.contains("errors")).await;
}

#[tokio::test]
async fn a_write_its_repeat_and_its_event_wait_for_the_replica() {
    let primary = Redis::start("").await;
    let mut replica = primary.replica("").await;
    let app = App::on_url(&primary.url(), "").await.unwrap();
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
        App::on_url(&primary.url(), "[redis]\nreplicas = 0").await.unwrap().check_in("3").await["status"],
        "CHECKED_IN"
    );

    replica.revive().await;
    primary.has_synced_replicas(1).await;
    assert_eq!(app.ask(keyed).await, json!({ "status": "CHECKED_IN", "replayed": true }));
}

#[tokio::test]
async fn replicas_that_are_added_after_the_start_count() {
    let primary = Redis::start("").await;
    let app = App::on_url(&primary.url(), "").await.unwrap();
    let first = primary.replica("").await;
    eventually("daybit has noticed the replica", async || {
        try_check_in(&app).await;
        primary.run::<String>("INFO commandstats").contains("cmdstat_wait")
    })
    .await;
    let second = primary.replica("").await;
    for replica in [first, second].iter().rev() {
        replica.freeze(true);
        assert_mentions(&try_check_in(&app).await, &["UNAVAILABLE", "replicas"]);
        replica.freeze(false);
        takes_writes(&app).await;
    }
}

#[tokio::test]
async fn a_replica_that_cannot_be_promoted_neither_holds_writes_up_nor_confirms_for_another() {
    let no_failover = |index| {
        format!(
            "cluster-node-timeout 15000\ncluster-replica-no-failover {}",
            if index == 4 { "yes" } else { "no" }
        )
    };
    let (group, cluster) = tokio::join!(
        Sentinels::with_replicas(30_000, &["", "replica-priority 0"]),
        Cluster::with_replicas(&[0, 0], no_failover)
    );
    group.are_ready().await;
    for (url, promotable, barred) in [
        (group.url(), &group.nodes[1], &group.nodes[2]),
        (cluster.url(), &cluster.nodes[3], &cluster.nodes[4]),
    ] {
        let app = App::on_url(&url, "").await.unwrap();
        barred.freeze(true);
        assert_eq!(app.check_in("1").await["status"], "CHECKED_IN");
        barred.freeze(false);
        promotable.freeze(true);
        assert_mentions(&try_check_in(&app).await, &["UNAVAILABLE", "replicas"]);
        promotable.freeze(false);
        takes_writes(&app).await;
    }
}

#[tokio::test]
async fn a_server_that_starts_during_a_failover_waits_for_the_replica_that_was_promoted() {
    let group = Sentinels::with_replicas(30_000, &["", ""]).await;
    group.are_ready().await;
    App::on_url(&group.url(), "").await.unwrap().stop().await;
    // What a Sentinel does first, before any other has heard of it.
    group.nodes[1].run::<()>("REPLICAOF NO ONE");
    let app = App::on_url(&group.url(), "").await.unwrap();
    // A write may run out of time behind the server's own, and then cannot say what it waited for.
    eventually("a write names the cause", async || {
        let reply = try_check_in(&app).await;
        assert_mentions(&reply, &["UNAVAILABLE"]);
        reply.contains("replicas")
    })
    .await;
}

#[tokio::test]
async fn reads_leave_a_primary_that_is_demoted_behind_one_address() {
    let old = Redis::start("").await;
    let new = old.replica("").await;
    let proxy = Proxy::to(old.port).await;
    let reader = App::on_url(&proxy.url, "").await.unwrap();
    reader.check_in("early").await;

    new.run::<()>("REPLICAOF NO ONE");
    proxy.repoint(new.port);
    // It never catches up, so only the new primary has the check-in.
    old.run::<()>(&format!("REPLICAOF 127.0.0.1 {}", free_port()));
    App::on_url(&proxy.url, "").await.unwrap().check_in("1").await;
    eventually("the check-in can be read", async || reader.streak("1").await == 1).await;

    // With no primary behind the address, a read fails rather than show old data.
    new.run::<()>(&format!("REPLICAOF 127.0.0.1 {}", free_port()));
    eventually("reads fail", async || {
        reader.send("{ user(id: 1) { signed } }").await.to_string().contains("no primary")
    })
    .await;
}
