//! Each refusal names its cause, and changes nothing.

use crate::support::*;

const BAD: &str = "BAD_USER_INPUT";
const LIMIT: &str = "LIMIT_EXCEEDED";

async fn everything(app: &App) -> Value {
    app.send(
        "{ programmes { key version definition excuses { from to } }
        user(id: 1) { tier boardName ledger { nodes { id } } standings { pauses { from } signRange(lastDays: 9) { count } } } }",
    )
    .await
}

#[tokio::test]
async fn a_definition_that_makes_no_sense_is_refused_with_its_setting() {
    let (_store, app) = App::embedded("").await;
    let before = everything(&app).await;
    for (definition, setting) in [
        ("colour = 'red'", "colour"),
        ("rewards.ladder = 'steep'", "rewards.ladder"),
        ("rewards.ladder = [-1]", "rewards.ladder"),
        ("from = '2025-02-30'", "from"),
        ("from = '2025-05-02'\nto = '2025-05-01'", "from"),
        ("goal = 0", "goal"),
        ("pause_days = -1", "pause_days"),
        ("user_may = ['erase']", "user_may"),
        ("boards = ['year_days']", "boards"),
        ("archived = true", "archived"),
        (
            "streak.rest_weekdays = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun']",
            "rest_weekdays",
        ),
        ("streak.week_starts = 'someday'", "week_starts"),
        ("streak.days_a_week = 0", "days_a_week"),
        ("streak.days_a_week = 8", "days_a_week"),
        ("streak = { days_a_week = 3, rest_weekdays = ['sun'] }", "rest_weekdays"),
        ("streak.days_a_week = 3\nfreezes.max = 1", "freezes"),
        ("streak.days_a_week = 3\nrewards.reset = 'monthly'", "reset"),
        (
            "streak.days_a_week = 3\nrewards.milestones = [{ key = 'a', kind = 'streak', days = 2, freezes = 1 }]",
            "freezes",
        ),
        ("rewards = { count = 'total', reset = 'never' }", "from"),
        ("rewards.milestones = [{ key = 'a', kind = 'total', days = 5 }]", "from"),
        ("rewards.milestones = [{ key = 'a', kind = 'streak' }]", "days"),
        ("rewards.boosts = [{ key = 'a', percent = 10001 }]", "percent"),
        (
            "rewards.boosts = [{ key = 'a', percent = 150, from = '2025-05-02', to = '2025-05-01' }]",
            "boosts",
        ),
        ("notices.at_risk_hours = 0", "at_risk_hours"),
        ("notices.at_risk_hours = 24", "at_risk_hours"),
    ] {
        println!("{definition}");
        assert_bad_input(
            &app.try_save("new", toml::from_str(definition).unwrap(), 0).await,
            setting,
        );
    }
    for key in ["", "Spring", "a b", "a:b", "{a}", &"a".repeat(33)] {
        assert_bad_input(&app.try_save(key, json!({}), 0).await, "key");
    }
    assert_bad_input(&app.try_save("new", json!([1]), 0).await, "definition");
    let huge = json!({ "rewards": { "ladder": vec![1_000_000; 25_000] } });
    assert_refused(&app.try_save("new", huge, 0).await, LIMIT, "65536 bytes");
    assert_eq!(everything(&app).await, before);
}

#[tokio::test]
async fn an_edit_cannot_judge_the_past_again() {
    let dated = "from = '2025-03-01'\nto = '2025-03-20'";
    let (_store, app) = App::embedded("").await;
    app.save("dated", dated).await;
    app.save("over", "to = '2025-03-05'").await;
    let before = everything(&app).await;
    for (key, definition, setting) in [
        ("dated", "from = '2025-03-02'\nto = '2025-03-20'", "from"),
        ("dated", "to = '2025-03-20'", "from"),
        // The 11th has begun in Kiritimati.
        ("dated", "from = '2025-03-01'\nto = '2025-03-10'", "to"),
        ("dated", &format!("{dated}\nstreak.week_starts = 'sun'"), "week_starts"),
        ("dated", &format!("{dated}\nstreak.days_a_week = 3"), "days_a_week"),
        ("dated", &format!("{dated}\narchived = true"), "archived"),
        ("over", "to = '2025-04-05'", "to"),
        ("default", "to = '2025-03-05'\narchived = true", "archived"),
    ] {
        println!("{key}: {definition}");
        let version = u32::from(key != "default");
        assert_bad_input(
            &app.try_save(key, toml::from_str(definition).unwrap(), version).await,
            setting,
        );
    }
    assert_eq!(everything(&app).await, before);
    app.save("dated", "from = '2025-03-01'\nto = '2025-03-11'").await;
    app.save("over", "from = '2025-03-01'\nto = '2025-03-05'").await;
}

#[tokio::test]
async fn a_store_has_a_hundred_programmes_that_are_not_archived() {
    let file: String =
        (1..100).map(|number| format!("[programmes.p{number}]\nto = 2025-01-31\n")).collect();
    let (_store, app) = App::embedded(&file).await;
    assert_refused(&app.try_save("extra", json!({}), 0).await, LIMIT, "100");
    assert_eq!(app.programme("extra", "key").await, Value::Null);

    app.save("p1", "to = '2025-01-31'\narchived = true").await;
    app.save("extra", "").await;
    assert_refused(&app.try_save("p1", json!({ "to": "2025-01-31" }), 2).await, LIMIT, "100");
    assert_eq!(app.programme("p1", "archived").await["archived"], true);
}

