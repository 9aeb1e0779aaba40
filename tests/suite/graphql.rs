//! Following the GraphQL specification, where async-graphql by itself would not.

use crate::support::*;

#[tokio::test]
async fn a_repeated_mutation_field_runs_once() {
    let (_store, app) = App::embedded("").await;
    for (user, other) in [(1, ""), (2, "__typename")] {
        let field = format!("checkIn(userId: {user})");
        let reply = app.send(&format!("mutation {{ {field} {{ status }} {other} ...again }} fragment again on Mutation {{ {field} {{ pointsAwarded }} }}")).await;
        assert_eq!(reply["data"]["checkIn"], json!({ "status": "CHECKED_IN", "pointsAwarded": 1 }));
    }
}

#[tokio::test]
async fn mutations_run_in_order_and_each_shows_its_own_state() {
    let (_store, app) = App::embedded("").await;
    let reply = app
        .send(
            r#"mutation {
        b: checkIn(userId: 1, date: "2025-03-09") { user { wallet { points } } }
        failed: setTimeZone(userId: 1, timeZone: "Mars/Olympus") { user { id } }
        a: checkIn(userId: 1) { user { wallet { points } } }
    }"#,
        )
        .await;
    let points = |points: u8| json!({ "user": { "wallet": { "points": points } } });
    assert_eq!(
        reply["data"].to_string(),
        json!({ "b": points(1), "failed": null, "a": points(3) }).to_string()
    );

    let late = r#"mutation {
        a: checkIn(userId: 2, date: "2025-03-09") { status }
        b: checkIn(userId: 2) { status signMonth { streak(asOf: "2020-01-01") } }
    }"#;
    assert_eq!(
        app.send(late).await["data"],
        json!({ "a": { "status": "CHECKED_IN" }, "b": { "status": "CHECKED_IN", "signMonth": null } })
    );
    assert_eq!((code(&reply), &reply["errors"][0]["path"]), ("BAD_USER_INPUT", &json!(["failed"])));
}

