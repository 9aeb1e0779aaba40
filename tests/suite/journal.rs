//! Several processes on one embedded store, through enough writes for its journal to turn over.

use futures_util::{StreamExt, stream};

use crate::support::*;

/// With a day in each of these months, a user's row is large and some 2,800 of them fill a round.
const MONTHS: i32 = 180;
const USERS: usize = 1_500;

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
    let months = (0..MONTHS).map(|index| daybit::domain::Month::FIRST.plus(index));
    let rows =
        (0..USERS).flat_map(|user| months.clone().map(move |month| format!("{user},{month}-01\n")));
    daybit.import(format!("uid,date\n{}", rows.collect::<String>()), "");

    let (busy, idle) = (daybit.serve(), App::on(&store, "2025-02-01").await);
    let mut expected = vec![1; USERS];
    deliver_to_all(&busy, 0..USERS, "2025-01-01").await;
    assert_eq!(counts(&idle).await, expected);

    // The first users are written once more, and then left to age out of the journal.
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
    for date in dates("2025-01-03", "2025-01-09") {
        // Each server is killed, and the next carries on from the middle of a round.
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
