//! Records are dropped by the store's own clock, which no writer can make jump.

use daybit::store::{KEPT_FOR_EVER, Shelf};

use super::*;
use crate::support::*;

const YEAR: i64 = 365 * 86_400;

fn receipt() -> Cell {
    Cell::Record(Shelf::Receipts, b"key"[..].into())
}

fn kept_until(id: u64, expiry: i64) -> Commit {
    put(id, receipt(), expiry.to_be_bytes().into())
}

async fn write_at(handle: &Handle, at: i64) {
    let commits =
        (1_000..1_100).map(|id| Commit { at: at.into(), ..kept_until(id, KEPT_FOR_EVER) });
    store_all(handle, commits).await;
}

async fn count(handle: &Handle, ids: std::ops::Range<u64>) -> usize {
    values(handle, ids, receipt()).await.iter().flatten().count()
}

#[tokio::test]
async fn a_clock_that_is_a_year_ahead_drops_only_what_has_really_expired() {
    let store = Store::embedded().await;
    let first = open(&store, Purpose::Serve).await;
    store_all(&first, (0..50).map(|id| kept_until(id, NOW + 86_400))).await;
    store_all(&first, (50..100).map(|id| kept_until(id, NOW + 1))).await;
    eventually("the expired ones are dropped", async || {
        write_at(&first, NOW + YEAR).await;
        count(&first, 50..100).await == 0
    })
    .await;
    assert_eq!(count(&first, 0..50).await, 50);

    let restarted = open(&store, Purpose::Serve).await;
    for _ in 0..3 {
        write_at(&restarted, NOW + YEAR).await;
    }
    assert_eq!(count(&restarted, 0..50).await, 50);
}

#[tokio::test]
async fn a_record_stays_while_its_writers_clock_says_so() {
    let store = Store::embedded().await;
    let handle = open(&store, Purpose::Serve).await;
    write_at(&handle, NOW + YEAR).await;
    store_all(&handle, [kept_until(0, NOW + 60)]).await;
    write_at(&handle, NOW).await;
    assert_eq!(count(&handle, 0..1).await, 1);
    write_at(&handle, NOW + 61).await;
    assert_eq!(count(&handle, 0..1).await, 0);
}
