use crate::support::*;

on_every_store!(days_follow_the_users_zone, changing_zone_keeps_today, the_day_can_start_later);

async fn today(app: &App, user: &str) -> String {
    let read = app.read(user, "today nextDayStartsAt").await;
    format!("{} until {}", read["today"], read["nextDayStartsAt"]).replace('"', "")
}

async fn days_follow_the_users_zone(store: Store) {
    let app = App::on(&store, "2024-01-01").await;
    let zones = ["Asia/Seoul", "Asia/Kolkata", "Europe/Amsterdam", "asia/tokyo", "Europe/Madrid"];
    for (user, zone) in zones.iter().enumerate() {
        app.set_zone(&user.to_string(), zone).await;
    }
    let check_in = async |user: &str, now: &str| {
        let payload = app.at(now).check_in(user).await;
        format!("{} pays {}", payload["date"].as_str().unwrap(), payload["pointsAwarded"])
    };
    assert_eq!(check_in("0", "2024-10-27T17:00Z").await, "2024-10-28 pays 1");
    assert_eq!(today(&app, "0").await, "2024-10-28 until 2024-10-28T15:00:00Z");

    assert_eq!(check_in("1", "2025-12-09T18:29Z").await, "2025-12-09 pays 1");
    assert_eq!(check_in("1", "2025-12-09T18:30Z").await, "2025-12-10 pays 2");

    assert_eq!(check_in("2", "2026-03-28T23:10Z").await, "2026-03-29 pays 1");
    assert_eq!(check_in("2", "2026-03-29T22:10Z").await, "2026-03-30 pays 2");

    assert_eq!(check_in("3", "2025-06-30T01:00Z").await, "2025-06-30 pays 1");
    assert_eq!(check_in("3", "2025-06-30T21:00Z").await, "2025-07-01 pays 1");
    assert_eq!(check_in("3", "2025-07-02T14:00Z").await, "2025-07-02 pays 2");
    assert_eq!(app.streak("3").await, 3);
    assert_eq!(
        app.read("3", "timeZone hasTimeZone").await,
        json!({ "timeZone": "Asia/Tokyo", "hasTimeZone": true })
    );
    assert_eq!(
        app.read("9", "timeZone hasTimeZone").await,
        json!({ "timeZone": "UTC", "hasTimeZone": false })
    );

    app.at("2024-09-01").deliver("4", "2024-08-28", "2024-09-01").await;
    for (now, streak, status) in
        [("2024-09-02T21:59Z", 5, "OPEN"), ("2024-09-02T22:00Z", 0, "MISSED")]
    {
        assert_eq!(app.at(now).streak("4").await, streak);
        assert_eq!(app.statuses("4", "2024-09-02", "2024-09-02").await, status);
    }
}

async fn changing_zone_keeps_today(store: Store) {
    let app = App::on(&store, "2024-11-21T02:00Z").await;
    app.set_zone("1", "America/Los_Angeles").await;
    assert_eq!(today(&app, "1").await, "2024-11-20 until 2024-11-21T08:00:00Z");

    for (user, first, last) in [
        ("2", "2014-05-04", "2014-05-06"),
        ("3", "2014-05-04", "2014-05-06"),
        ("4", "2015-05-30", "2015-06-01"),
    ] {
        app.at(last).set_zone(user, "America/New_York").await;
        app.deliver(user, first, last).await;
    }
    app.at("2014-05-08T02:00Z").set_zone("2", "America/Los_Angeles").await;
    assert_eq!(app.at("2014-05-08T06:00Z").check_in("2").await["date"], "2014-05-07");
    assert_eq!(app.streak("2").await, 4);

    app.at("2014-05-08T04:30Z").set_zone("3", "America/Los_Angeles").await;
    assert_eq!(today(&app, "3").await, "2014-05-08 until 2014-05-09T07:00:00Z");
    assert_eq!(app.statuses("3", "2014-05-06", "2014-05-08").await, "SIGNED MISSED OPEN");

    app.at("2015-06-02T23:00Z").set_zone("4", "Europe/Berlin").await;
    assert_eq!(today(&app, "4").await, "2015-06-02 until 2015-06-03T04:00:00Z");
    app.set_zone("4", "America/New_York").await;
    assert_eq!(app.at("2015-06-03T03:59Z").streak("4").await, 3);
    assert_eq!(app.at("2015-06-03T04:00Z").streak("4").await, 0);

    // A server whose clock is behind does not take the user back a day.
    app.at("2025-01-02T00:00:01Z").check_in("5").await;
    let behind = app.at("2025-01-01T23:59:58Z").check_in("5").await;
    assert_eq!(
        behind,
        json!({ "status": "ALREADY_CHECKED_IN", "date": "2025-01-02", "pointsAwarded": 0 })
    );
}

async fn the_day_can_start_later(store: Store) {
    let app =
        App::with(&store, "2025-01-01", "time_zone = \"Europe/Berlin\"\nday_start_hour = 2").await;
    for (now, expected) in [
        ("2025-01-02T00:59Z", "2025-01-01 until 2025-01-02T01:00:00Z"),
        // The clock jumps from 02:00 to 03:00, and in autumn reads 02:00 twice.
        ("2025-03-30T00:59Z", "2025-03-29 until 2025-03-30T01:00:00Z"),
        ("2025-10-25T23:59Z", "2025-10-25 until 2025-10-26T00:00:00Z"),
        ("2025-10-26T00:30Z", "2025-10-26 until 2025-10-27T01:00:00Z"),
    ] {
        assert_eq!(today(app.at(now), "1").await, expected);
    }
    // New York goes back from 02:00 to 01:00; Troll jumps from 01:00 over 02:00 to 03:00.
    app.at("2025-11-02T06:30Z").set_zone("2", "America/New_York").await;
    assert_eq!(today(&app, "2").await, "2025-11-01 until 2025-11-02T07:00:00Z");
    app.at("2025-03-30T00:30Z").set_zone("3", "Antarctica/Troll").await;
    assert_eq!(today(&app, "3").await, "2025-03-29 until 2025-03-30T01:00:00Z");
}
