//! From format 1 in Redis. tests/fixtures/README.md says what the store holds.

use std::process::Stdio;

use crate::{
    formats::{assert_whole, redis},
    support::*,
};

fn changes(store: &Store) -> Vec<String> {
    let of_node = |node: &Redis| {
        let info: String = node.run("INFO persistence");
        info.lines().find(|line| line.starts_with("rdb_changes")).unwrap().to_owned()
    };
    store.nodes.iter().map(of_node).collect()
}

/// Dumps it, which must write nothing, and checks the dump.
async fn assert_whole_as_it_is(store: &Store) {
    let before = changes(store);
    let dump = Daybit::on(store).feed("dump -", b"");
    assert!(dump.status.success(), "{}", String::from_utf8_lossy(&dump.stderr));
    assert_eq!(changes(store), before);
    let copy = Store::new(Kind::Redis).await;
    assert!(Daybit::on(&copy).feed("restore -", &dump.stdout).status.success());
    assert_whole(&copy).await;
}

/// The first thing that a commit of format 1 does, in how many partitions it fails.
fn fenced_partitions(store: &Store) -> usize {
    let of_node = |node: &Redis| {
        let keys: Vec<String> = node.run("KEYS daybit:*:consumers");
        keys.iter().filter(|key| node.try_run::<u64>(&["HLEN", key]).is_err()).count()
    };
    store.nodes.iter().map(of_node).sum()
}

#[tokio::test]
async fn reading_changes_nothing_and_the_first_server_fences_the_old_ones() {
    for kind in [Kind::Redis, Kind::Packed] {
        let store = redis(1, kind).await;
        assert_whole_as_it_is(&store).await;
        tokio::join!(App::on(&store, "2025-03-10"), App::on(&store, "2025-03-10"));
        assert_eq!(fenced_partitions(&store), 64);
        assert_whole(&store).await;
    }
}

#[tokio::test]
async fn an_upgrade_that_is_killed_part_way_finishes_at_the_next_start() {
    let store = redis(1, Kind::PackedCluster).await;
    let lacks_record = |node: &&Redis| node.keys().iter().all(|key| key != "daybit:record");
    let stalled = store.nodes.iter().find(lacks_record).unwrap();
    stalled.run::<()>("CLIENT PAUSE 600000 WRITE");
    let daybit = Daybit::on(&store).configured("[limits]\nstore_timeout_ms = 600000");
    let mut command = daybit.command(&format!("--listen 127.0.0.1:{}", free_port()));
    let mut server = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    eventually("the other nodes are upgraded", async || fenced_partitions(&store) > 40).await;
    server.kill().unwrap();
    server.wait().unwrap();
    stalled.run::<()>("CLIENT KILL TYPE normal");
    stalled.run::<()>("CLIENT UNPAUSE");
    assert!(fenced_partitions(&store) < 64);

    assert_whole_as_it_is(&store).await;
    assert_whole(&store).await;
    assert_eq!(fenced_partitions(&store), 64);
}

#[tokio::test]
async fn the_ledgers_settings_are_recorded_at_the_upgrade_and_then_held_to() {
    let store = redis(1, Kind::Redis).await;
    let start = async |ledger: &str| {
        App::try_start(&format!("{}\n[ledger]\n{ledger}", store.settings()), "2025-03-10").await
    };
    start("keep_months = 12").await.unwrap();
    start("enabled = true").await.unwrap();
    let refusal = start("enabled = false\nkeep_months = 3").await.err().unwrap();
    assert_mentions(&refusal, &["ledger.enabled true", "ledger.keep_months 12", "--reconfigure"]);

    let daybit = Daybit::on(&store).configured("[ledger]\nenabled = false");
    drop(daybit.env("DAYBIT_RECONFIGURE", "true").serve());
    let record: String = store.nodes[0].run("GET daybit:record");
    assert_mentions(&record, &[r#""ledger_enabled":false,"ledger_keep_months":12"#]);
}
