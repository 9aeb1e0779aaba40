//! A user with more records than any one call may carry.

use crate::support::*;

const KEYS: usize = 1_000;
const PER_REQUEST: usize = 50;

/// Returns how many of the adjustments were replayed.
async fn adjust_with_every_key(app: &App) -> usize {
    let mut replayed = 0;
    for first in (0..KEYS).step_by(PER_REQUEST) {
        let adjustment = |key| {
            format!(
                r#"k{key}: adjustWallet(userId: 1, change: {{ points: 1 }}, idempotencyKey: "{key}") {{ replayed }} "#
            )
        };
        let fields: String = (first..first + PER_REQUEST).map(adjustment).collect();
        let reply = app.send(&format!("mutation {{ {fields} }}")).await;
        assert_eq!(reply.get("errors"), None);
        replayed += reply.to_string().matches("true").count();
    }
    replayed
}

#[tokio::test]
async fn their_kept_results_and_ledger_go_through_every_layout() {
    let (today, mut store) = (days_ago(0).to_string(), Store::new(Kind::Redis).await);
    let app = App::on(&store, &today).await;
    assert_eq!(adjust_with_every_key(&app).await, 0);
    let ledger = app.ledger("1", "id points").await;
    assert_eq!(ledger.as_array().unwrap().len(), KEYS);
    app.stop().await;

    for kind in [Kind::Embedded, Kind::PackedCluster, Kind::Redis] {
        let dump = Daybit::on(&store).feed("dump -", b"").stdout;
        store = Store::new(kind).await;
        assert!(Daybit::on(&store).feed("restore -", &dump).status.success(), "{kind:?}");
    }
    let app = App::on(&store, &today).await;
    assert_eq!(adjust_with_every_key(&app).await, KEYS);
    assert_eq!(app.ledger("1", "id points").await, ledger);
}
