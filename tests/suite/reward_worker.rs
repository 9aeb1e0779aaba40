//! examples/reward-worker pays each milestone once, though it and the server are killed mid-run.

use std::{
    path::Path,
    process::{Command, Stdio},
    time::Duration,
};

use crate::support::*;

const POLICY: &str =
    "[[rewards.milestones]]\nkey = 'pair'\nkind = 'streak'\ndays = 2\nrepeat = true";
const USERS: usize = 8;

/// `cargo test` builds the examples beside the binary.
fn worker(daybit: &Daybit) -> Command {
    let mut command = Command::new(
        Path::new(env!("CARGO_BIN_EXE_daybit")).with_file_name("examples").join("reward-worker"),
    );
    command.arg("--coupons").arg(daybit.path("coupons.redb"));
    command
}

#[tokio::test(flavor = "multi_thread")]
async fn each_milestone_is_paid_exactly_once() {
    let store = Store::embedded().await;
    let daybit = Daybit::on(&store).configured(POLICY);
    let mut server = daybit.serve();
    server.create_consumer("coupons").await;
    let users: Vec<String> = (0..USERS).map(|user| user.to_string()).collect();
    futures_util::future::join_all(
        users.iter().map(|user| server.deliver(user, "2024-01-01", "2024-02-29")),
    )
    .await;

    let revoke =
        r#"revokeCheckIns(userId: 0, from: "2024-01-01", to: "2024-01-04", reason: "fraud")"#;
    server.mutate(&format!("{revoke} {{ __typename }}")).await;

    let client = Client::clone(&server);
    let start = || {
        let mut command = worker(&daybit);
        command
            .args(["--url", &format!("{}/graphql", client.origin), "--page-size", "3"])
            .env("DAYBIT_TOKEN", client.token());
        Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
    };
    let pending =
        async || client.ask("{ eventConsumers { pending } }").await[0]["pending"].as_u64().unwrap();
    let (mut running, mut kills) = (start(), 0);
    while let before @ 1.. = pending().await {
        while pending().await == before {
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
        if kills % 8 == 3 {
            drop(server);
            server = daybit.serve();
        } else {
            drop(running);
            running = start();
        }
        kills += 1;
    }
    drop((running, server));
    assert!(kills > 4, "the run ended after {kills} kills");

    let listed = String::from_utf8(worker(&daybit).arg("--list").output().unwrap().stdout).unwrap();
    for user in users {
        assert_eq!(
            listed.lines().filter(|line| line.ends_with(&format!("pair {user}"))).count(),
            30,
            "{listed}"
        );
    }
}
