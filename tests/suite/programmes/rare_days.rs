//! Rules that the simulation's random traffic meets seldom, or never.

use crate::support::*;

const FULL_MONTH: &str = "[programmes.default]\nstreak.rest_weekdays = ['sun']
    rewards = { ladder = [0], milestones = [{ key = 'full', kind = 'full_month', points = 100 }] }";

#[tokio::test]
async fn an_instant_may_be_five_minutes_ahead_of_the_clock() {
    let (_store, app) = App::embedded("").await;
    app.at("2025-03-10T23:58Z");
    for (user, at, status, date) in [
        (1, "2025-03-11T00:03:00Z", "CHECKED_IN", "2025-03-10"),
        (2, "2025-03-09T23:59:59Z", "CHECKED_IN", "2025-03-09"),
        (3, "2025-03-11T00:03:01Z", "DATE_NOT_ALLOWED", "2025-03-11"),
    ] {
        let payload =
            app.mutate(&format!("checkIn(userId: {user}, at: {at:?}) {{ status date }}")).await;
        assert_eq!(payload, json!({ "status": status, "date": date }), "{at}");
    }
}

#[tokio::test]
async fn a_make_up_costs_no_more_than_max_points() {
    let (_store, app) = App::embedded("[make_up]\nprice = 30").await;
    app.give("1", "points: 100").await;
    for (most, status, points) in [(29, "CANNOT_PAY", 100), (30, "MADE_UP", 70)] {
        let field = format!(r#"makeUp(date: "2025-03-09", maxPoints: {most})"#);
        assert_eq!(app.user("1").status(&field).await, status);
        assert_eq!(app.wallet("1").await[0], points);
    }
}

#[tokio::test]
async fn a_key_is_tied_to_its_programme() {
    let (_store, app) = App::embedded("[programmes.gym]").await;
    app.check_in_with(r#"userId: 1, idempotencyKey: "k""#).await;
    let other =
        r#"mutation { checkIn(userId: 1, programme: "gym", idempotencyKey: "k") { status } }"#;
    assert_eq!(code(&app.send(other).await), "IDEMPOTENCY_CONFLICT");
}

#[tokio::test]
async fn a_full_month_needs_no_rest_day_and_pays_once() {
    let (_store, app) = App::embedded(FULL_MONTH).await;
    app.at("2025-11-27").excuse_everyone("2025-11-29", "2025-11-29").await;
    app.deliver("1", "2025-11-01", "2025-11-27").await;
    // The 30th is a Sunday.
    assert_eq!(app.at("2025-11-28T08:00Z").check_in_with("userId: 1").await, "CHECKED_IN 100");
    app.mutate(r#"cancelExcuse(from: "2025-11-29", to: "2025-11-29") { programmes { key } }"#)
        .await;
    assert_eq!(app.at("2025-11-30").deliver("1", "2025-11-29", "2025-11-30").await, [0, 0]);
}

#[tokio::test]
async fn a_month_that_an_excuse_completes_is_paid_by_the_next_check_in() {
    let (_store, app) = App::embedded(FULL_MONTH).await;
    app.at("2025-12-10");
    for user in ["1", "2"] {
        app.deliver(user, "2025-11-01", "2025-11-27").await;
    }
    app.deliver("1", "2025-11-29", "2025-11-29").await;
    app.status(r#"pause(userId: 2, from: "2025-11-29", to: "2025-11-29")"#).await;
    app.excuse_everyone("2025-11-28", "2025-11-28").await;

    app.at("2026-03-03");
    assert_eq!(app.deliver("1", "2026-03-02", "2026-03-03").await, [100, 0]);
    // A pause does not fill a month.
    assert_eq!(app.check_in_with("userId: 2").await, "CHECKED_IN 0");
}

#[tokio::test]
async fn a_users_own_pause_starts_within_a_year_and_keeps_no_reason() {
    let (_store, app) = App::embedded("[programmes.default]\nuser_may = ['pause']").await;
    for (date, status) in [
        ("2025-03-09", "DATE_NOT_ALLOWED"),
        ("2026-03-11", "DATE_NOT_ALLOWED"),
        ("2026-03-10", "SAVED"),
    ] {
        let pause = format!(r#"pause(from: "{date}", to: "{date}", reason: "ill")"#);
        assert_eq!(app.user("1").status(&pause).await, status, "{date}");
    }
    assert_eq!(
        app.ledger("1", "value reason").await,
        json!([{ "value": "2026-03-10/2026-03-10", "reason": null }])
    );
}

#[tokio::test]
async fn a_first_definition_applies_to_all_history_and_a_later_one_does_not() {
    let (_store, app) = App::embedded("").await;
    app.deliver("1", "2025-03-08", "2025-03-08").await;
    app.save("default", "streak.rest_weekdays = ['sun']").await;
    assert_eq!(app.calendar("1", "default", "2025-03-08", "2025-03-10").await, "SEo");
    // Tuesday the 11th has begun in Kiritimati.
    app.save("default", "streak.rest_weekdays = ['tue', 'wed']").await;
    app.at("2025-03-17");
    assert_eq!(app.calendar("1", "default", "2025-03-08", "2025-03-16").await, "SE..E....");
}
