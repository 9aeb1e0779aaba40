use crate::support::*;

on_every_store!(
    freezes_are_spent_as_if_at_midnight,
    make_ups_are_refused_in_order_and_at_no_cost,
    mending_earns_no_more_than_coming_daily,
    month_milestones_and_the_ladder_pay_as_configured,
    wallets_stop_at_their_limits,
);

async fn make_up(client: &Client, user: &str, date: &str, arguments: &str) -> String {
    let field = format!(
        r#"makeUp(userId: {user}, date: "{date}" {arguments}) {{ status pointsSpent cardsSpent }}"#
    );
    let payload = client.mutate(&field).await;
    format!(
        "{} {} {}",
        payload["status"].as_str().unwrap(),
        payload["pointsSpent"],
        payload["cardsSpent"]
    )
}

async fn freezes_are_spent_as_if_at_midnight(store: Store) {
    let app = App::on(&store, "2026-06-01").await;
    app.give("1", "freezes: 1").await;
    app.at("2026-06-04").check_in("1").await;
    assert_eq!(app.wallet("1").await, [1, 1, 0]);

    app.at("2026-06-10").deliver("2", "2026-06-01", "2026-06-10").await;
    app.give("2", "freezes: 2").await;
    let held = app
        .at("2026-06-13")
        .read("2", "streak { length endDate } signMonth { count streak }")
        .await;
    assert_eq!(
        held,
        json!({ "streak": { "length": 10, "endDate": "2026-06-10" }, "signMonth": { "count": 10, "streak": 10 } })
    );
    assert_eq!(
        app.at("2026-06-14").statuses("2", "2026-06-10", "2026-06-14").await,
        "SIGNED FROZEN FROZEN MISSED OPEN"
    );
    assert_eq!((app.streak("2").await, app.wallet("2").await[1]), (json!(0), 0));

    app.at("2026-06-01").check_in("3").await;
    app.at("2026-06-03").give("3", "freezes: 1").await;
    assert_eq!(
        app.at("2026-06-04").statuses("3", "2026-06-01", "2026-06-03").await,
        "SIGNED MISSED MISSED"
    );
    app.deliver("3", "2026-06-02", "2026-06-02").await;
    assert_eq!(app.statuses("3", "2026-06-03", "2026-06-03").await, "MISSED");

    app.at("2025-07-19").deliver("4", "2025-07-01", "2025-07-19").await;
    app.give("4", "freezes: 1").await;
    assert_eq!(app.at("2025-07-21").check_in("4").await["pointsAwarded"], 20);
    assert_eq!(app.deliver("4", "2025-07-20", "2025-07-20").await, [20]);
    assert_eq!((app.streak("4").await, app.wallet("4").await[1]), (json!(21), 1));
}

