use crate::support::*;

const ANN: &str = "ann@example.com";
const BOB: &str = "bob@example.com";

/// Ann leads, and has a name. Bob is second.
async fn two_on_a_board(settings: &str) -> (Store, App) {
    let file = format!("[programmes.default]\nboards = ['streak']\n{settings}");
    let (store, app) = App::embedded(&file).await;
    app.update_user(ANN, r#"boardName: "Ann""#).await;
    app.deliver(ANN, "2025-03-09", "2025-03-10").await;
    app.check_in(BOB).await;
    (store, app)
}

/// Waits until this client sees the two entries so.
async fn assert_entries(client: &Client, arguments: &str, selection: &str, entries: Value) {
    let query = format!(
        "{{ programme {{ leaderboard(by: STREAK {arguments}) {{ entries {{ {selection} }} }} }} }}"
    );
    client.assert_soon(&query, json!({ "leaderboard": { "entries": entries } })).await;
}

fn entry(user_id: Option<&str>, user: Option<&str>) -> Value {
    json!({ "userId": user_id, "user": user.map(|id| json!({ "id": id })) })
}

#[tokio::test]
async fn a_plain_token_sees_no_id_but_its_own() {
    for settings in ["", "[graphql]\nfederation = true"] {
        let (_store, app) = two_on_a_board(settings).await;
        let shown = json!([{ "rank": 1, "score": 2, "name": "Ann" }, { "rank": 2, "score": 1, "name": null }]);
        assert_entries(&app.user(BOB), "", "rank score name", shown).await;
        let own = entry(Some(BOB), Some(BOB));
        assert_entries(&app.user(BOB), "", "userId user { id }", json!([entry(None, None), own]))
            .await;
        let both = json!([entry(Some(ANN), Some(ANN)), own]);
        assert_entries(&app.scoped("read"), "", "userId user { id }", both).await;
    }
}

#[tokio::test]
async fn a_board_that_shows_ids_opens_no_other_users_data() {
    let (_store, app) = two_on_a_board("boards_show_ids = true").await;
    let entries = json!([entry(Some(ANN), None), entry(Some(BOB), Some(BOB))]);
    for arguments in ["", &format!("among: [{BOB:?}, {ANN:?}, {BOB:?}]")] {
        assert_entries(&app.user(BOB), arguments, "userId user { id }", entries.clone()).await;
    }
}

#[tokio::test]
async fn on_a_subgraph_a_shown_id_is_a_reference_and_no_more() {
    let (_store, app) =
        two_on_a_board("boards_show_ids = true\n[graphql]\nfederation = true").await;
    let bob = app.user(BOB);
    let entries = json!([entry(Some(ANN), Some(ANN)), entry(Some(BOB), Some(BOB))]);
    assert_entries(&bob, "", "userId user { id }", entries).await;
    for field in
        ["wallet { points }", "timeZone", "tier", "ledger { hasMore }", "standing { bestStreak }"]
    {
        let query = format!(
            "{{ programme {{ leaderboard(by: STREAK, first: 1) {{ entries {{ user {{ {field} }} }} }} }} }}"
        );
        assert_eq!(code(&bob.send(&query).await), "FORBIDDEN", "{field}");
    }
}

#[tokio::test]
async fn a_payload_counts_its_own_write() {
    let (_store, app) = two_on_a_board("").await;
    let counts = r#"signedCounts(from: "2025-03-10", to: "2025-03-10") { users }"#;
    let board = "leaderboard(by: STREAK) { complete }";
    let settled = json!({ "signedCounts": [{ "users": 2 }], "leaderboard": { "complete": true } });
    app.assert_soon(&format!("{{ programme {{ {counts} {board} }} }}"), settled).await;
    let check_in = format!(
        "checkIn {{ standing {{ rank(by: STREAK) {{ rank score }} programme {{ {counts} }} }} }}"
    );
    assert_eq!(
        app.user("cat").mutate(&check_in).await["standing"],
        json!({ "rank": { "rank": 2, "score": 1 }, "programme": { "signedCounts": [{ "users": 3 }] } })
    );
}
