//! The file is deleted or replaced under a running server.

use std::fs;

use super::*;
use crate::support::*;

const CHECK_IN: &str = r#"mutation { checkIn(userId: "later") { status } }"#;

async fn readiness(server: &Client) -> u16 {
    server.bare("GET", "/readyz").send().await.unwrap().status().as_u16()
}

#[tokio::test]
async fn every_call_fails_once_the_file_is_gone() {
    let losses: [fn(&Store, &Store); 6] = [
        |store, _| fs::remove_dir_all(store.folder()).unwrap(),
        |store, _| fs::remove_file(file_of(store)).unwrap(),
        |store, _| fs::write(file_of(store), "").unwrap(),
        |store, other| fs::rename(file_of(other), file_of(store)).unwrap(),
        |store, other| fs::write(file_of(store), fs::read(file_of(other)).unwrap()).unwrap(),
        |store, _| {
            fs::copy(file_of(store), store.folder().join("copy")).unwrap();
            fs::rename(store.folder().join("copy"), file_of(store)).unwrap();
        },
    ];
    for (number, lose) in losses.iter().enumerate() {
        let (store, other) = (Store::embedded().await, Store::embedded().await);
        Daybit::on(&other).import("uid,date\nann,2025-01-20\n", "");
        let daybit = Daybit::on(&store);
        let server = daybit.serve();
        server.check_in("early").await;

        lose(&store, &other);
        let left = fs::read(file_of(&store)).ok();
        for _ in 0..3 {
            assert_eq!(code(&server.send(CHECK_IN).await), "UNAVAILABLE", "{number}");
        }
        let read = server.send(r#"{ user(id: "early") { wallet { points } } }"#).await;
        assert_eq!(code(&read), "UNAVAILABLE", "{number}");
        eventually("it is not ready", async || readiness(&server).await == 503).await;
        assert!(fs::read(file_of(&store)).ok() == left, "{number}");
        let log = daybit.log();
        assert_eq!(log.matches("restore the latest dump").count(), 1, "{number}: {log}");
    }
}

#[tokio::test]
async fn a_folder_that_is_moved_back_is_served_again() {
    let (store, elsewhere) = (Store::embedded().await, Store::embedded().await);
    let daybit = Daybit::on(&store);
    let server = daybit.serve();
    server.check_in("early").await;

    let moved = elsewhere.folder().join("moved");
    fs::rename(store.folder(), &moved).unwrap();
    eventually("it is not ready", async || readiness(&server).await == 503).await;
    assert_eq!(code(&server.send(CHECK_IN).await), "UNAVAILABLE");
    fs::rename(&moved, store.folder()).unwrap();
    server.check_in("later").await;
    assert_eq!(daybit.exported().len(), 2);
}
