use crate::support::*;

async fn kinds(app: &App, arguments: &str) -> String {
    let page = app.read("1", &format!("ledger({arguments}) {{ nodes {{ kind }} }}")).await;
    column(&page["ledger"]["nodes"], "kind").join(" ")
}

#[tokio::test]
async fn entries_are_filtered_by_kind_and_programme() {
    let (_store, app) = App::embedded("[programmes.gym]").await;
    app.check_in("1").await;
    app.status(r#"makeUp(userId: 1, programme: "gym", date: "2025-03-09", free: true)"#).await;
    app.set_zone("1", "Europe/Paris").await;
    app.check_in_with(r#"userId: 1, programme: "gym""#).await;
    for _ in 0..30 {
        app.give("1", "points: 1").await;
    }
    assert_eq!(kinds(&app, r#"programme: "gym""#).await, "CHECKED_IN MADE_UP");
    assert_eq!(kinds(&app, "kinds: [SETTINGS_CHANGED, MADE_UP]").await, "SETTINGS_CHANGED MADE_UP");
    assert_eq!(kinds(&app, r#"kinds: [MADE_UP], programme: "default""#).await, "");

    let selection = "nodes { programme } cursor hasMore";
    let first =
        app.read("1", &format!("ledger(first: 1, kinds: [CHECKED_IN]) {{ {selection} }}")).await;
    assert_eq!(column(&first["ledger"]["nodes"], "programme"), ["gym"]);
    let rest = format!(
        "ledger(kinds: [CHECKED_IN], after: {}) {{ {selection} }}",
        first["ledger"]["cursor"]
    );
    let rest = app.read("1", &rest).await;
    assert_eq!(column(&rest["ledger"]["nodes"], "programme"), ["default"]);
    assert_eq!([&first["ledger"]["hasMore"], &rest["ledger"]["hasMore"]], [true, false]);
}

#[tokio::test]
async fn freezes_that_are_due_head_the_ledger_with_no_id() {
    let (_store, app) = App::embedded("").await;
    app.check_in("1").await;
    app.give("1", "freezes: 2").await;
    let due = app.at("2025-03-13").ledger("1", "id kind date").await;
    let frozen = |date| json!({ "id": null, "kind": "FREEZE_USED", "date": date });
    assert_eq!([&due[0], &due[1]], [&frozen("2025-03-12"), &frozen("2025-03-11")]);

    app.check_in("1").await;
    let stored = app.ledger("1", "id kind").await;
    assert_eq!(
        column(&stored, "kind"),
        ["CHECKED_IN", "FREEZE_USED", "FREEZE_USED", "WALLET_ADJUSTED", "CHECKED_IN"]
    );
    assert_eq!(std::collections::BTreeSet::from_iter(column(&stored, "id")).len(), 5);
}

#[tokio::test]
async fn each_user_of_a_list_has_their_own_ledger() {
    let (_store, app) = App::embedded("").await;
    app.give("1", "points: 10").await;
    app.give("2", "points: 20").await;
    let ledger = |points: u32| json!({ "ledger": { "nodes": [{ "points": points }] } });
    assert_eq!(
        app.ask("{ users(ids: [1, 2]) { ledger { nodes { points } } } }").await,
        json!([ledger(10), ledger(20)])
    );
}

#[tokio::test]
async fn only_scoped_tokens_see_who_wrote_an_entry_and_why() {
    let (_store, app) = App::embedded("").await;
    app.scoped("admin").update_user("1", r#"blocked: true, reason: "a bot""#).await;
    let entry = |actor: Option<&str>, reason: Option<&str>| json!([{ "setting": "blocked", "value": "true", "actor": actor, "reason": reason }]);
    let selection = "setting value actor reason";
    assert_eq!(
        app.scoped("read").ledger("1", selection).await,
        entry(Some("admin-desk"), Some("a bot"))
    );
    assert_eq!(app.user("1").ledger("1", selection).await, entry(None, None));
}

#[tokio::test]
async fn a_user_changes_settings_twenty_times_a_day() {
    let (_store, app) = App::embedded("").await;
    let user = app.user("1");
    for change in 0..20 {
        user.update_user("1", &format!("listed: {}", change % 2 == 1)).await;
    }
    let one_more = r#"mutation { setTimeZone(timeZone: "Europe/Paris") { user { id } } }"#;
    assert_eq!(code(&user.send(one_more).await), "LIMIT_EXCEEDED");
    assert_eq!(app.ledger("1", "id").await.as_array().unwrap().len(), 20);
    app.update_user("1", "listed: false").await;
    app.at("2025-03-11");
    user.ask(one_more).await;
}

#[tokio::test]
async fn entries_are_kept_for_some_months_and_a_day_without_one_gives_nothing_back() {
    let (_store, app) = App::embedded("[ledger]\nkeep_months = 1").await;
    for date in ["2025-03-31", "2025-04-01", "2025-05-31"] {
        app.at(date).check_in("1").await;
    }
    assert_eq!(column(&app.ledger("1", "date").await, "date"), ["2025-05-31", "2025-04-01"]);
    assert_eq!(
        app.revoke("1", "2025-03-31", "2025-04-01").await,
        json!({ "dates": ["2025-03-31", "2025-04-01"], "unpaidDates": ["2025-03-31"], "change": { "points": -1 } })
    );
}

#[tokio::test]
async fn a_store_without_a_ledger_names_the_setting() {
    let store = Store::new(Kind::Packed).await;
    let app = App::on(&store, "2025-03-10").await;
    app.check_in("1").await;
    let reply = app.send("{ user(id: 1) { signed ledger { hasMore } } }").await;
    assert_mentions(&reply["errors"].to_string(), &["ledger.enabled"]);
    assert_eq!(reply["data"]["user"], json!({ "signed": true, "ledger": null }));
}

#[tokio::test]
async fn a_consumer_with_kinds_is_given_only_those() {
    let (_store, app) = App::embedded("").await;
    let create = |kinds| {
        format!(
            r#"mutation {{ createEventConsumer(name: "some", kinds: {kinds}) {{ consumer {{ name }} }} }}"#
        )
    };
    app.ask(&create("[CHECKED_IN, CHECK_IN_REVOKED]")).await;
    app.ask(&create("[CHECK_IN_REVOKED, CHECKED_IN]")).await;
    for kinds in ["[CHECKED_IN]", "null"] {
        assert_bad_input(&app.send(&create(kinds)).await, "kinds");
    }
    app.create_consumer("all").await;
    app.give("1", "points: 1").await;
    app.check_in("1").await;
    app.set_zone("1", "Europe/Paris").await;
    app.revoke("1", "2025-03-10", "2025-03-10").await;
    app.give("1", "points: 1").await;

    assert_eq!(column(&app.drain("some").await.into(), "kind"), ["CHECKED_IN", "CHECK_IN_REVOKED"]);
    assert_eq!(
        column(&app.drain("all").await.into(), "kind"),
        ["WALLET_ADJUSTED", "CHECKED_IN", "CHECK_IN_REVOKED", "WALLET_ADJUSTED"]
    );
    assert_eq!(
        app.ask("{ eventConsumers { pending } }").await,
        json!([{ "pending": 0 }, { "pending": 0 }])
    );
}
