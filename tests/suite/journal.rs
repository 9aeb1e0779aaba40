//! Servers and commands on one embedded store. `embedded/laps.rs` takes its journal through laps.

use futures_util::{StreamExt, stream};

use crate::support::*;

const USERS: usize = 600;

async fn deliver_to_all(client: &Client, users: std::ops::Range<usize>, date: &str) {
    let deliver = async |user: usize| drop(client.deliver(&user.to_string(), date, date).await);
    stream::iter(users).for_each_concurrent(48, &deliver).await;
}

async fn counts(client: &Client) -> Vec<Value> {
    let query =
        r#"query($ids: [ID!]!) { users(ids: $ids) { signMonth(month: "2025-01") { count } } }"#;
    let (ids, mut counts) = ((0..USERS).collect::<Vec<_>>(), Vec::new());
    for ids in ids.chunks(1_000) {
        let users = client.ask_with(query, json!({ "ids": ids })).await;
        counts.extend(
            users.as_array().unwrap().iter().map(|user| user["signMonth"]["count"].clone()),
        );
    }
    counts
}

#[tokio::test(flavor = "multi_thread")]
async fn every_process_sees_every_write_however_far_behind_it_is() {
    let store = Store::embedded().await;
    let daybit = Daybit::on(&store);
    let rows = (0..USERS).map(|user| format!("{user},2024-12-01\n"));
    daybit.import(format!("uid,date\n{}", rows.collect::<String>()), "");

    let (busy, idle) = (daybit.serve(), App::on(&store, "2025-02-01").await);
    let mut expected = vec![1; USERS];
    deliver_to_all(&busy, 0..USERS, "2025-01-01").await;
    assert_eq!(counts(&idle).await, expected);

    // An import writes behind the journal, which must not hide it.
    deliver_to_all(&busy, 0..USERS, "2025-01-02").await;
    busy.mutate("eraseUser(userId: 0) { userId }").await;
    busy.deliver("newcomer", "2025-01-02", "2025-01-02").await;
    daybit.import("uid,date\n1,2025-01-20\nimported,2025-01-20\n", "");
    expected.fill(2);
    (expected[0], expected[1]) = (0, 3);
    let exported = |expected: &[usize]| {
        let rows = daybit.run("export --from 2025-01-01");
        assert_mentions(&rows, &["\nnewcomer,2025-01-02,", "\nimported,2025-01-20,"]);
        assert_eq!(rows.lines().count() - 3, expected.iter().sum::<usize>());
    };
    exported(&expected);

    drop(busy);
    for date in dates("2025-01-03", "2025-01-05") {
        // Each server is killed, and the next carries on from its journal.
        let server = daybit.serve();
        deliver_to_all(&server, 500..USERS, &date).await;
        expected[500..].iter_mut().for_each(|count| *count += 1);
    }
    assert_eq!(counts(&idle).await, expected);
    assert_eq!(counts(&daybit.serve()).await, expected);
    exported(&expected);
}

#[tokio::test]
async fn a_store_whose_users_were_all_erased_is_empty() {
    let (store, other) = (Store::embedded().await, Store::embedded().await);
    let daybit = Daybit::on(&store);
    daybit.import("uid,date\nimported,2025-01-20\n", "");
    let server = daybit.serve();
    server.check_in("served").await;
    Daybit::on(&other).import("uid,date\nann,2025-01-20\n", "");
    let dump = Daybit::on(&other).feed("dump -", b"").stdout;
    for user in ["imported", "served"] {
        assert!(!daybit.feed("restore -", &dump).status.success());
        server.mutate(&format!("eraseUser(userId: {user:?}) {{ userId }}")).await;
    }
    assert!(daybit.feed("restore -", &dump).status.success());
    assert_eq!(daybit.exported(), ["ann,2025-01-20,SIGNED"]);
}

#[tokio::test]
async fn a_dump_and_a_restore_leave_an_erased_id_behind() {
    let (store, fresh) = (Store::embedded().await, Store::embedded().await);
    let daybit = Daybit::on(&store);
    let server = daybit.serve();
    server.check_in("erased@example.com").await;
    server.check_in("kept@example.com").await;
    server.mutate(r#"eraseUser(userId: "erased@example.com") { userId }"#).await;

    let dump = daybit.feed("dump -", b"").stdout;
    assert!(Daybit::on(&fresh).feed("restore -", &dump).status.success());
    let file = std::fs::read(fresh.folder().join("daybit.redb")).unwrap();
    let file = String::from_utf8_lossy(&file);
    assert!(file.contains("kept@example.com") && !file.contains("erased@example.com"));
}
