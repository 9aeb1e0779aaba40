use daybit::domain::{DayRule, Month};
use daybit::service::{Clock, SystemClock};

use crate::support::*;

on_every_store!(pruning_keeps_live_streaks_and_pays_no_milestone_again);

async fn pruning_keeps_live_streaks_and_pays_no_milestone_again(store: Store) {
    let today = days_ago(0);
    let horizon: Month = DayRule::default().earliest_date(SystemClock.now()).month().plus(-2);
    let day = |offset: i32| horizon.first_day().plus(offset).unwrap().to_string();
    let policy = "[rewards]\nladder = [0]\nmilestones = [
        { key = 'once', kind = 'streak', days = 3, points = 1 },
        { key = 'again', kind = 'streak', days = 7, points = 100, repeat = true }]\n[make_up]\nwindow_days = 400";
    let (app, daybit) = (App::with(&store, &today.to_string(), policy).await, Daybit::on(&store));
    app.deliver("1", &day(-40), &day(-37)).await;
    // A run of 10 across the horizon, which has paid for its 7th day.
    app.deliver("2", &day(-5), &day(4)).await;
    let rows: String =
        dates(&day(-10), &today.to_string()).iter().map(|date| format!("3,{date}\n")).collect();
    daybit.import(format!("user_id,date\n3,{}\n{rows}", day(-100)), "");
    let (before, streak) = (daybit.exported(), app.streak("3").await);

    assert_eq!(
        daybit.run("prune --keep-months 2 --dry-run"),
        format!("Would drop 3 user-months from before {horizon}.\n")
    );
    assert_eq!(daybit.exported(), before);
    assert_eq!(
        daybit.run("prune --keep-months 2"),
        format!("Dropped 3 user-months from before {horizon}.\n")
    );
    assert_eq!(daybit.exported().len(), before.len() - 4 - 5 - 1);
    assert_eq!(app.streak("3").await, streak);
    assert_mentions(&daybit.run("prune --keep-months 12"), &["Dropped 0"]);
    assert_mentions(&daybit.import(daybit.run("export"), ""), &["Added 0 days"]);

    assert_mentions(
        &daybit.fail(&format!("report --month {}", horizon.plus(-1))),
        &["not all there"],
    );
    let report: Value =
        serde_json::from_str(&daybit.run(&format!("report --month {horizon} --format json")))
            .unwrap();
    assert_eq!(report["monthly_trend"], json!([{ "month": horizon.to_string(), "users": 2 }]));
    assert_eq!(report["retention"]["month_to_month"]["rate"], Value::Null);

    for user in ["1", "4"] {
        let field = format!(r#"checkIn(userId: {user}, date: "{}") {{ status }}"#, day(-1));
        assert_eq!(app.mutate(&field).await["status"], "DATE_NOT_ALLOWED");
    }
    let edge = app
        .read(
            "1",
            &format!(
                r#"signRange(from: "{}", to: "{}") {{ days {{ canMakeUp }} }}"#,
                day(-1),
                day(0)
            ),
        )
        .await;
    assert_eq!(edge["signRange"]["days"], json!([{ "canMakeUp": false }, { "canMakeUp": true }]));
    daybit.write("old.csv", format!("user_id,date\n1,{}\n", day(-1)));
    assert_mentions(&daybit.fail("import old.csv"), &["line 2", "pruned"]);

    assert_eq!(app.deliver("1", &day(10), &day(12)).await, [0, 0, 0]);
    assert_eq!(app.deliver("2", &day(5), &day(8)).await, [0, 0, 0, 100]);
}
