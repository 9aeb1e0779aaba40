use crate::support::*;

on_every_store!(
    rest_days_join_a_streak_and_spend_no_freeze,
    an_excuse_for_everyone_frees_the_freeze_that_the_day_cost,
    late_days_give_one_calendar_in_any_order,
    a_day_that_travel_shortens_is_excused,
    a_users_own_pauses_have_a_yearly_limit,
    pruning_keeps_the_best_streak,
);

async fn sign_a_week_and_hold_a_freeze(app: &App, user: &str) {
    app.at("2026-06-07").deliver(user, "2026-06-01", "2026-06-07").await;
    app.give(user, "freezes: 1").await;
}

/// The default calendar between two days of June, the streak and the freezes.
async fn summary(app: &App, user: &str, from: u32, to: u32) -> String {
    let date = |day| format!("2026-06-{day:02}");
    let calendar = app.calendar(user, "default", &date(from), &date(to)).await;
    format!("{calendar}, streak {}, freezes {}", app.streak(user).await, app.wallet(user).await[1])
}

async fn rest_days_join_a_streak_and_spend_no_freeze(store: Store) {
    let file = "[programmes.default.streak]\nrest_weekdays = ['sat', 'sun']";
    let app = App::with(&store, "2026-06-05", file).await;
    app.deliver("1", "2026-06-01", "2026-06-05").await;
    app.give("1", "freezes: 1").await;
    assert_eq!(
        app.read("1", "streak { endsAt }").await["streak"]["endsAt"],
        "2026-06-10T00:00:00Z"
    );
    assert_eq!(app.at("2026-06-08").check_in("1").await["pointsAwarded"], 6);
    assert_eq!(summary(&app, "1", 5, 8).await, "SEES, streak 6, freezes 1");
}

async fn an_excuse_for_everyone_frees_the_freeze_that_the_day_cost(store: Store) {
    let app = App::on(&store, "2026-06-07").await;
    sign_a_week_and_hold_a_freeze(&app, "1").await;
    sign_a_week_and_hold_a_freeze(&app, "2").await;
    app.at("2026-06-09").check_in("1").await;
    app.at("2026-06-10").check_in("2").await;
    assert_eq!(summary(&app, "2", 8, 10).await, "F.S, streak 1, freezes 0");

    app.excuse_everyone("2026-06-08", "2026-06-08").await;
    assert_eq!(summary(&app, "1", 8, 10).await, "ESo, streak 8, freezes 1");
    assert_eq!(summary(&app, "2", 8, 10).await, "EFS, streak 8, freezes 0");
}

async fn late_days_give_one_calendar_in_any_order(store: Store) {
    let orders = [[8, 9, 11], [8, 11, 9], [9, 8, 11], [9, 11, 8], [11, 8, 9], [11, 9, 8]];
    let app = App::on(&store, "2026-06-07").await;
    for user in 0..orders.len() {
        sign_a_week_and_hold_a_freeze(&app, &user.to_string()).await;
    }
    app.at("2026-06-12");
    for (user, order) in orders.iter().enumerate() {
        let user = user.to_string();
        for date in order.map(|day| format!("2026-06-{day:02}")) {
            app.deliver(&user, &date, &date).await;
        }
        assert_eq!(summary(&app, &user, 8, 12).await, "SSFSo, streak 10, freezes 0", "{order:?}");
    }
}

async fn a_day_that_travel_shortens_is_excused(store: Store) {
    let app = App::on(&store, "2026-06-08T20:00Z").await;
    app.set_zone("1", "America/Los_Angeles").await;
    app.deliver("1", "2026-06-01", "2026-06-08").await;
    app.at("2026-06-09T06:00Z").set_zone("1", "Asia/Tokyo").await;
    assert_eq!(app.at("2026-06-10T00:00Z").check_in("1").await["date"], "2026-06-10");
    assert_eq!(summary(&app, "1", 8, 10).await, "SES, streak 9, freezes 0");
}

async fn a_users_own_pauses_have_a_yearly_limit(store: Store) {
    let file = "[programmes.default]\npause_days = 5\nuser_may = ['check_in', 'pause']";
    let app = App::with(&store, "2026-06-07", file).await;
    let user = app.user("1");
    for (from, to, status) in
        [("08", "12", "SAVED"), ("08", "12", "SAVED"), ("20", "20", "LIMIT_REACHED")]
    {
        let pause = format!(r#"pause(from: "2026-06-{from}", to: "2026-06-{to}")"#);
        assert_eq!(user.status(&pause).await, status);
    }
    assert_eq!(
        user.standing("1", "default", "pauses { from to }").await["pauses"],
        json!([{ "from": "2026-06-08", "to": "2026-06-12" }])
    );
}

async fn pruning_keeps_the_best_streak(store: Store) {
    let app = App::on(&store, "2026-06-01").await;
    app.deliver("1", "2025-01-01", "2025-03-01").await;
    app.commands(&store.settings()).await.prune(12).await;
    assert_eq!(app.standing("1", "default", "bestStreak").await["bestStreak"], 60);
    assert_eq!(app.calendar("1", "default", "2025-01-01", "2025-03-01").await, "P".repeat(60));
    assert_eq!(app.calendar("1", "default", "2025-05-31", "2025-06-01").await, "P.");
    // A user who lost nothing has no pruned days.
    assert_eq!(app.calendar("2", "default", "2025-05-31", "2025-06-01").await, "..");
}