async fn make_ups_are_refused_in_order_and_at_no_cost(store: Store) {
    let app = App::with(&store, "2024-10-10", "[make_up]\nprice = 100").await;
    let user = app.user("1");
    app.give("1", "makeUpCards: 1, points: 250").await;
    for date in ["2024-10-15", "2024-10-10", "2024-09-09"] {
        assert_eq!(make_up(&user, "1", date, "").await, "DATE_NOT_ALLOWED 0 0");
    }
    assert_eq!(make_up(&user, "1", "2024-09-10", "").await, "MADE_UP 0 1");
    assert_eq!(make_up(&user, "1", "2024-09-10", "").await, "ALREADY_CHECKED_IN 0 0");
    assert_eq!(make_up(&user, "1", "2024-09-11", "").await, "MADE_UP 100 0");
    assert_eq!(make_up(&app, "1", "2024-09-01", "free: true").await, "MADE_UP 0 0");
    assert_eq!(make_up(&user, "1", "2024-09-12", "").await, "MONTHLY_LIMIT_REACHED 0 0");
    assert_eq!(make_up(&app, "1", "2024-09-12", "free: true").await, "MADE_UP 0 0");
    assert_eq!(make_up(&user, "1", "2024-10-09", "").await, "MADE_UP 100 0");
    assert_eq!(make_up(&user, "1", "2024-10-08", "").await, "CANNOT_PAY 0 0");
    assert_eq!(app.wallet("1").await, [50, 0, 0]);
    assert_eq!(
        app.read("1", r#"streak { length } signMonth { makeUpsLeft } september: signMonth(month: "2024-09") { count makeUpsLeft }
            signRange(from: "2024-09-30", to: "2024-10-01") { days { canMakeUp } }"#).await,
        json!({
            "streak": { "length": 1 }, "signMonth": { "makeUpsLeft": 2 }, "september": { "count": 4, "makeUpsLeft": 0 },
            "signRange": { "days": [{ "canMakeUp": false }, { "canMakeUp": true }] },
        })
    );
    assert_eq!(
        code(&user.send(r#"mutation { makeUp(date: "2024-10-08", free: true) { status } }"#).await),
        "FORBIDDEN"
    );

    // Enough marks to outgrow a small hash in the packed layout.
    let months: Vec<String> = (1..=12).map(|month| format!("2023-{month:02}-01")).collect();
    for date in &months {
        make_up(&app, "2", date, "free: true").await;
    }
    for date in &months {
        assert_eq!(app.statuses("2", date, date).await, "MADE_UP");
    }
}

async fn mending_earns_no_more_than_coming_daily(store: Store) {
    for (daily, mender, repeat, expected) in
        [("1", "2", false, [73, 71]), ("3", "4", true, [173, 171])]
    {
        let policy = format!(
            "[rewards]\nladder = [1]\nmilestones = [{{ key = 'week', kind = 'streak', days = 7, points = 50, repeat = {repeat} }}]"
        );
        let app = App::with(&store, "2024-10-23", &policy).await;
        app.deliver(daily, "2024-10-01", "2024-10-23").await;
        for (first, last) in [
            ("2024-10-01", "2024-10-07"),
            ("2024-10-09", "2024-10-15"),
            ("2024-10-17", "2024-10-23"),
        ] {
            app.deliver(mender, first, last).await;
        }
        app.give(mender, "makeUpCards: 2").await;
        for date in ["2024-10-08", "2024-10-16"] {
            assert_eq!(make_up(&app, mender, date, "").await, "MADE_UP 0 1");
        }
        assert_eq!([app.wallet(daily).await[0], app.wallet(mender).await[0]], expected);
    }
}

async fn month_milestones_and_the_ladder_pay_as_configured(store: Store) {
    let policy =
        "[rewards]\nladder = [1, 2, 5]\nafter_ladder = 'repeat'\nreset = 'never'\nmilestones = [
        { key = 'run', kind = 'month_streak', days = 2, points = 100 },
        { key = 'count', kind = 'month_count', days = 3, make_up_cards = 1 },
        { key = 'full', kind = 'full_month', points = 1000 }]";
    let app = App::with(&store, "2023-02-27", policy).await;
    assert_eq!(app.deliver("1", "2023-01-31", "2023-02-27").await[..6], [1, 2, 105, 1, 2, 5]);
    let next =
        app.read("1", "nextReward { streak points milestones { key kind days repeats } }").await;
    let full = json!({ "key": "full", "kind": "FULL_MONTH", "days": null, "repeats": false });
    assert_eq!(next["nextReward"], json!({ "streak": 29, "points": 1002, "milestones": [full] }));
    assert_eq!(app.at("2023-02-28").check_in("1").await["pointsAwarded"], 1002);
    assert_eq!(app.wallet("1").await[2], 1);
    assert_eq!(
        app.ask("{ rewardPolicy { ladder repeatsAfter resetsMonthly maxFreezes makeUpWindowDays makeUpsPerMonth makeUpPrice } }").await,
        json!({ "ladder": [1, 2, 5, 1, 2, 5, 1], "repeatsAfter": 3, "resetsMonthly": false, "maxFreezes": 2,
            "makeUpWindowDays": 30, "makeUpsPerMonth": 3, "makeUpPrice": null })
    );
}

async fn wallets_stop_at_their_limits(store: Store) {
    let policy =
        "[[rewards.milestones]]\nkey = 'first'\nkind = 'streak'\ndays = 1\npoints = 9\nfreezes = 5";
    let app = App::with(&store, "2025-01-01", policy).await;
    assert_eq!(app.give("1", "points: 2147483644").await, "ADJUSTED");
    assert_eq!(app.give("1", "points: 4").await, "OVER_LIMIT");
    assert_eq!(app.give("1", "points: -5, freezes: 3").await, "OVER_LIMIT");
    assert_eq!(app.give("1", "points: 1, makeUpCards: -1").await, "INSUFFICIENT");
    assert_eq!(app.give("1", "points: -2147483648").await, "INSUFFICIENT");
    let payload =
        app.mutate("checkIn(userId: 1) { pointsAwarded change { points freezes } }").await;
    assert_eq!(payload, json!({ "pointsAwarded": 10, "change": { "points": 3, "freezes": 2 } }));
    assert_eq!(app.wallet("1").await, [2_147_483_647, 2, 0]);
}