#[tokio::test]
async fn an_error_nulls_only_the_nearest_nullable_value() {
    let (_store, app) = App::embedded("").await;
    let reply = app.send(r#"mutation { checkIn(userId: 1) { status signMonth { streak(asOf: "2020-01-01") } user { signed } } }"#).await;
    assert_eq!(
        reply,
        json!({
            "data": { "checkIn": { "status": "CHECKED_IN", "signMonth": null, "user": { "signed": true } } },
            "errors": [{
                "message": "asOf 2020-01-01 is not in 2025-03",
                "locations": [{ "line": 1, "column": 52 }],
                "path": ["checkIn", "signMonth", "streak"],
                "extensions": { "code": "BAD_USER_INPUT" },
            }],
        })
    );
    let reply = app.user("1").send(r#"{ me { id } users(ids: [2, 1]) { id } other: users(ids: 1) { r: signRange(lastDays: 0) { count } } }"#).await;
    assert_eq!(
        reply["data"],
        json!({ "me": { "id": "1" }, "users": [null, { "id": "1" }], "other": [null] })
    );
    let paths: Vec<_> =
        reply["errors"].as_array().unwrap().iter().map(|error| error["path"].to_string()).collect();
    assert_eq!(paths, [r#"["users",0]"#, r#"["other",0,"r"]"#]);
}

#[tokio::test]
async fn an_error_keeps_its_whole_path_through_a_list() {
    let (_store, app) = App::embedded("").await;
    let reply = app
        .send(r#"{ user(id: 1) { standings { signMonth { streak(asOf: "2020-01-01") } } } }"#)
        .await;
    assert_eq!(
        (code(&reply), &reply["errors"][0]["path"]),
        ("BAD_USER_INPUT", &json!(["user", "standings", 0, "signMonth", "streak"]))
    );
}

#[tokio::test]
async fn variables_and_defaults_are_coerced() {
    let (_store, app) = App::embedded("").await;
    let ladder = "query($n: Int) { rewardPolicy { ladder(first: $n) } }";
    assert_eq!(app.ask(ladder).await["ladder"].as_array().unwrap().len(), 7);
    assert_eq!(app.ask_with(ladder, json!({ "n": 2.0 })).await["ladder"], json!([1, 2]));

    let switched = "query($on: Boolean = true) { user(id: 1) { id today @include(if: $on) } }";
    for (variables, fields) in
        [(json!({}), 2), (json!({ "on": false }), 1), (json!({ "on": true }), 2)]
    {
        assert_eq!(app.ask_with(switched, variables).await.as_object().unwrap().len(), fields);
    }
    let one_id = app
        .ask_with(
            "query($ids: [ID!]!) { users(ids: $ids) { id } }",
            json!({ "ids": 9_007_199_254_740_993_u64 }),
        )
        .await;
    assert_eq!(one_id, json!([{ "id": "9007199254740993" }]));
    assert_eq!(
        app.ask("{ user(id: 123456789012345678901234567890) { id } }").await["id"],
        "123456789012345678901234567890"
    );

    let partial = r#"mutation($p: Int, $c: Int) { adjustWallet(userId: 1, change: { points: $p, makeUpCards: $c }, idempotencyKey: "k") { status } }"#;
    app.ask_with(partial, json!({ "p": 5 })).await;
    assert_eq!(app.wallet("1").await, [5, 0, 0]);

    let whole = r#"mutation($c: WalletChangeInput!) { adjustWallet(userId: 1, change: $c, idempotencyKey: "w") { status } }"#;
    for (query, variables, cause) in [
        (ladder, json!({ "n": null }), "null is not allowed"),
        (ladder, json!({ "n": 2_147_483_648_u32 }), "32 bits"),
        (ladder, json!({ "n": "2" }), "not a valid Int"),
        (switched, json!({ "on": "yes" }), "not a valid Boolean"),
        (partial, json!({ "p": null }), "field points"),
        (whole, json!({ "c": { "coins": 1 } }), "has no field"),
        (whole, json!({}), "is required"),
        ("query($id: ID!) { user(id: $id) { id } }", json!({ "id": 1e30 }), "not a valid ID"),
    ] {
        let reply = app.send_with(query, variables).await;
        assert_eq!((code(&reply), reply.get("data")), ("BAD_USER_INPUT", None));
        assert_mentions(&reply.to_string(), &[cause]);
    }
}

#[tokio::test]
async fn invalid_documents_are_refused_before_they_run() {
    let (_store, app) = App::embedded("").await;
    for (query, expected) in [
        ("{ me { id }", "GRAPHQL_PARSE_FAILED"),
        ("", "GRAPHQL_PARSE_FAILED"),
        ("{ me { nope } }", "GRAPHQL_VALIDATION_FAILED"),
        ("query($m: Int) { me { signMonth(month: $m) { count } } }", "GRAPHQL_VALIDATION_FAILED"),
        ("query($x: [Unknown] = [1]) { me { id } }", "GRAPHQL_VALIDATION_FAILED"),
        ("{ ...a } fragment a on Query { ...a }", "GRAPHQL_VALIDATION_FAILED"),
        ("{ a: user(id: 1) { id } a: user(id: 2) { id } }", "GRAPHQL_VALIDATION_FAILED"),
        ("{ rewardPolicy { ladder(first: 2147483648) } }", "GRAPHQL_VALIDATION_FAILED"),
        ("query a { __typename } query b { __typename }", "GRAPHQL_VALIDATION_FAILED"),
        ("subscription { me { id } }", "GRAPHQL_VALIDATION_FAILED"),
        ("{ _service { sdl } }", "GRAPHQL_VALIDATION_FAILED"),
    ] {
        let reply = app.send(query).await;
        assert_eq!((code(&reply), reply.get("data")), (expected, None), "{query}");
    }
}

#[tokio::test]
async fn bad_input_names_its_cause_and_writes_nothing() {
    let store = Store::new(Kind::Packed).await;
    let app = App::on(&store, "2025-03-10").await;
    let long = "k".repeat(129);
    for (operation, cause) in [
        (
            r#"mutation { checkIn(userId: 1, date: "2025-02-30") { status } }"#,
            "not a date on the calendar",
        ),
        (
            r#"mutation { checkIn(userId: 1, date: "2025-03-10T00:00:00Z") { status } }"#,
            "with no time",
        ),
        (r#"mutation { checkIn(userId: "a\u0007") { status } }"#, "control character"),
        (&format!(r#"mutation {{ checkIn(userId: "{long}") {{ status }} }}"#), "1 to 128 bytes"),
        (r#"mutation { checkIn(userId: "007") { status } }"#, "packed layout"),
        ("mutation { checkIn(userId: 4294967296) { status } }", "packed layout"),
        ("mutation { checkIn { status } }", "must name userId"),
        (r#"mutation { checkIn(userId: 1, idempotencyKey: "") { status } }"#, "idempotencyKey"),
        (
            &format!(r#"mutation {{ checkIn(userId: 1, idempotencyKey: "{long}") {{ status }} }}"#),
            "idempotencyKey",
        ),
        (r#"mutation { setTimeZone(userId: 1, timeZone: "+08:00") { user { id } } }"#, "IANA"),
        (r#"mutation { setTimeZone(userId: 1, timeZone: "Etc/Unknown") { user { id } } }"#, "IANA"),
        (r#"mutation { createEventConsumer(name: "") { consumer { name } } }"#, "consumer's name"),
        (
            r#"mutation { acknowledgeEvents(consumer: "c", cursor: "AAAA") { consumer { name } } }"#,
            "no consumer",
        ),
        (r#"{ events(consumer: "nobody") { cursor } }"#, "no consumer"),
        (r#"{ events(consumer: "c", first: 0) { cursor } }"#, "first"),
        (r#"{ events(consumer: "c", worker: { index: 2, count: 2 }) { cursor } }"#, "worker"),
        (r#"{ user(id: 1) { signMonth(month: "2025-13") { count } } }"#, "not a month"),
        (
            r#"{ user(id: 1) { signRange(from: "2025-03-02", to: "2025-03-01") { count } } }"#,
            "backwards",
        ),
        (r#"{ user(id: 1) { signRange(from: "2025-03-02", lastDays: 2) { count } } }"#, "lastDays"),
        ("{ user(id: 1) { signRange(lastDays: -2147483648) { count } } }", "lastDays"),
    ] {
        let reply = app.send(operation).await;
        assert_eq!(code(&reply), "BAD_USER_INPUT", "{operation}");
        assert_mentions(reply["errors"][0]["message"].as_str().unwrap(), &[cause]);
    }
    let keys = store.nodes[0].keys();
    assert!(!keys.iter().any(|key| key.contains(":account") || key.contains("user:")), "{keys:?}");
}
