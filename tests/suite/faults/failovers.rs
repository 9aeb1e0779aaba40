//! Primaries are replaced under write load, by plan and by accident, with default settings.

use super::load::Load;
use crate::support::*;

async fn planned_sentinel_failover(replicas: &[&str]) {
    let group = Sentinels::with_replicas(30_000, replicas).await;
    group.are_ready().await;
    let daybit = Daybit::at(&group.url());
    let server = daybit.serve();
    let load = Load::start(&server).await;
    // daybit asks the first Sentinel, which hears of this one's work only later.
    let leader = &group.sentinels[2];
    leader.run::<()>("SENTINEL SET main failover-timeout 60000");
    leader.run::<()>("SENTINEL FAILOVER main");
    eventually("the old primary is demoted", async || !group.nodes[0].is_primary()).await;
    load.verify().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn sentinel_fails_over_by_plan() {
    tokio::join!(
        planned_sentinel_failover(&[""]),
        planned_sentinel_failover(&["", ""]),
        planned_sentinel_failover(&["", "", ""]),
        planned_sentinel_failover(&["", "replica-priority 0"]),
    );
}

async fn sentinel_loses_its_primary(replicas: &[&str]) {
    let mut group = Sentinels::with_replicas(1_500, replicas).await;
    group.are_ready().await;
    let daybit = Daybit::at(&group.url());
    let server = daybit.serve();
    let load = Load::start(&server).await;
    group.nodes[0].kill();
    eventually("a replica is promoted", async || group.nodes.iter().any(Redis::is_primary)).await;
    if replicas.len() == 1 {
        group.sentinels[0].kill();
        // Writes need a replica again, which the old primary becomes.
        group.nodes[0].revive().await;
    }
    load.verify().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn sentinel_fails_over_by_accident() {
    tokio::join!(
        sentinel_loses_its_primary(&[""]),
        sentinel_loses_its_primary(&["", ""]),
        sentinel_loses_its_primary(&["", "", ""]),
    );
}

/// `primaries` is as for [`Cluster::with_replicas`].
async fn cluster_fails_over(primaries: &[usize]) {
    let mut cluster = Cluster::with_replicas(primaries, |_| String::new()).await;
    let daybit = Daybit::at(&cluster.url());
    let server = daybit.serve();
    let load = Load::start(&server).await;
    for (from, to, how) in [(0, 3, "CLUSTER FAILOVER"), (3, 0, "CLUSTER FAILOVER FORCE")] {
        eventually("the replica takes over", async || {
            // It refuses while it has no link, and an election that is lost is not repeated.
            let _ = cluster.nodes[to].try_run::<()>(&how.split(' ').collect::<Vec<_>>());
            tokio::time::sleep(std::time::Duration::from_secs(1)).await;
            cluster.nodes[to].is_primary()
        })
        .await;
        cluster.nodes[from].follows(&cluster.nodes[to]).await;
        load.flows().await;
    }
    cluster.nodes[0].kill();
    eventually("a replica is promoted", async || cluster.nodes[3..].iter().any(Redis::is_primary))
        .await;
    eventually("reads work without the node in the URL", async || {
        server.bare("GET", "/readyz").send().await.unwrap().status() == 200
    })
    .await;
    if primaries.len() == 1 {
        load.stalls().await;
        cluster.nodes[0].revive().await;
    }
    load.verify().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_cluster_fails_over_by_plan_and_by_accident() {
    tokio::join!(
        cluster_fails_over(&[0]),
        cluster_fails_over(&[0, 0]),
        cluster_fails_over(&[0, 0, 0]),
    );
}

/// `nodes` ends with the primary's two replicas.
async fn loses_each_replica_in_turn(url: String, nodes: &mut [Redis]) {
    let [primary, .., first, second] = nodes else { panic!("too few nodes") };
    let daybit = Daybit::at(&url);
    let server = daybit.serve();
    let load = Load::start(&server).await;
    first.kill();
    load.flows().await;
    first.revive().await;
    first.follows(primary).await;
    second.freeze(true);
    load.stalls().await;
    load.verify().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn writes_resume_without_one_of_two_replicas() {
    let single = async {
        let primary = Redis::start("").await;
        let (first, second) = tokio::join!(primary.replica(""), primary.replica(""));
        loses_each_replica_in_turn(primary.url(), &mut [primary, first, second]).await;
    };
    let sentinel = async {
        let mut group = Sentinels::with_replicas(30_000, &["", ""]).await;
        group.are_ready().await;
        loses_each_replica_in_turn(group.url(), &mut group.nodes).await;
    };
    let cluster = async {
        let mut cluster = Cluster::with_replicas(&[0, 0], |_| String::new()).await;
        loses_each_replica_in_turn(cluster.url(), &mut cluster.nodes).await;
    };
    tokio::join!(single, sentinel, cluster);
}
