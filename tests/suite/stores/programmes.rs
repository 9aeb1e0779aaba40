use crate::support::*;

on_every_store!(
    every_server_follows_the_store,
    a_campaign_pays_by_its_total_between_its_dates,
    boosts_multiply_and_are_rounded_down_once,
    a_milestone_that_pays_once_ever_survives_edits_and_lost_days,
    amounts_add_up_to_the_goal,
    a_weekly_streak_counts_met_weeks,
);

async fn every_server_follows_the_store(store: Store) {
    let file = "[rewards]\nladder = [50]";
    let first = App::with(&store, "2026-06-01", file).await;
    let second = App::on(&store, "2026-06-01").await;
    assert_eq!(first.check_in_with("userId: 1").await, "CHECKED_IN 50");
    assert_eq!(second.check_in_with("userId: 2").await, "CHECKED_IN 50");

    second.save("default", "rewards.ladder = [11]").await;
    assert_eq!(first.check_in_with("userId: 3").await, "CHECKED_IN 11");
    assert_eq!(second.check_in_with("userId: 4").await, "CHECKED_IN 11");

    first.stop().await;
    let first = App::with(&store, "2026-06-01", file).await;
    assert_eq!(first.check_in_with("userId: 5").await, "CHECKED_IN 11");
    assert_eq!(second.check_in_with("userId: 6").await, "CHECKED_IN 11");
}

async fn a_campaign_pays_by_its_total_between_its_dates(store: Store) {
    let file = "[programmes.spring]\nfrom = 2027-02-06\nto = 2027-02-15
        rewards = { ladder = [10, 20, 88], count = 'total', reset = 'never' }";
    let app = App::with(&store, "2027-02-05", file).await;
    let check_in =
        async |date| app.at(date).check_in_with(r#"userId: 1, programme: "spring""#).await;
    assert_eq!(check_in("2027-02-05").await, "NOT_OPEN 0");
    assert_eq!(check_in("2027-02-06").await, "CHECKED_IN 10");
    assert_eq!(check_in("2027-02-08").await, "CHECKED_IN 20");
    assert_eq!(check_in("2027-02-12").await, "CHECKED_IN 88");
    app.check_in("1").await;
    assert_eq!(check_in("2027-02-16").await, "NOT_OPEN 0");
    assert_eq!(app.wallet("1").await[0], 119);
    assert_eq!(app.calendar("1", "spring", "2027-02-05", "2027-02-16").await, "CS.S...S...C");
}

async fn boosts_multiply_and_are_rounded_down_once(store: Store) {
    let file = "[rewards]\nladder = [5]\nboosts = [
        { key = 'vip', percent = 150, tier = 'vip' },
        { key = 'feast', percent = 150, from = 2026-06-02, to = 2026-06-02 }]";
    let app = App::with(&store, "2026-06-01", file).await;
    app.update_user("1", r#"tier: "vip""#).await;
    assert_eq!(app.check_in_with("userId: 1").await, "CHECKED_IN 7");
    assert_eq!(
        app.read("1", "nextReward { points boosts }").await["nextReward"],
        json!({ "points": 11, "boosts": ["vip", "feast"] })
    );
    assert_eq!(app.at("2026-06-02").check_in_with("userId: 1").await, "CHECKED_IN 11");
    assert_eq!(app.at("2026-06-03").deliver("2", "2026-06-01", "2026-06-03").await, [5, 7, 5]);
}

async fn a_milestone_that_pays_once_ever_survives_edits_and_lost_days(store: Store) {
    let definition = |days: u32| {
        format!(
            "rewards = {{ ladder = [0], milestones = [{{ key = 'week', kind = 'streak', days = {days}, points = 50 }}] }}"
        )
    };
    let app = App::on(&store, "2026-07-31").await;
    app.save("default", &definition(7)).await;
    assert_eq!(app.deliver("1", "2026-06-01", "2026-06-07").await, [0, 0, 0, 0, 0, 0, 50]);
    // Only here does a month have a key of its own, which another program can let expire.
    if store.kind == Kind::Redis {
        assert_eq!(store.nodes[0].run::<i64>("DEL user:sign:1:202606"), 1);
    }
    assert_eq!(app.deliver("1", "2026-07-01", "2026-07-07").await, [0; 7]);
    app.save("default", &definition(10)).await;
    assert_eq!(app.deliver("1", "2026-07-08", "2026-07-10").await, [0; 3]);
    assert_eq!(app.deliver("2", "2026-07-01", "2026-07-10").await[9], 50);
}

async fn amounts_add_up_to_the_goal(store: Store) {
    let app = App::with(&store, "2026-06-01", "[programmes.steps]\ngoal = 10").await;
    let add = async |amount: u32, key: &str| {
        let field = format!(
            r#"checkIn(userId: 1, programme: "steps", amount: {amount}, idempotencyKey: {key:?}) {{ status standing {{ progress }} }}"#
        );
        let payload = app.mutate(&field).await;
        format!("{} at {}", payload["status"].as_str().unwrap(), payload["standing"]["progress"])
    };
    assert_eq!(add(4, "morning").await, "IN_PROGRESS at 4");
    assert_eq!(add(4, "morning").await, "IN_PROGRESS at 4");
    assert_eq!(add(6, "evening").await, "CHECKED_IN at 10");
    assert_eq!(app.wallet("1").await[0], 1);
}

async fn a_weekly_streak_counts_met_weeks(store: Store) {
    let file = "[programmes.default]\nstreak.days_a_week = 3\nrewards.ladder = [1, 2, 3]";
    let app = App::with(&store, "2026-06-01", file).await;
    let mut paid = Vec::new();
    for day in [1, 2, 7, 8, 9] {
        paid.push(app.at(&format!("2026-06-0{day}")).check_in("1").await["pointsAwarded"].take());
    }
    assert_eq!(paid, [1, 1, 1, 2, 2]);
    let streak = "streak { length unit endsAt } lastBreak { date length }";
    assert_eq!(
        app.at("2026-06-14T23:59:59Z").standing("1", "default", streak).await,
        json!({ "streak": { "length": 1, "unit": "WEEKS", "endsAt": "2026-06-15T00:00:00Z" }, "lastBreak": null })
    );
    assert_eq!(
        app.at("2026-06-15T00:00Z").standing("1", "default", streak).await,
        json!({ "streak": { "length": 0, "unit": "WEEKS", "endsAt": null }, "lastBreak": { "date": "2026-06-14", "length": 1 } })
    );
}