#[tokio::test]
async fn a_bad_write_names_its_argument() {
    let file = "[programmes.steps]\ngoal = 10\n[programmes.past]\nto = 2025-01-31\narchived = true";
    let (_store, app) = App::embedded(file).await;
    app.deliver("1", "2025-03-08", "2025-03-09").await;
    let before = everything(&app).await;
    for (field, code, cause) in [
        (r#"checkIn(userId: 1, programme: "nope")"#, BAD, "nope"),
        (r#"checkIn(userId: 1, programme: "steps", amount: 3)"#, BAD, "idempotencyKey"),
        (
            r#"checkIn(userId: 1, programme: "steps", amount: 0, idempotencyKey: "k")"#,
            BAD,
            "amount",
        ),
        (r#"checkIn(userId: 1, date: "2025-03-10", at: "2025-03-10T11:00:00Z")"#, BAD, "date"),
        (r#"makeUp(userId: 1, programme: "nope", date: "2025-03-07")"#, BAD, "nope"),
        (
            r#"adjustWallet(userId: 1, programme: "nope", change: { points: 1 }, idempotencyKey: "k")"#,
            BAD,
            "nope",
        ),
        (
            r#"adjustWallet(userId: 1, programme: "past", change: { freezes: 1 }, idempotencyKey: "k")"#,
            BAD,
            "archived",
        ),
        (r#"pause(userId: 1, programme: "nope", DAYS)"#, BAD, "nope"),
        (r#"pause(userId: 1, programme: "past", DAYS)"#, BAD, "archived"),
        ("pause(userId: 1, BACKWARDS)", BAD, "from"),
        ("pause(userId: 1, TOO_MANY)", BAD, "366"),
        ("pause(userId: 1, DAYS, reason: LONG)", LIMIT, "reason"),
        (r#"excuseEveryone(programme: "nope", DAYS, reason: "outage")"#, BAD, "nope"),
        (r#"excuseEveryone(programme: "past", DAYS, reason: "outage")"#, BAD, "archived"),
        (r#"excuseEveryone(BACKWARDS, reason: "outage")"#, BAD, "from"),
        (r#"excuseEveryone(TOO_MANY, reason: "outage")"#, BAD, "366"),
        (r#"excuseEveryone(from: "2024-12-01", to: "2024-12-31", reason: "outage")"#, BAD, "90"),
        ("excuseEveryone(DAYS, reason: LONG)", LIMIT, "reason"),
        ("cancelExcuse(BACKWARDS)", BAD, "from"),
        (r#"revokeCheckIns(userId: 1, programme: "nope", DAYS, reason: "fraud")"#, BAD, "nope"),
        (r#"revokeCheckIns(userId: 1, BACKWARDS, reason: "fraud")"#, BAD, "from"),
        (r#"revokeCheckIns(userId: 1, TOO_MANY, reason: "fraud")"#, BAD, "366"),
        ("revokeCheckIns(userId: 1, DAYS, reason: LONG)", LIMIT, "reason"),
        (r#"updateUser(userId: 1, tier: "vip", boardName: LONG)"#, BAD, "boardName"),
        ("updateUser(userId: 1, tier: LONG)", BAD, "tier"),
        (r#"updateUser(userId: 1, tier: "vip", reason: LONG)"#, LIMIT, "reason"),
    ] {
        println!("{field}");
        let field = field
            .replace("DAYS", r#"from: "2025-03-07", to: "2025-03-12""#)
            .replace("BACKWARDS", r#"from: "2025-03-12", to: "2025-03-07""#)
            .replace("TOO_MANY", r#"from: "2025-03-07", to: "2026-03-08""#)
            .replace("LONG", &format!("{:?}", "x".repeat(1_025)));
        assert_refused(
            &app.send(&format!("mutation {{ {field} {{ __typename }} }}")).await,
            code,
            cause,
        );
    }
    assert_eq!(everything(&app).await, before);
}

#[tokio::test]
async fn a_bad_read_names_its_argument() {
    let (_store, app) =
        App::embedded("[programmes.default]\nboards = ['streak', 'month_days']").await;
    let too_many: Vec<u32> = (0..1_001).collect();
    for (selection, code, cause) in [
        (r#"user(id: 1) { standing(programme: "nope") { id } }"#, BAD, "nope"),
        (r#"user(id: 1) { ledger(after: "junk") { hasMore } }"#, BAD, "cursor"),
        ("user(id: 1) { ledger(first: 0) { hasMore } }", BAD, "first"),
        ("user(id: 1) { ledger(first: 1001) { hasMore } }", LIMIT, "first"),
        ("user(id: 1) { standing { rank(by: MONTH_POINTS) { rank } } }", BAD, "boards"),
        ("programme { leaderboard(by: MONTH_POINTS) { size } }", BAD, "boards"),
        (r#"programme { leaderboard(by: STREAK, month: "2025-03") { size } }"#, BAD, "month"),
        ("programme { leaderboard(by: STREAK, first: 1001) { size } }", LIMIT, "first"),
        (
            &format!("programme {{ leaderboard(by: STREAK, among: {too_many:?}) {{ size }} }}"),
            LIMIT,
            "among",
        ),
        (
            r#"programme { signedCounts(from: "2025-03-02", to: "2025-03-01") { users } }"#,
            BAD,
            "from",
        ),
        (
            r#"programme { signedCounts(from: "2024-03-01", to: "2025-03-02") { users } }"#,
            BAD,
            "366",
        ),
        (r#"previewProgramme(key: "new", definition: { goal: 0 }) { points }"#, BAD, "goal"),
    ] {
        println!("{selection}");
        assert_refused(&app.send(&format!("{{ {selection} }}")).await, code, cause);
    }
}
