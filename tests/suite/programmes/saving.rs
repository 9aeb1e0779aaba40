//! How the API, a start's file and `daybit apply` save programmes.

use crate::support::*;

fn file(points: u32) -> String {
    format!("[programmes.gym.rewards]\nladder = [{points}]")
}

/// What the programme pays on a first day after a start with this file, and its version.
async fn after_start(store: &Store, file: &str, key: &str) -> (i64, i64) {
    let app = App::with(store, "2025-03-10", file).await;
    let programme = app.programme(key, "version rewardPolicy { ladder }").await;
    app.stop().await;
    (
        programme["rewardPolicy"]["ladder"][0].as_i64().unwrap(),
        programme["version"].as_i64().unwrap(),
    )
}

#[tokio::test]
async fn each_save_that_changes_something_is_a_version() {
    let (_store, app) = App::embedded("").await;
    assert_eq!(app.programme("default", "version").await["version"], 0);
    let admin = app.scoped("admin");
    for (now, name, expected_version, status, version) in [
        ("2025-03-10", "Gym", 0, "SAVED", 1),
        ("2025-03-11", "Gym", 7, "UNCHANGED", 1),
        ("2025-03-12", "Pool", 0, "VERSION_CONFLICT", 1),
        ("2025-03-13", "Pool", 1, "SAVED", 2),
    ] {
        app.at(now);
        assert_eq!(
            admin.try_save("gym", json!({ "name": name }), expected_version).await["data"]["saveProgramme"],
            json!({ "status": status, "programme": { "version": version } })
        );
    }
    let programme = app.programme("gym", "name definition versions { version at actor }").await;
    assert_eq!(programme["name"], "Pool");
    assert_eq!(
        programme["versions"],
        json!([
            { "version": 2, "at": "2025-03-13T12:00:00Z", "actor": "admin-desk" },
            { "version": 1, "at": "2025-03-10T12:00:00Z", "actor": "admin-desk" },
        ])
    );
    let again = admin.try_save("gym", programme["definition"].clone(), 2).await;
    assert_eq!(again["data"]["saveProgramme"]["status"], "UNCHANGED");
}

#[tokio::test]
async fn of_saves_that_expect_one_version_only_one_wins() {
    let (_store, app) = App::embedded("").await;
    let saves = (1..=8).map(|goal| app.try_save("gym", json!({ "goal": goal }), 0));
    let replies = futures_util::future::join_all(saves).await;
    let is_saved = |reply: &&Value| reply["data"]["saveProgramme"]["status"] == "SAVED";
    assert_eq!(replies.iter().filter(is_saved).count(), 1, "{replies:?}");
    assert_eq!(app.programme("gym", "version").await["version"], 1);
}

#[tokio::test]
async fn a_preview_saves_nothing() {
    let (_store, app) = App::embedded("").await;
    let query = r#"{ previewProgramme(key: "spring", days: 3, definition: { from: "2025-04-01", rewards: { ladder: [5, 9] } }) {
        points days { date reward { points rung } } } }"#;
    let day =
        |date, points, rung| json!({ "date": date, "reward": { "points": points, "rung": rung } });
    assert_eq!(
        app.ask(query).await,
        json!({ "points": 23, "days": [day("2025-04-01", 5, 1), day("2025-04-02", 9, 2), day("2025-04-03", 9, 2)] })
    );
    assert_eq!(app.programme("spring", "key").await, Value::Null);
}

#[tokio::test]
async fn a_start_saves_only_what_its_file_has_changed() {
    let store = Store::embedded().await;
    assert_eq!(after_start(&store, &file(5), "gym").await, (5, 1));
    assert_eq!(after_start(&store, &file(5), "gym").await, (5, 1));
    assert_eq!(after_start(&store, "", "gym").await, (5, 1));

    App::on(&store, "2025-03-10").await.save("gym", "rewards.ladder = [6]").await;
    assert_eq!(after_start(&store, &file(5), "gym").await, (6, 2));
    assert_eq!(after_start(&store, &file(7), "gym").await, (7, 3));
    assert_eq!(after_start(&store, &file(5), "gym").await, (5, 4));
}

#[tokio::test]
async fn a_restart_with_the_old_file_or_the_applied_one_undoes_nothing() {
    let store = Store::embedded().await;
    after_start(&store, &file(5), "gym").await;
    let daybit = Daybit::on(&store);
    daybit.write("new.toml", file(6));
    assert_mentions(&daybit.run("apply new.toml"), &["gym"]);
    assert_eq!(after_start(&store, &file(5), "gym").await, (6, 2));

    App::on(&store, "2025-03-10").await.save("gym", "rewards.ladder = [7]").await;
    assert_eq!(after_start(&store, &file(6), "gym").await, (7, 3));

    // A start that saves forgets what was applied.
    assert_eq!(after_start(&store, &file(8), "gym").await, (8, 4));
    assert_eq!(after_start(&store, &file(6), "gym").await, (6, 5));
}

#[tokio::test]
async fn apply_saves_nothing_in_a_dry_run_or_from_a_bad_file() {
    let store = Store::embedded().await;
    after_start(&store, &file(5), "gym").await;
    let daybit = Daybit::on(&store);
    daybit.write("new.toml", file(100));
    assert_mentions(&daybit.run("apply new.toml --dry-run"), &["gym", "ladder", "3100"]);
    daybit.write("bad.toml", file(100) + "\n[programmes.pool]\ngoal = 0");
    assert_mentions(&daybit.fail("apply bad.toml"), &["pool", "goal"]);
    assert_mentions(&daybit.fail("apply missing.toml"), &["missing.toml"]);
    assert_eq!(after_start(&store, "", "gym").await, (5, 1));
}

#[tokio::test]
async fn the_top_level_tables_replace_only_their_parts_of_the_default_programme() {
    let (store, app) = App::embedded("").await;
    app.save("default", "name = 'Daily'\nrewards.ladder = [3]\nmake_up.price = 9").await;
    app.stop().await;
    assert_eq!(after_start(&store, "[rewards]\n[freezes]", "default").await, (3, 1));

    let app = App::with(&store, "2025-03-10", "[rewards]\nladder = [4]").await;
    assert_eq!(
        app.programme("default", "name rewardPolicy { ladder(first: 1) makeUpPrice }").await,
        json!({ "name": "Daily", "rewardPolicy": { "ladder": [4], "makeUpPrice": null } })
    );

    let twice = "[rewards]\nladder = [1]\n[programmes.default.rewards]\nladder = [2]";
    let fault = App::try_start(&format!("{}\n{twice}", store.settings()), "2025-03-10").await;
    assert_mentions(&fault.err().unwrap(), &["rewards", "programmes.default"]);
}
