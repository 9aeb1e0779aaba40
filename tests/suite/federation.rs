use crate::support::*;

#[tokio::test]
async fn a_subgraph_serves_entities_within_the_access_rules_and_limits() {
    let (_store, app) = App::embedded("[graphql]\nfederation = true").await;
    app.check_in("1").await;
    let query = "query($r: [_Any!]!) { _entities(representations: $r) { __typename ... on User { id signed } } }";
    let key = |id: &str| json!({ "__typename": "User", "id": id });
    let own = json!({ "__typename": "User", "id": "1", "signed": true });
    assert_eq!(app.ask_with(query, json!({ "r": [key("1")] })).await, json!([own]));
    let reply = app
        .user("1")
        .send_with(
            query,
            json!({ "r": [key("2"), key("1"), { "__typename": "Wallet", "id": "1" }] }),
        )
        .await;
    assert_eq!(
        (code(&reply), &reply["errors"][0]["path"]),
        ("FORBIDDEN", &json!(["_entities", 0]))
    );
    assert_eq!(reply["data"]["_entities"], json!([null, own, null]));
    assert_eq!(
        code(&app.send_with(query, json!({ "r": vec![key("1"); 1_001] })).await),
        "LIMIT_EXCEEDED"
    );

    assert_eq!(code(&app.send("{ me { id } }").await), "GRAPHQL_VALIDATION_FAILED");
    assert_mentions(
        app.ask("{ _service { sdl } }").await["sdl"].as_str().unwrap(),
        &[r#"type User @key(fields: "id")"#],
    );
    let roots = app.ask("{ __schema { queryType { fields { name } } } }").await.to_string();
    assert!(roots.contains("_entities") && !roots.contains(r#""users""#), "{roots}");
}
