use futures_util::future::join_all;

use crate::support::*;

on_every_store!(
    points_restart_on_the_first_and_the_streak_does_not,
    streaks_follow_the_bitmaps,
    ranges_have_their_defaults,
    only_a_service_delivers_late,
    racing_check_ins_on_two_servers_pay_once,
);

async fn points_restart_on_the_first_and_the_streak_does_not(store: Store) {
    let app = App::on(&store, "2020-12-29").await;
    for (date, points) in
        [("2020-12-29", 1), ("2020-12-30", 2), ("2020-12-31", 3), ("2021-01-01", 1)]
    {
        let payload = app.at(date).user("19").check_in("19").await;
        assert_eq!(
            payload,
            json!({ "status": "CHECKED_IN", "date": date, "pointsAwarded": points })
        );
    }
    let again = app.check_in("19").await;
    assert_eq!(
        again,
        json!({ "status": "ALREADY_CHECKED_IN", "date": "2021-01-01", "pointsAwarded": 0 })
    );
    assert_eq!(
        app.read("19", r#"streak { length startDate endDate } signMonth { month streak } wallet { points } signed
            december: signMonth(month: "2020/12") { count firstSignDate lastSignDate longestStreak }"#).await,
        json!({
            "streak": { "length": 4, "startDate": "2020-12-29", "endDate": "2021-01-01" },
            "signMonth": { "month": "2021-01", "streak": 1 },
            "wallet": { "points": 7 },
            "signed": true,
            "december": { "count": 3, "firstSignDate": "2020-12-29", "lastSignDate": "2020-12-31", "longestStreak": 3 },
        })
    );
    if store.kind == Kind::Redis {
        assert_eq!(store.nodes[0].run::<u8>("BITCOUNT user:sign:19:202012"), 3);
    }

    let (lower, higher) = if store.layout() == "packed" {
        ("4294967294", 4_294_967_295_u64)
    } else {
        ("9007199254740992", 9_007_199_254_740_993)
    };
    app.with_token(&token(json!({ "sub": higher }))).mutate("checkIn { status }").await;
    let both = app.ask(&format!("{{ users(ids: [{lower}, {higher}]) {{ signed }} }}")).await;
    assert_eq!(both, json!([{ "signed": false }, { "signed": true }]));
}

async fn streaks_follow_the_bitmaps(store: Store) {
    let app = App::on(&store, "2022-12-02").await;
    app.deliver("1", "2022-11-01", "2022-11-30").await;
    app.check_in("1").await;
    assert_eq!(
        app.read("1", r#"streak { length } november: signMonth(month: "2022-11") { streak mid: streak(asOf: "2022-11-10") }
            october: signMonth(month: "2022-10") { streak } january: signMonth(month: "2023-01") { streak }"#).await,
        json!({ "streak": { "length": 1 }, "november": { "streak": 30, "mid": 10 }, "october": { "streak": 0 }, "january": { "streak": 0 } })
    );
    assert_eq!(app.at("2022-12-03").streak("1").await, 1);
    let broken = app.at("2022-12-04").read("1", "streak { length startDate endDate }").await;
    assert_eq!(broken["streak"], json!({ "length": 0, "startDate": null, "endDate": null }));

    let rows: String =
        dates("2020-01-01", "2022-10-02").iter().map(|date| format!("2,{date}\n")).collect();
    Daybit::on(&store).import(format!("user_id,date\n{rows}"), "");
    let long = app.at("2022-10-02").read("2", "streak { length startDate }").await;
    assert_eq!(long["streak"], json!({ "length": 1006, "startDate": "2020-01-01" }));
}

async fn ranges_have_their_defaults(store: Store) {
    let app = App::on(&store, "2024-03-02").await;
    app.deliver("1", "2024-02-27", "2024-03-01").await;
    let range = async |user: &str, arguments: &str| {
        let range = &app
            .read(user, &format!("signRange{arguments} {{ from to count longestStreak }}"))
            .await["signRange"];
        format!("{} {} {} {}", range["from"], range["to"], range["count"], range["longestStreak"])
            .replace('"', "")
    };
    assert_eq!(range("1", "").await, "2024-02-27 2024-03-02 4 4");
    assert_eq!(range("1", "(lastDays: 3)").await, "2024-02-29 2024-03-02 2 2");
    assert_eq!(range("1", r#"(lastDays: 2, to: "20240228")"#).await, "2024-02-27 2024-02-28 2 2");
    assert_eq!(range("1", r#"(to: "2024-1-5")"#).await, "2024-01-05 2024-01-05 0 0");
    assert_eq!(
        range("1", r#"(from: "2009-12-01", to: "2010-01-31")"#).await,
        "2009-12-01 2010-01-31 0 0"
    );
    assert_eq!(range("2", "").await, "2024-03-02 2024-03-02 0 0");
    assert_eq!(
        app.statuses("1", "2024-02-26", "2024-03-03").await,
        "MISSED SIGNED SIGNED SIGNED SIGNED OPEN FUTURE"
    );
    let last = app
        .read(
            "1",
            r#"signRange(from: "9999-12-31", to: "9999-12-31") { days { date day weekday } }"#,
        )
        .await;
    assert_eq!(
        last["signRange"]["days"],
        json!([{ "date": "9999-12-31", "day": 31, "weekday": 5 }])
    );
}

async fn only_a_service_delivers_late(store: Store) {
    let app = App::on(&store, "2025-03-10").await;
    let status = async |client: &Client, date: &str| {
        client.mutate(&format!(r#"checkIn(userId: 1, date: "{date}") {{ status }}"#)).await["status"].take()
    };
    assert_eq!(app.deliver("1", "2025-03-09", "2025-03-10").await, [1, 2]);
    assert_eq!(app.deliver("1", "2025-03-07", "2025-03-08").await, [1, 2]);
    assert_eq!(status(&app.user("1"), "2025-03-09").await, "DATE_NOT_ALLOWED");
    assert_eq!(status(&app.user("1"), "2025-03-10").await, "ALREADY_CHECKED_IN");
    assert_eq!(status(&app, "2025-03-11").await, "DATE_NOT_ALLOWED");
    assert_eq!(status(&app, "2009-12-31").await, "DATE_NOT_ALLOWED");
    assert_eq!(status(&app, "2010-01-01").await, "CHECKED_IN");
    assert_eq!(app.wallet("1").await, [7, 0, 0]);
}

async fn racing_check_ins_on_two_servers_pay_once(store: Store) {
    let servers = [App::on(&store, "2025-03-10").await, App::on(&store, "2025-03-10").await];
    servers[0].create_consumer("ledger").await;
    for user in ["1", "2", "3"] {
        let payloads = join_all((0..50).map(|index| servers[index % 2].check_in(user))).await;
        assert_eq!(payloads.iter().filter(|payload| payload["status"] == "CHECKED_IN").count(), 1);
        assert_eq!(servers[1].wallet(user).await, [1, 0, 0]);
        assert_eq!(servers[1].drain("ledger").await.len(), 1);
    }
    join_all((0..40).map(|index| servers[index % 2].give("4", "points: 1"))).await;
    assert_eq!(servers[0].wallet("4").await, [40, 0, 0]);
}
