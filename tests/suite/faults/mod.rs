//! Things break under write load. Afterwards every answered write is there exactly once; bits,
//! wallets and events agree; and the server has recovered by itself.

mod emptied;
mod failovers;
mod large_user;
mod load;
mod moving_slot;
mod passes;
mod replicas;
mod saves;
mod undone_events;
mod wrong_clock;

use std::{process::Command, time::Duration};

use self::load::Load;
use crate::support::*;

#[tokio::test(flavor = "multi_thread")]
async fn daybit_is_killed() {
    for kind in [Kind::Embedded, Kind::Redis] {
        let store = Store::new(kind).await;
        let daybit = Daybit::on(&store);
        let mut server = daybit.serve();
        let load = Load::start(&server).await;
        for _ in 0..4 {
            drop(server);
            server = daybit.serve();
            load.flows().await;
        }
        load.verify().await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn redis_is_killed_and_restarted() {
    let mut redis = Redis::start("appendfsync always").await;
    let daybit = Daybit::at(&redis.url());
    let server = daybit.serve();
    let load = Load::start(&server).await;
    redis.kill();
    load.stalls().await;
    redis.revive().await;
    load.verify().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_link_is_cut_between_a_commit_and_its_reply() {
    let redis = Redis::start("").await;
    let proxy = Proxy::to(redis.port).await;
    let daybit = Daybit::at(&proxy.url);
    let server = daybit.serve();
    // Even with no key, the resent commit reports the points that it paid the first time.
    proxy.cut_next_commit();
    let payload = server.check_in("first").await;
    assert!(proxy.has_made_its_cuts());
    assert_eq!((&payload["status"], &payload["pointsAwarded"]), (&json!("CHECKED_IN"), &json!(1)));

    let load = Load::start(&server).await;
    for _ in 0..10 {
        proxy.cut_next_commit();
        eventually("the link is cut", async || proxy.has_made_its_cuts()).await;
    }
    load.verify().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_slot_migrates() {
    let cluster = Cluster::start(false).await;
    let daybit = Daybit::at(&cluster.url());
    let server = daybit.serve();
    let load = Load::start(&server).await;
    let [source, target] = [&cluster.nodes[0], &cluster.nodes[1]];
    let [source_id, target_id] = [source, target].map(|node| node.run::<String>("CLUSTER MYID"));
    let month = source.keys().into_iter().find(|key| key.starts_with("user:sign:")).unwrap();
    let slot: u16 = source.run(&format!("CLUSTER KEYSLOT {month}"));
    target.run::<()>(&format!("CLUSTER SETSLOT {slot} IMPORTING {source_id}"));
    source.run::<()>(&format!("CLUSTER SETSLOT {slot} MIGRATING {target_id}"));
    assert_mentions(&daybit.fail("dump during.dump"), &["moving a slot"]);
    while let Some(key) =
        source.run::<Vec<String>>(&format!("CLUSTER GETKEYSINSLOT {slot} 1")).pop()
    {
        source.run::<()>(&format!("MIGRATE 127.0.0.1 {} {key} 0 5000", target.port));
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    for node in [target, source, &cluster.nodes[2]] {
        node.run::<()>(&format!("CLUSTER SETSLOT {slot} NODE {target_id}"));
    }
    assert_eq!(target.run::<u8>(&format!("EXISTS {month}")), 1);
    load.verify().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn redis_runs_out_of_memory() {
    let redis = Redis::start("").await;
    let daybit = Daybit::at(&redis.url());
    let server = daybit.serve();
    server.create_consumer("spare").await;
    server.check_in("leaver").await;
    let load = Load::start(&server).await;
    redis.run::<()>("CONFIG SET maxmemory 1");
    load.stalls().await;
    assert_mentions(
        &server.send(r#"mutation { checkIn(userId: "new") { status } }"#).await.to_string(),
        &["out of memory"],
    );
    // All that reads or makes room still works.
    assert!(!server.drain("spare").await.is_empty());
    server.mutate(r#"deleteEventConsumer(name: "spare") { name }"#).await;
    server.mutate(r#"eraseUser(userId: "leaver") { userId }"#).await;
    assert_eq!(server.wallet("leaver").await, [0, 0, 0]);
    redis.run::<()>("CONFIG SET maxmemory 0");
    load.verify().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_disk_under_the_embedded_store_fills_up() {
    let store = Store::embedded().await;
    let daybit = Daybit::on(&store);
    let server = daybit.serve();
    server.check_in("early").await;
    let load = Load::start(&server).await;
    let limit_file_size = |limit: &str| {
        let arguments = [format!("--pid={}", server.child.id()), format!("--fsize={limit}:")];
        assert!(Command::new("prlimit").args(arguments).status().unwrap().success());
    };
    limit_file_size("8192");
    load.stalls().await;
    let read = server.send(r#"{ user(id: "early") { wallet { points } } }"#).await;
    assert!(read["data"]["user"]["wallet"]["points"] == 1 || code(&read) == "UNAVAILABLE");
    limit_file_size("unlimited");
    load.verify().await;
}
