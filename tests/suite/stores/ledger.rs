use crate::support::*;

on_every_store!(
    revoking_takes_back_once_what_the_days_gained,
    the_key_of_an_adjustment_never_expires,
    pages_hold_every_entry_once_across_months,
);

/// The packed layout keeps none by default.
const LEDGER: &str = "[ledger]\nenabled = true";

async fn revoking_takes_back_once_what_the_days_gained(store: Store) {
    let file = format!(
        "{LEDGER}\n[rewards]\nladder = [10]\nmilestones = [{{ key = 'three', kind = 'streak', days = 3, points = 50 }}]"
    );
    let app = App::with(&store, "2026-06-03", &file).await;
    assert_eq!(app.deliver("1", "2026-06-01", "2026-06-03").await, [10, 10, 60]);
    app.give("1", "points: -75").await;
    assert_eq!(
        app.revoke("1", "2026-06-02", "2026-06-03").await,
        json!({ "dates": ["2026-06-02", "2026-06-03"], "unpaidDates": [], "change": { "points": -70 } })
    );
    assert_eq!(
        app.revoke("1", "2026-06-02", "2026-06-03").await,
        json!({ "dates": [], "unpaidDates": [], "change": { "points": 0 } })
    );
    assert_eq!(app.calendar("1", "default", "2026-06-01", "2026-06-03").await, "SRR");
    assert_eq!(app.wallet("1").await[0], -65);
    assert_eq!(app.check_in_with("userId: 1").await, "DATE_NOT_ALLOWED 0");
    assert_eq!(app.at("2026-06-06").deliver("1", "2026-06-04", "2026-06-06").await, [10, 10, 10]);
    assert_eq!(app.give("1", "points: -1").await, "INSUFFICIENT");
    assert_eq!(app.give("1", "points: 5").await, "ADJUSTED");
    assert_eq!(app.wallet("1").await[0], -30);
}

async fn the_key_of_an_adjustment_never_expires(store: Store) {
    let app = App::on(&store, "2026-06-01").await;
    let gift = r#"adjustWallet(userId: 1, change: { points: 5000 }, idempotencyKey: "gift") { status replayed }"#;
    assert_eq!(app.mutate(gift).await, json!({ "status": "ADJUSTED", "replayed": false }));
    app.at("2027-12-01").give("2", "points: 1").await;
    assert_eq!(app.mutate(gift).await, json!({ "status": "ADJUSTED", "replayed": true }));
    assert_eq!(app.wallet("1").await[0], 5_000);
}

async fn pages_hold_every_entry_once_across_months(store: Store) {
    let app = App::with(&store, "2026-04-20", &format!("{LEDGER}\n[rewards]\nladder = [1]")).await;
    let mut expected = dates("2026-04-20", "2026-06-10");
    for date in &expected {
        app.at(date).check_in("1").await;
    }
    expected.reverse();

    let mut entries = Vec::new();
    let mut cursor = Value::Null;
    loop {
        let selection = format!(
            "ledger(first: 7, after: {cursor}) {{ nodes {{ date points }} cursor hasMore }}"
        );
        let mut page = app.read("1", &selection).await["ledger"].take();
        entries.extend_from_slice(page["nodes"].as_array().unwrap());
        if page["hasMore"] == false {
            break;
        }
        cursor = page["cursor"].take();
        // New entries do not move the pages that follow.
        app.give("1", "points: 100").await;
    }
    let expected = expected.iter().zip((1..=52).rev());
    let expected: Vec<_> =
        expected.map(|(date, points)| json!({ "date": date, "points": points })).collect();
    assert_eq!(entries, expected);
}
