//! An event that a failover undoes must never be delivered, nor take a real one with it.

use crate::support::*;

#[tokio::test(flavor = "multi_thread")]
async fn a_poll_during_a_failover_reads_the_new_primary() {
    let mut old = Redis::start("").await;
    let new = old.replica("").await;
    let proxy = Proxy::to(old.port).await;
    let settings = format!("{}\n[limits]\nstore_timeout_ms = 5000", proxy.settings());
    let app = App::try_start(&settings, "2025-03-10").await.unwrap();
    app.create_consumer("pay").await;

    new.run::<()>("REPLICAOF NO ONE");
    let _replica_of_new = new.replica("").await;
    let undone = r#"mutation { adjustWallet(userId: 1, change: { points: 500 }, idempotencyKey: "a") { status } }"#;
    assert_eq!(code(&app.send(undone).await), "UNAVAILABLE");

    proxy.take_traffic();
    let fail_over = async {
        eventually("the poll reads the event", async || proxy.take_traffic().0.contains("entries"))
            .await;
        proxy.repoint(new.port);
        old.kill();
    };
    let (page, ()) = tokio::join!(app.page("pay", ""), fail_over);
    assert_eq!(page["nodes"], json!([]));

    // Its event takes the position of the one that was undone.
    assert_eq!(app.give("1", "points: 7").await, "ADJUSTED");
    app.acknowledge("pay", &page).await;
    let events = app.drain("pay").await;
    assert_eq!((events.len(), &events[0]["change"]["points"]), (1, &json!(7)));
}
