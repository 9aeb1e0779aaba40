use crate::support::*;

on_every_store!(a_key_returns_its_first_result, keys_are_kept_apart_and_expire);

async fn check_in(client: &Client, arguments: &str) -> String {
    let payload = client
        .mutate(&format!(
            r#"checkIn(idempotencyKey: "k" {arguments}) {{ status date pointsAwarded replayed }}"#
        ))
        .await;
    format!(
        "{} {} {} {}",
        payload["status"], payload["date"], payload["pointsAwarded"], payload["replayed"]
    )
    .replace('"', "")
}

async fn a_key_returns_its_first_result(store: Store) {
    let app = App::on(&store, "2025-01-01T23:59:58Z").await;
    app.check_in("1").await;
    assert_eq!(check_in(&app, "userId: 1").await, "ALREADY_CHECKED_IN 2025-01-01 0 false");
    assert_eq!(check_in(&app, "userId: 2").await, "CHECKED_IN 2025-01-01 1 false");
    app.at("2025-01-02T00:00:01Z");
    assert_eq!(check_in(&app, "userId: 1").await, "ALREADY_CHECKED_IN 2025-01-01 0 true");
    assert_eq!(check_in(&app, "userId: 2").await, "CHECKED_IN 2025-01-01 1 true");
    assert_eq!(app.statuses("1", "2025-01-02", "2025-01-02").await, "OPEN");
    let other_date = app.send(r#"mutation { checkIn(userId: 2, idempotencyKey: "k", date: "2025-01-01") { status } }"#).await;
    assert_eq!(code(&other_date), "IDEMPOTENCY_CONFLICT");

    let debit = r#"adjustWallet(userId: 3, change: { points: -5 }, idempotencyKey: "k") { status replayed }"#;
    assert_eq!(app.mutate(debit).await, json!({ "status": "INSUFFICIENT", "replayed": false }));
    app.give("3", "points: 10, makeUpCards: 2").await;
    assert_eq!(app.mutate(debit).await, json!({ "status": "INSUFFICIENT", "replayed": true }));
    let mend = r#"makeUp(userId: 3, date: "2025-01-01", idempotencyKey: "k") { status cardsSpent replayed }"#;
    for replayed in [false, true] {
        assert_eq!(
            app.mutate(mend).await,
            json!({ "status": "MADE_UP", "cardsSpent": 1, "replayed": replayed })
        );
    }
    assert_eq!(app.wallet("3").await, [10, 0, 1]);
}

async fn keys_are_kept_apart_and_expire(store: Store) {
    let app = App::on(&store, "2025-01-01").await;
    let user = app.user("1");
    assert_eq!(check_in(&app, "userId: 1").await, "CHECKED_IN 2025-01-01 1 false");
    // The service's key is not the user's, and the user's refusal is not kept.
    assert_eq!(check_in(&user, "").await, "ALREADY_CHECKED_IN 2025-01-01 0 false");
    app.at("2025-01-02");
    assert_eq!(check_in(&user, "").await, "CHECKED_IN 2025-01-02 2 false");
    assert_eq!(
        check_in(app.at("2025-01-08T11:59:59Z"), "userId: 1").await,
        "CHECKED_IN 2025-01-01 1 true"
    );
    assert_eq!(
        check_in(app.at("2025-01-08T12:00:01Z"), "userId: 1").await,
        "CHECKED_IN 2025-01-08 1 false"
    );
    assert_eq!(check_in(&app, "userId: 1").await, "CHECKED_IN 2025-01-08 1 true");
    assert_eq!(check_in(&user, "").await, "CHECKED_IN 2025-01-02 2 true");
}
