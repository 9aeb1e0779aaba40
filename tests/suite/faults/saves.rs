//! Every server follows a save, even one that its own server did not live to finish.

use crate::support::*;

on_every_store!(the_next_write_on_another_server_follows_a_save_or_an_excuse);

async fn the_next_write_on_another_server_follows_a_save_or_an_excuse(store: Store) {
    let (saver, other) = (App::on(&store, "2025-03-10").await, App::on(&store, "2025-03-10").await);
    for round in 1..=8 {
        saver.save("default", &format!("rewards.ladder = [{round}, 50]")).await;
        assert_eq!(other.check_in(&round.to_string()).await["pointsAwarded"], round);
        saver.save(&format!("new-{round}"), "rewards.ladder = [7]").await;
        let arguments = format!(r#"userId: {round}, programme: "new-{round}""#);
        assert_eq!(other.check_in_with(&arguments).await, "CHECKED_IN 7");
    }

    other.deliver("20", "2025-03-07", "2025-03-07").await;
    other.deliver("21", "2025-03-08", "2025-03-08").await;
    saver.excuse_everyone("2025-03-09", "2025-03-09").await;
    assert_eq!(other.check_in("21").await["pointsAwarded"], 50);

    // With no write to tell it.
    saver.excuse_everyone("2025-03-08", "2025-03-08").await;
    other
        .assert_soon("{ user(id: 20) { streak { length } } }", json!({ "streak": { "length": 1 } }))
        .await;
}

#[tokio::test]
async fn another_server_finishes_a_save_that_was_killed_before_it_raised_every_header() {
    let store = Store::new(Kind::Cluster).await;
    let values = |node: &Redis, pattern: &str| -> Vec<String> {
        let keys: Vec<String> = node.run(&format!("KEYS daybit:*:{pattern}:record"));
        keys.iter().map(|key| node.run(&format!("GET {key}"))).collect()
    };
    let versions = || {
        let headers = store.nodes.iter().flat_map(|node| values(node, "header"));
        headers.collect::<std::collections::BTreeSet<_>>().len()
    };
    let (doomed, survivor) = (Daybit::on(&store), Daybit::on(&store));
    let (saver, other) = (doomed.serve(), survivor.serve());
    let signal = |name: &str| {
        let arguments = [name, &other.child.id().to_string()];
        assert!(std::process::Command::new("kill").args(arguments).status().unwrap().success());
    };
    signal("-STOP");

    let stalled = store.nodes.iter().find(|node| values(node, "catalogue").is_empty()).unwrap();
    stalled.run::<()>("CLIENT PAUSE 600000 WRITE");
    let client = Client::clone(&saver);
    let save = tokio::spawn(async move {
        let save = r#"mutation { saveProgramme(key: "default", definition: { rewards: { ladder: [9] } }, expectedVersion: 0) { status } }"#;
        client.try_send(save, Value::Null).await
    });
    eventually("some headers are raised", async || versions() == 2).await;
    drop(saver);
    if let Ok(reply) = save.await.unwrap() {
        assert_eq!(code(&reply), "UNAVAILABLE");
    }
    stalled.run::<()>("CLIENT KILL TYPE normal");
    stalled.run::<()>("CLIENT UNPAUSE");
    assert_eq!(versions(), 2);

    signal("-CONT");
    eventually("all headers are raised", async || versions() == 1).await;
    for user in 0..64 {
        assert_eq!(other.check_in(&user.to_string()).await["pointsAwarded"], 9);
    }
}
