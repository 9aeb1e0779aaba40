//! Weeks in the life of each file in examples/programmes, as its product owner would expect them.

use crate::support::*;

const SHOP: &str = include_str!("../../examples/programmes/shop.toml");
const LANGUAGE: &str = include_str!("../../examples/programmes/language.toml");
const GYM: &str = include_str!("../../examples/programmes/gym.toml");

/// On a Monday.
async fn start(recipe: &str) -> (Store, App) {
    let store = Store::embedded().await;
    let app = App::with(&store, "2027-01-04", recipe).await;
    (store, app)
}

/// Makes this check-in at noon on each date, and returns what each paid.
async fn come_on(app: &App, client: &Client, arguments: &str, dates: &[String]) -> Vec<i64> {
    let mut paid = Vec::new();
    for date in dates {
        app.at(date);
        let payload =
            client.mutate(&format!("checkIn({arguments}) {{ status pointsAwarded }}")).await;
        assert_eq!(payload["status"], "CHECKED_IN", "on {date}");
        paid.push(payload["pointsAwarded"].as_i64().unwrap());
    }
    paid
}

fn these(dates: &[&str]) -> Vec<String> {
    dates.iter().map(|date| format!("2027-{date}")).collect()
}

async fn shop_on(app: &App, user: &str, programme: &str, dates: &[String]) -> Vec<i64> {
    come_on(app, &app.user(user), &format!("programme: {programme:?}"), dates).await
}

/// The dates of the consumer's waiting events that have this milestone.
async fn days_with(app: &App, consumer: &str, milestone: &str) -> Vec<Value> {
    let mut events = app.drain(consumer).await;
    events.retain(|event| event["milestoneKeys"].as_array().unwrap().contains(&milestone.into()));
    events.iter().map(|event| event["date"].clone()).collect()
}

