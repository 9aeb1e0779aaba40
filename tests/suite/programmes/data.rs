//! The commands, with other programmes, revoked days, pauses, excuses and the ledger.

use crate::support::*;

const FILE: &str = "[programmes.gym]\nboards = ['streak']\nrewards.ladder = [5]";

fn ago(days: i32) -> String {
    days_ago(days).to_string()
}

async fn check_in_at_gym(app: &App, days: i32) -> String {
    app.check_in_with(&format!(r#"userId: 1, programme: "gym", date: "{}""#, ago(days))).await
}

/// To yesterday, user 1's default days are `SRSE.`, and those at the gym `SSEE.`.
async fn fill(store: &Store) -> App {
    let app = App::with(store, &ago(0), &format!("{FILE}\n[ledger]\nenabled = true")).await;
    app.save("gym", "boards = ['streak']\nrewards.ladder = [7]").await;
    app.deliver("1", &ago(5), &ago(3)).await;
    app.revoke("1", &ago(4), &ago(4)).await;
    check_in_at_gym(&app, 5).await;
    check_in_at_gym(&app, 4).await;
    app.status(&format!(r#"pause(userId: 1, programme: "gym", from: "{0}", to: "{0}")"#, ago(3)))
        .await;
    app.excuse_everyone(&ago(2), &ago(2)).await;
    check_in_at_gym(&app, 0).await;
    app.status(
        r#"adjustWallet(userId: 1, programme: "gym", change: { freezes: 2 }, idempotencyKey: "k")"#,
    )
    .await;
    app.update_user("1", r#"tier: "vip", boardName: "Ann""#).await;
    assert_eq!(calendars(&app).await, ["SRSE.", "SSEE."]);
    app
}

async fn calendars(app: &App) -> [String; 2] {
    [
        app.calendar("1", "default", &ago(5), &ago(1)).await,
        app.calendar("1", "gym", &ago(5), &ago(1)).await,
    ]
}

async fn everything(app: &App) -> Value {
    json!([
        calendars(app).await,
        app.ask("{ programmes { key definition versions { version at definition } excuses { from to reason } } }").await,
        app.read("1", "tier boardName wallet { points } standings { freezes bestStreak }").await,
        app.ledger("1", "id kind at programme date points reason setting value").await,
    ])
}

#[tokio::test]
async fn export_and_import_take_one_programme_with_its_revoked_days() {
    let source = Store::embedded().await;
    let _app = fill(&source).await;
    let (daily, gym) =
        (Daybit::on(&source).run("export"), Daybit::on(&source).run("export --programme gym"));
    assert_mentions(&daily, &[&format!("1,{},REVOKED", ago(4))]);

    let target = Store::embedded().await;
    let app = App::with(&target, &ago(0), FILE).await;
    let daybit = Daybit::on(&target);
    daybit.import(&daily, "");
    daybit.import(&gym, "--programme gym");
    assert_eq!(calendars(&app).await, ["SRS..", "SS..."]);
    assert_eq!(app.wallet("1").await, [0; 3]);

    // The gym's file has the revoked day as signed.
    daybit.import(&gym, "");
    assert_eq!(calendars(&app).await, ["SRS..", "SS..."]);
    for command in ["export", "import in.csv", "report"] {
        assert_mentions(&daybit.fail(&format!("{command} --programme nope")), &["nope"]);
    }
}

#[tokio::test]
async fn an_import_refuses_a_closed_date_and_writes_nothing() {
    let (store, _app) = App::embedded("[programmes.spring]\nfrom = 2025-03-01").await;
    let daybit = Daybit::on(&store);
    daybit.write("in.csv", "user_id,date\n1,2025-03-01\n1,2025-02-28\n");
    assert_mentions(&daybit.fail("import in.csv --programme spring"), &["line 3", "spring"]);
    assert_eq!(daybit.run("export --programme spring").lines().count(), 1);
}

#[tokio::test]
async fn a_dump_holds_programmes_excuses_and_ledgers() {
    for (from, to) in
        [(Kind::Embedded, Kind::Redis), (Kind::Packed, Kind::Embedded), (Kind::Redis, Kind::Packed)]
    {
        let (source, target) = (Store::new(from).await, Store::new(to).await);
        let original = fill(&source).await;
        let dump = Daybit::on(&source).feed("dump -", b"").stdout;
        let restored = Daybit::on(&target).feed("restore -", &dump);
        assert!(restored.status.success(), "{restored:?}");

        // The file that the first store started with does not undo the edit here either.
        let copy = App::with(&target, &ago(0), FILE).await;
        assert_eq!(everything(&copy).await, everything(&original).await, "{from:?} to {to:?}");
        let counts = format!(r#"signedCounts(from: "{0}", to: "{0}") {{ users }}"#, ago(5));
        copy.assert_soon(
            &format!(r#"{{ programme(key: "gym") {{ {counts} leaderboard(by: STREAK) {{ entries {{ name }} }} }} }}"#),
            json!({ "signedCounts": [{ "users": 1 }], "leaderboard": { "entries": [{ "name": "Ann" }] } }),
        )
        .await;
        assert_eq!(copy.revoke("1", &ago(5), &ago(5)).await["change"]["points"], -1);
    }
}

#[tokio::test]
async fn pruning_covers_every_programme_and_leaves_totals_and_counts() {
    let file = "[programmes.gym]\nfrom = 2020-01-01\nrewards = { ladder = [1, 2, 3, 4], count = 'total', reset = 'never' }";
    let store = Store::embedded().await;
    let app = App::with(&store, &ago(0), file).await;
    check_in_at_gym(&app, 200).await;
    check_in_at_gym(&app, 199).await;
    Daybit::on(&store).run("prune --keep-months 2");

    assert_eq!(app.calendar("1", "gym", &ago(200), &ago(199)).await, "PP");
    assert_eq!(check_in_at_gym(&app, 198).await, "DATE_NOT_ALLOWED 0");
    assert_eq!(check_in_at_gym(&app, 0).await, "CHECKED_IN 3");
    Daybit::on(&store).run("reindex");
    app.assert_soon(
        &format!(
            r#"{{ programme(key: "gym") {{ signedCounts(from: "{0}", to: "{0}") {{ users }} }} }}"#,
            ago(200)
        ),
        json!({ "signedCounts": [{ "users": 1 }] }),
    )
    .await;
}

#[tokio::test]
async fn erasing_covers_every_programme_and_the_ledger() {
    let store = Store::new(Kind::Redis).await;
    let app = fill(&store).await;
    app.create_consumer("all").await;
    let points = app.wallet("1").await[0];
    app.mutate("eraseUser(userId: 1) { userId }").await;

    assert_eq!(
        app.drain_fields("all", "kind programme change { points freezes }").await,
        [
            json!({ "kind": "WALLET_ADJUSTED", "programme": "gym", "change": { "points": 0, "freezes": -2 } }),
            json!({ "kind": "USER_ERASED", "programme": null, "change": { "points": -points, "freezes": 0 } }),
        ]
    );
    assert_eq!(calendars(&app).await, ["...E.", "...E."]);
    assert_eq!(app.ledger("1", "id").await, json!([]));
    assert_eq!(app.read("1", "tier boardName").await, json!({ "tier": null, "boardName": null }));
    let counts = format!(r#"signedCounts(from: "{0}", to: "{0}") {{ users }}"#, ago(5));
    app.assert_soon(
        &format!(
            r#"{{ programme(key: "gym") {{ {counts} leaderboard(by: STREAK) {{ size }} }} }}"#
        ),
        json!({ "signedCounts": [{ "users": 0 }], "leaderboard": { "size": 0 } }),
    )
    .await;
    let again = r#"adjustWallet(userId: 1, programme: "gym", change: { freezes: 2 }, idempotencyKey: "k") { replayed }"#;
    assert_eq!(app.mutate(again).await["replayed"], false);
}
