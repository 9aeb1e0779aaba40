//! Check-ins that wait for a distant replica.

use std::time::Duration;

use crate::{
    bench::Bench,
    distance,
    load::{self, Until},
    requests::{CHECK_IN, for_users_from},
    support::{Cluster, Daybit, Redis, Store, eventually},
};

const SECONDS: u64 = 5;

pub async fn run(round_trips: &[u64]) {
    println!(
        "{:<14}{:>14}{:>14}{:>10}{:>12}{:>12}",
        "store", "round trip ms", "check-ins/s", "p99 ms", "daybit µs", "Redis µs"
    );
    for &millis in round_trips {
        let round_trip = Duration::from_millis(millis);
        measure("one primary", millis, one_primary(round_trip).await).await;
        measure("Cluster", millis, cluster(round_trip).await).await;
    }
}

async fn measure(name: &str, millis: u64, (location, nodes): (String, Vec<Redis>)) {
    let mut store = Store::embedded().await;
    store.location = location;
    store.nodes = nodes;
    let daybit = Daybit::on(&store);
    let bench = Bench { server: daybit.serve(), store, daybit };
    let figures = load::run(&bench, Until::Seconds(SECONDS), for_users_from(CHECK_IN, 0)).await;
    let [server_micros, redis_micros] = figures.micros;
    println!(
        "{name:<14}{millis:>14}{:>14.0}{:>10.1}{server_micros:>12.0}{redis_micros:>12.0}",
        figures.per_second, figures.p99_millis
    );
}

async fn one_primary(round_trip: Duration) -> (String, Vec<Redis>) {
    let primary = Redis::start("").await;
    let port = distance::proxy(primary.port, round_trip);
    let replica = Redis::start(&format!("replicaof 127.0.0.1 {port}")).await;
    replica.follows(&primary).await;
    // Through the proxy, as it is on Cluster.
    (format!("redis://127.0.0.1:{port}"), vec![primary, replica])
}

async fn cluster(round_trip: Duration) -> (String, Vec<Redis>) {
    let cluster = Cluster::start(true).await;
    for (primary, replica) in cluster.nodes.iter().zip(&cluster.nodes[3..]) {
        let port = distance::proxy(primary.port, round_trip);
        primary.run::<()>(&format!("CONFIG SET cluster-announce-port {port}"));
        eventually("the replica goes through the proxy", async || {
            let info: String = replica.run("INFO replication");
            info.contains(&format!("master_port:{port}\r\nmaster_link_status:up"))
        })
        .await;
        replica.follows(primary).await;
    }
    (cluster.url(), cluster.nodes)
}
