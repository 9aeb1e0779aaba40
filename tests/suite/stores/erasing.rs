use crate::support::*;

on_every_store!(
    erasing_makes_a_new_user_and_touches_no_other,
    erasing_reaches_the_last_boards_of_a_programme_that_is_over,
);

async fn erasing_reaches_the_last_boards_of_a_programme_that_is_over(store: Store) {
    let spring = "[programmes.spring]\nto = 2025-01-31\nboards = ['month_days', 'month_points']";
    let app = App::with(&store, "2025-01-31", spring).await;
    for user in [1, 2] {
        app.check_in_with(&format!(r#"userId: {user}, programme: "spring""#)).await;
    }
    app.at("2025-06-01").mutate("eraseUser(userId: 1) { userId }").await;
    // Only a clock that is put back can still see them.
    for board in ["MONTH_DAYS", "MONTH_POINTS"] {
        let board = format!("leaderboard(by: {board}) {{ entries {{ userId }} }}");
        let read = app.at("2025-01-31").programme("spring", &board).await;
        assert_eq!(read["leaderboard"]["entries"], json!([{ "userId": "2" }]));
    }
}

async fn erasing_makes_a_new_user_and_touches_no_other(store: Store) {
    let app = App::on(&store, "2025-01-02").await;
    let (erased, others) = match store.layout() {
        "packed" => (["42", "0"], ["43", "106", "4"]),
        _ => (["42", "*"], ["42:7", "42:account", "{42}"]),
    };
    let keyed = |user: &str| {
        format!(r#"checkIn(userId: {user:?}, idempotencyKey: "k") {{ status replayed }}"#)
    };
    for user in erased.iter().chain(&others) {
        app.set_zone(user, "Europe/Paris").await;
        app.deliver(user, "2010-01-01", "2010-01-01").await;
        app.mutate(&keyed(user)).await;
    }
    let everything = "hasTimeZone wallet { points } signRange { count }";
    for user in erased {
        assert_eq!(
            app.mutate(&format!("eraseUser(userId: {user:?}) {{ userId }}")).await["userId"],
            user
        );
        assert_eq!(
            app.read(user, everything).await,
            json!({ "hasTimeZone": false, "wallet": { "points": 0 }, "signRange": { "count": 0 } })
        );
    }
    for user in others {
        assert_eq!(
            app.read(user, everything).await,
            json!({ "hasTimeZone": true, "wallet": { "points": 2 }, "signRange": { "count": 2 } })
        );
        assert_eq!(app.mutate(&keyed(user)).await["replayed"], true);
        app.mutate(&format!("eraseUser(userId: {user:?}) {{ userId }}")).await;
    }
    if let Some(redis) = store.nodes.first() {
        let left: Vec<_> = redis
            .keys()
            .into_iter()
            .filter(|key| {
                let whole_stores = [":commit", ":header:", ":shared:", ":counters:", ":names:"];
                key != "daybit:record" && !whole_stores.iter().any(|own| key.contains(own))
            })
            .collect();
        assert_eq!(left, [""; 0]);
    }
    assert_eq!(
        app.mutate(&keyed("42")).await,
        json!({ "status": "CHECKED_IN", "replayed": false })
    );
}