#[tokio::test]
async fn a_shopper_gets_a_coupon_each_week_and_more_points_as_a_vip() {
    let (_store, app) = start(SHOP).await;
    app.create_consumer("coupons").await;

    let across_the_month_end = dates("2027-01-28", "2027-02-03");
    let paid = shop_on(&app, "ann", "default", &across_the_month_end).await;
    assert_eq!(paid, [5, 5, 10, 10, 15, 15, 50]);

    app.mutate(r#"updateUser(userId: "ann", tier: "vip") { user { tier } }"#).await;
    let paid = shop_on(&app, "ann", "default", &dates("2027-02-04", "2027-02-10")).await;
    assert_eq!(paid, [7, 7, 15, 15, 22, 22, 75]);

    assert_eq!(days_with(&app, "coupons", "coupon").await, ["2027-02-03", "2027-02-10"]);
    assert_eq!(app.wallet("ann").await, [110 + 163, 0, 0]);
}

#[tokio::test]
async fn a_shopper_buys_a_forgotten_day_back_and_still_gets_the_coupon() {
    let (_store, app) = start(SHOP).await;
    app.create_consumer("coupons").await;

    let days = these(&["01-04", "01-05", "01-06", "01-08"]);
    assert_eq!(shop_on(&app, "bob", "default", &days).await, [5, 5, 10, 5]);
    let mended = app.user("bob").mutate(r#"makeUp(date: "2027-01-07") { pointsSpent }"#).await;
    assert_eq!(mended["pointsSpent"], 20);

    assert_eq!(shop_on(&app, "bob", "default", &these(&["01-09", "01-10"])).await, [15, 50]);
    assert_eq!(days_with(&app, "coupons", "coupon").await, ["2027-01-10"]);
}

#[tokio::test]
async fn the_campaign_pays_for_any_seven_of_its_ten_days() {
    let (_store, app) = start(SHOP).await;
    let ann = app.user("ann");
    let check_in = r#"checkIn(programme: "spring") { status }"#;

    app.at("2027-02-05");
    assert_eq!(ann.mutate(check_in).await["status"], "NOT_OPEN");

    let days = these(&["02-06", "02-07", "02-09", "02-10", "02-12", "02-14", "02-15"]);
    assert_eq!(shop_on(&app, "ann", "spring", &days).await, [10, 20, 30, 40, 50, 50, 250]);
    let make_up = r#"mutation { makeUp(programme: "spring", date: "2027-02-13") { status } }"#;
    assert_eq!(code(&ann.send(make_up).await), "FORBIDDEN");

    app.at("2027-02-16");
    assert_eq!(ann.mutate(check_in).await["status"], "NOT_OPEN");
    assert_eq!(app.wallet("ann").await, [450, 0, 0]);
    assert_eq!(app.streak("ann").await, 0, "the daily bonus has its own calendar");
}

async fn lesson(app: &App, user: &str, xp: i32, key: &str) -> Value {
    let arguments = format!("userId: {user:?}, amount: {xp}, idempotencyKey: {key:?}");
    app.mutate(&format!("checkIn({arguments}) {{ status }}")).await["status"].take()
}

async fn practise(app: &App, users: &[&str], first: &str, last: &str) {
    for date in dates(first, last) {
        app.at(&date);
        for user in users {
            assert_eq!(lesson(app, user, 20, &date).await, "CHECKED_IN", "{user} on {date}");
        }
    }
}

/// Sets the clock, and waits for the one notice that the server then stores by itself.
async fn notice_at(app: &App, now: &str) -> String {
    app.at(now);
    let mut events = Vec::new();
    eventually("a notice is stored", async || {
        events = app.drain("push").await;
        !events.is_empty()
    })
    .await;
    assert_eq!(events.len(), 1, "{events:?}");
    ["kind", "date"].map(|field| events[0][field].as_str().unwrap()).join(" ")
}

#[tokio::test]
async fn a_learners_day_counts_once_the_lessons_reach_the_goal() {
    let (_store, app) = start(LANGUAGE).await;
    let own_check_in = app.user("mei").send("mutation { checkIn { status } }").await;
    assert_eq!(code(&own_check_in), "FORBIDDEN");

    assert_eq!(lesson(&app, "mei", 15, "lesson-1").await, "IN_PROGRESS");
    assert_eq!(lesson(&app, "mei", 15, "lesson-1").await, "IN_PROGRESS", "a retry adds nothing");
    assert_eq!(app.read("mei", "standing { progress }").await["standing"]["progress"], 15);
    assert_eq!(lesson(&app, "mei", 5, "lesson-2").await, "CHECKED_IN");
    assert_eq!(lesson(&app, "mei", 30, "lesson-3").await, "ALREADY_CHECKED_IN");
    assert_eq!(app.wallet("mei").await, [10, 0, 0]);

    app.at("2027-01-05");
    assert_eq!(lesson(&app, "mei", 15, "lesson-4").await, "IN_PROGRESS", "XP is not carried over");
}

#[tokio::test]
async fn a_learner_who_stops_is_reminded_then_frozen_then_told() {
    let (_store, app) = start(LANGUAGE).await;
    let kinds = "[STREAK_AT_RISK, FREEZE_USED, STREAK_ENDED]";
    app.mutate(&format!(
        r#"createEventConsumer(name: "push", kinds: {kinds}) {{ consumer {{ name }} }}"#
    ))
    .await;
    app.set_zone("mei", "Asia/Dubai").await;
    practise(&app, &["mei"], "2027-01-04", "2027-01-10").await;
    assert_eq!(app.wallet("mei").await, [70, 1, 0]);

    // Dubai is four hours ahead of UTC.
    assert_eq!(notice_at(&app, "2027-01-11T16:00Z").await, "STREAK_AT_RISK 2027-01-11");
    assert_eq!(notice_at(&app, "2027-01-11T20:00Z").await, "FREEZE_USED 2027-01-11");
    assert_eq!(app.streak("mei").await, 7);

    assert_eq!(notice_at(&app, "2027-01-12T16:00Z").await, "STREAK_AT_RISK 2027-01-12");
    assert_eq!(notice_at(&app, "2027-01-12T20:00Z").await, "STREAK_ENDED 2027-01-12");
    assert_eq!(app.statuses("mei", "2027-01-10", "2027-01-13").await, "SIGNED FROZEN MISSED OPEN");
}

#[tokio::test]
async fn the_learners_board_has_live_streaks_and_no_strangers_ids() {
    let (_store, app) = start(LANGUAGE).await;
    app.mutate(r#"updateUser(userId: "mei", boardName: "Mei") { user { id } }"#).await;
    practise(&app, &["mei", "raj"], "2027-01-04", "2027-01-14").await;
    practise(&app, &["mei"], "2027-01-15", "2027-01-21").await;
    practise(&app, &["mei", "tom"], "2027-01-22", "2027-01-24").await;
    assert_eq!(app.wallet("mei").await, [21 * 10 + 100, 2, 0], "three weeks, and room for two");

    let top = "{ programme { leaderboard(by: STREAK) { entries { rank score name userId } } } }";
    assert_eq!(
        app.user("tom").ask(top).await["leaderboard"]["entries"],
        json!([
            { "rank": 1, "score": 21, "name": "Mei", "userId": null },
            { "rank": 2, "score": 3, "name": null, "userId": "tom" },
        ])
    );
}

async fn visit_on(app: &App, dates: &[&str]) -> Vec<i64> {
    come_on(app, app, r#"userId: "kim""#, &these(dates)).await
}

async fn pause(client: &Client, from: &str, to: &str) -> Value {
    let arguments = format!(r#"userId: "kim", from: {from:?}, to: {to:?}"#);
    client.mutate(&format!("pause({arguments}) {{ status }}")).await["status"].take()
}

#[tokio::test]
async fn a_members_streak_outlasts_a_holiday_but_not_a_lazy_week() {
    let (_store, app) = start(GYM).await;
    let kim = app.user("kim");
    assert_eq!(code(&kim.send("mutation { checkIn { status } }").await), "FORBIDDEN");

    assert_eq!(visit_on(&app, &["01-04", "01-06", "01-08"]).await, [10, 10, 10]);
    assert_eq!(visit_on(&app, &["01-14", "01-15", "01-16", "01-17"]).await, [15, 15, 15, 15]);
    assert_eq!(pause(&kim, "2027-01-18", "2027-01-31").await, "SAVED");

    assert_eq!(visit_on(&app, &["02-01", "02-03", "02-05"]).await, [20, 20, 20]);
    assert_eq!(visit_on(&app, &["02-08", "02-10", "02-12"]).await, [20, 20, 120]);
    let streak = app.read("kim", "streak { length unit }").await;
    assert_eq!(streak["streak"], json!({ "length": 4, "unit": "WEEKS" }));

    assert_eq!(visit_on(&app, &["02-15", "02-17", "02-22"]).await, [20, 20, 10]);
    let standing = "standing { bestStreak lastBreak { date } rank(by: MONTH_DAYS) { score } }";
    assert_eq!(
        app.read("kim", standing).await["standing"],
        json!({ "bestStreak": 4, "lastBreak": { "date": "2027-02-21" }, "rank": { "score": 9 } })
    );
}

#[tokio::test]
async fn only_the_front_desk_gives_more_than_three_weeks_of_pauses() {
    let (_store, app) = start(GYM).await;
    let kim = app.user("kim");
    let desk = app.with_token(&token(json!({ "scope": "daybit:support" })));

    assert_eq!(pause(&kim, "2027-03-01", "2027-03-21").await, "SAVED");
    assert_eq!(pause(&kim, "2027-08-02", "2027-08-02").await, "LIMIT_REACHED");
    assert_eq!(pause(&desk, "2027-08-02", "2027-08-29").await, "SAVED");
}
