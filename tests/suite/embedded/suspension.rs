//! A command that is stopped beside a running server.

use std::{
    fs,
    process::{Child, Command, Stdio},
};

use futures_util::future::join_all;

use super::*;
use crate::support::*;

fn signal(child: &Child, name: &str) {
    let kill = format!("kill -{name} {}", child.id());
    assert!(Command::new("/bin/sh").args(["-c", &kill]).status().unwrap().success());
}

fn status_line(child: &Child, name: &str) -> String {
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    status.lines().find_map(|line| line.strip_prefix(name)).unwrap().trim().to_owned()
}

#[tokio::test]
async fn ctrl_z_never_leaves_an_import_holding_the_lock() {
    const USERS: usize = 40_000;
    let store = Store::embedded().await;
    let daybit = Daybit::on(&store);
    let server = daybit.serve();
    let rows: String = (0..USERS).map(|user| format!("{user},2025-01-20\n")).collect();
    daybit.write("in.csv", format!("uid,date\n{rows}"));
    // It would miss this deadline at each stop, if it had one.
    let importer = Daybit::on(&store).configured("[limits]\nstore_timeout_ms = 100");
    let mut import = importer.command(&format!("import {}", daybit.path("in.csv").display()));
    let mut import = import.stdout(Stdio::null()).spawn().unwrap();

    let mut stops = 0;
    let signed = async || server.read("0", r#"signMonth(month: "2025-01") { count }"#).await;
    eventually("it is writing", async || signed().await["signMonth"]["count"] == 1).await;
    while stops < 10 {
        signal(&import, "TSTP");
        let state = || status_line(&import, "State:");
        eventually("it stops", async || state().starts_with(['T', 'Z'])).await;
        server.check_in(&format!("beside-{stops}")).await;
        tokio::time::sleep(std::time::Duration::from_millis(110)).await;
        signal(&import, "CONT");
        stops += 1;
    }
    assert!(import.wait().unwrap().success());
    assert_eq!(daybit.exported().len(), USERS + stops);
}

#[tokio::test(flavor = "multi_thread")]
async fn while_a_process_keeps_the_lock_writes_say_so_and_reads_go_on() {
    let store = Store::embedded().await;
    let daybit = Daybit::on(&store).configured("[limits]\nstore_timeout_ms = 6000");
    let server = daybit.serve();
    server.check_in("early").await;

    // As a command does that SIGSTOP has caught in a transaction.
    let file = shared_file().open(file_of(&store)).unwrap();
    let transaction = file.begin_write().unwrap();
    let refused = async |user: usize| {
        let reply =
            server.send(&format!("mutation {{ checkIn(userId: {user}) {{ status }} }}")).await;
        assert_eq!(code(&reply), "UNAVAILABLE");
        assert_mentions(&reply.to_string(), &["another process is keeping the store locked"]);
    };
    join_all((0..20).map(&refused)).await;
    let threads = || status_line(&server.child, "Threads:").parse::<usize>().unwrap();
    let before = threads();
    for user in 20..120 {
        refused(user).await;
    }
    assert!(threads() < before + 10);
    assert_eq!(server.wallet("early").await[0], 1);
    assert_eq!(daybit.exported().len(), 1);

    drop(transaction);
    let check_in = r#"mutation { checkIn(userId: "late") { status } }"#;
    eventually("it writes", async || server.send(check_in).await["errors"].is_null()).await;
    assert_eq!(daybit.exported().len(), 2);
}
