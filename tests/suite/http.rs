//! GraphQL over HTTP, and the connections under it.

use sha2::{Digest, Sha256};

use crate::support::*;

const NEW_MEDIA: &str = "application/graphql-response+json";

async fn status(request: reqwest::RequestBuilder) -> u16 {
    request.send().await.unwrap().status().as_u16()
}

#[tokio::test]
async fn statuses_follow_the_media_type() {
    let (_store, app) = App::embedded("").await;
    let post = |query: &str| app.post().json(&json!({ "query": query }));
    for (accept, media, refused) in [
        ("*/*", "application/json", 200),
        (NEW_MEDIA, NEW_MEDIA, 400),
        ("application/json;q=0.9, application/graphql-response+json", NEW_MEDIA, 400),
        ("application/graphql-response+json;q=0, application/*", "application/json", 200),
    ] {
        let response = post("{ nope }").header("accept", accept).send().await.unwrap();
        assert_eq!(response.status(), refused, "{accept}");
        assert_eq!(response.headers()["content-type"], format!("{media}; charset=utf-8"));
        assert_eq!(status(post(r#"{ user(id: "") { id } }"#).header("accept", accept)).await, 200);
    }
    assert_eq!(status(post("{ __typename }").header("accept", "text/html")).await, 406);
    for media in
        ["text/plain", "multipart/form-data; boundary=x", "application/json; charset=utf-16"]
    {
        assert_eq!(
            status(app.post().header("content-type", media).body(r#"{"query":"{__typename}"}"#))
                .await,
            415
        );
    }
    for body in [
        "",
        "{",
        "{}",
        r#"[{"query":"{__typename}"}]"#,
        r#"{"query":1}"#,
        r#"{"query":"{__typename}","variables":[]}"#,
    ] {
        assert_eq!(
            status(app.post().header("content-type", "application/json; charset=UTF-8").body(body))
                .await,
            400,
            "{body}"
        );
    }
    let not_utf8 = b"{\"query\":\"{ user(id: \\\"\xff\\\") { id } }\"}".to_vec();
    assert_eq!(
        status(app.post().header("content-type", "application/json").body(not_utf8)).await,
        400
    );
    for (encoding, expected) in [("gzip", 415), ("br", 415), ("identity", 200)] {
        let request = post("{ __typename }").header("content-encoding", encoding);
        assert_eq!(status(request).await, expected, "{encoding}");
    }
    assert_eq!(status(app.bare("PUT", "/graphql")).await, 405);
}

#[tokio::test]
async fn a_client_with_the_wrong_path_is_told_the_right_one() {
    let (_store, app) = App::embedded("").await;
    for (path, status) in [("/", 405), ("/graphql/", 404), ("/api/graphql", 404)] {
        let reply = app.bare("POST", path).send().await.unwrap();
        assert_eq!(reply.status(), status, "{path}");
        let error = reply.json::<Value>().await.unwrap()["errors"][0].take();
        let told = json!({ "message": "GraphQL is served at /graphql", "extensions": { "code": "BAD_REQUEST" } });
        assert_eq!(error, told);
    }
}

#[tokio::test]
async fn get_runs_the_named_query_and_never_a_mutation() {
    let (_store, app) = App::embedded("").await;
    let document = "query read($id: ID!) { user(id: $id) { signed } } mutation write { checkIn(userId: 1) { status } }";
    let refused = app.get(&[("query", document), ("operationName", "write")]).send().await.unwrap();
    assert_eq!(
        (refused.status().as_u16(), &refused.headers()["allow"]),
        (405, &"POST".parse().unwrap())
    );
    let read = app
        .get(&[("query", document), ("operationName", "read"), ("variables", r#"{"id":1}"#)])
        .send()
        .await
        .unwrap();
    assert_eq!(
        read.json::<Value>().await.unwrap(),
        json!({ "data": { "user": { "signed": false } } })
    );
}

#[tokio::test]
async fn a_persisted_query_is_learned_only_under_its_own_hash() {
    let (_store, app) = App::embedded("").await;
    let query = "{ user(id: 1) { id } }";
    let extensions = json!({ "persistedQuery": { "version": 1, "sha256Hash": hex::encode(Sha256::digest(query)) } });
    let post = async |query: Option<&str>| {
        app.post()
            .json(&json!({ "query": query, "extensions": extensions }))
            .send()
            .await
            .unwrap()
            .json::<Value>()
            .await
            .unwrap()
    };
    assert_eq!(code(&post(Some("{ user(id: 2) { id } }")).await), "BAD_REQUEST");
    assert_eq!(code(&post(None).await), "PERSISTED_QUERY_NOT_FOUND");
    let answer = post(Some(query)).await;
    assert_eq!((&answer["data"]["user"]["id"], &post(None).await), (&json!("1"), &answer));
    let by_get = app.get(&[("extensions", &extensions.to_string())]).send().await.unwrap();
    assert_eq!(by_get.json::<Value>().await.unwrap(), answer);
}

#[tokio::test]
async fn only_listed_origins_may_call_from_a_browser() {
    let allowed = async |app: &App, origin: &str| {
        let preflight = app
            .bare("OPTIONS", "/graphql")
            .header("origin", origin)
            .header("access-control-request-method", "POST");
        let unauthorised = app.bare("POST", "/graphql").header("origin", origin);
        let (preflight, unauthorised) =
            (preflight.send().await.unwrap(), unauthorised.send().await.unwrap());
        [preflight, unauthorised].map(|response| {
            response
                .headers()
                .get("access-control-allow-origin")
                .is_some_and(|value| value == origin)
        })
    };
    let ((_a, closed), (_b, open)) = (
        App::embedded("").await,
        App::embedded("[http]\ncors_origins = ['https://App.example.com/']").await,
    );
    assert_eq!(allowed(&closed, "https://app.example.com").await, [false; 2]);
    assert_eq!(allowed(&open, "https://app.example.com").await, [true; 2]);
    assert_eq!(allowed(&open, "https://app.example.com.evil.test").await, [false; 2]);
}

#[tokio::test]
async fn slow_and_idle_connections_are_closed() {
    let (_store, app) = App::embedded("[http]\ntimeout_seconds = 1").await;
    let (silent, half_head, half_body, idle) = (
        app.connect("").await,
        app.connect("POST /graphql HTTP/1.1\r\nhost").await,
        app.connect(&(app.head("content-length: 100") + "{")).await,
        app.connect("GET /healthz HTTP/1.1\r\nhost: a\r\n\r\n").await,
    );
    assert!(!until_closed(silent).await.contains("200"));
    assert!(!until_closed(half_head).await.contains("200"));
    assert_mentions(&until_closed(half_body).await, &["408", "1 seconds"]);
    assert_mentions(&until_closed(idle).await, &["200 OK"]);
}

#[tokio::test]
async fn a_body_without_a_length_is_bounded_too() {
    let (_store, app) = App::embedded("[limits]\nbody_bytes = 100").await;
    let pieces = "9\r\n{\"query\":\r\nf\r\n\"{__typename}\"}\r\n0\r\n\r\n";
    let head = app.head("transfer-encoding: chunked\r\nconnection: close");
    assert_mentions(&until_closed(app.connect(&(head + pieces)).await).await, &["\"Query\""]);
    let chunks = format!("40\r\n{}\r\n", " ".repeat(0x40)).repeat(2);
    let stream = app.connect(&(app.head("transfer-encoding: chunked") + &chunks)).await;
    assert_mentions(&until_closed(stream).await, &["413", "LIMIT_EXCEEDED", "100 bytes"]);
}

#[tokio::test]
async fn overload_is_shed_with_a_clear_error() {
    let (_store, app) = App::embedded("[limits]\nconcurrent_requests = 1").await;
    let holder = app.hold_a_place().await;
    assert_mentions(&app.send("{ __typename }").await.to_string(), &["UNAVAILABLE", "overloaded"]);
    drop(holder);
    eventually("there is room again", async || {
        app.send("{ __typename }").await.get("data").is_some()
    })
    .await;

    let (_store, app) = App::embedded("[limits]\nconnections = 1").await;
    let _holder = app.connect("").await;
    assert_mentions(
        &until_closed(app.connect("GET / HTTP/1.1\r\n\r\n").await).await,
        &["503", "1 connections"],
    );
    assert_eq!(
        [status(app.bare("GET", "/healthz")).await, status(app.bare("GET", "/readyz")).await],
        [200, 503]
    );
}
