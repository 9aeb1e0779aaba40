//! Oversized requests are refused, and large honest ones are not. A benchmark times them.

use futures_util::future::join_all;

use crate::support::*;

#[tokio::test]
async fn each_oversized_request_is_refused_with_its_limit() {
    let (_store, app) = App::embedded("").await;
    for request in oversized() {
        let reply = request.send(&app).await;
        assert_eq!(code(&reply), "LIMIT_EXCEEDED", "{}", request.name);
        assert_mentions(reply["errors"][0]["message"].as_str().unwrap(), &[request.limit]);
    }
    assert_eq!(app.statuses("1", "2025-03-10", "2025-03-10").await, "OPEN");
}

#[tokio::test]
async fn requests_at_ten_times_the_usual_size_succeed() {
    let store = Store::new(Kind::Redis).await;
    let app = App::on(&store, "2025-03-10").await;
    app.check_in("99").await;
    let query = "query($ids: [ID!]!, $days: Int) { users(ids: $ids) { streak { length } signRange(lastDays: $days) { days { id date status } } } }";
    for (users, days) in [(100, 365), (1_000, 31)] {
        let all = app
            .ask_with(query, json!({ "ids": (0..users).collect::<Vec<_>>(), "days": days }))
            .await;
        assert_eq!(
            (all.as_array().unwrap().len(), &all[99]["signRange"]["days"][days - 1]["status"]),
            (users, &json!("SIGNED"))
        );
    }
    let decade = app.user("99").ask("{ me { signRange(lastDays: 3650) { days { __typename id date day weekday signed status canMakeUp } } } }").await;
    assert_eq!(decade["signRange"]["days"].as_array().unwrap().len(), 3_650);
    let hundred = app
        .send(&format!("mutation {{ {} }}", numbered(100, "a#: checkIn(userId: #) { status }")))
        .await;
    assert_eq!(hundred.to_string().matches(r#""CHECKED_IN""#).count(), 99);
}

#[tokio::test]
async fn a_users_rate_is_limited_and_a_services_is_not() {
    let (_store, app) = App::embedded("[limits]\nrequests_per_second = 1\nrequest_burst = 3").await;
    let body = json!({ "query": "{ __typename }" });
    let responses = join_all((0..40).map(|_| app.user("1").post().json(&body).send())).await;
    let refused = responses
        .into_iter()
        .map(Result::unwrap)
        .find(|response| response.status() == 429)
        .unwrap();
    assert_eq!(refused.headers()["retry-after"], "1");
    assert_eq!(code(&refused.json().await.unwrap()), "LIMIT_EXCEEDED");
    assert_eq!(app.user("2").ask("{ __typename }").await, "Query");
    for _ in 0..40 {
        app.ask("{ __typename }").await;
    }
}

/// The message with which a user's small request is turned away, if it is.
async fn refusal_of(user: &Client) -> Option<String> {
    let response = user.post().json(&json!({ "query": "{ __typename }" })).send().await.unwrap();
    let status = response.status();
    let reply: Value = response.json().await.unwrap();
    let message = reply["errors"][0]["message"].as_str()?;
    assert_eq!((status.as_u16(), code(&reply)), (429, "LIMIT_EXCEEDED"));
    Some(message.to_owned())
}

#[tokio::test]
async fn one_user_cannot_take_every_place() {
    let (_store, app) = App::embedded("[limits]\nconcurrent_requests = 8").await;
    let hog = app.user("1");
    let held = [hog.hold_a_place().await, hog.hold_a_place().await];
    assert_mentions(&refusal_of(&hog).await.unwrap(), &["2 requests under way"]);
    assert_eq!(refusal_of(&app.user("2")).await, None);
    let service = app.with_token(&token(json!({ "sub": "3", "scope": "daybit:service" })));
    drop((held, join_all((0..4).map(|_| service.hold_a_place())).await));
    eventually("the places are given back", async || refusal_of(&hog).await.is_none()).await;
}

#[tokio::test]
async fn a_hundred_requests_at_once_are_answered_by_default() {
    let (_store, app) = App::embedded("").await;
    let user = app.user("1");
    let home =
        "mutation { checkIn { user { streak { length } signMonth { days { id date status } } } } }";
    join_all((0..100).map(|_| user.ask(home))).await;
    assert_eq!(app.wallet("1").await, [1, 0, 0]);
}

#[tokio::test]
async fn every_kind_of_work_counts_against_its_user() {
    // Each of these is minutes' worth, and the request that checks is less than a second's.
    let (_store, app) = App::embedded("[limits]\nvalues_per_second = 100").await;
    let zone = r#"setTimeZone(timeZone: "UTC") { __typename }"#;
    for (user, query) in [
        ("values", "{ me { signRange(lastDays: 9000) { days { day } } } }".to_owned()),
        (
            "months",
            r#"{ me { signRange(from: "2010-01-01", to: "2090-01-01") { count } } }"#.into(),
        ),
        ("mutations", format!("mutation {{ {} }}", numbered(10, &format!("a#: {zone}")))),
        ("an invalid document", format!("{{ {} }}", numbered(1_000, "a#"))),
        ("a long body", format!("{{ __typename }} #{}", "x".repeat(100_000))),
        ("introspection", "{ __schema { types { fields { args { name description } } } } }".into()),
    ] {
        let user = app.user(user);
        assert!(!user.send(&query).await.to_string().contains("LIMIT_EXCEEDED"), "{query}");
        assert_mentions(&refusal_of(&user).await.unwrap(), &["100 values a second"]);
    }
    assert_eq!(refusal_of(&app.user("bystander")).await, None);
    for _ in 0..2 {
        app.read("1", "signRange(lastDays: 9000) { days { day } }").await;
    }
}

#[tokio::test]
async fn unread_replies_count_against_their_user() {
    let (_store, app) = App::embedded("[http]\ntimeout_seconds = 300").await;
    // The reply repeats the id 99,000 times: 16 MB, far more than a socket's buffer takes.
    let hog = app.user(&"x".repeat(128));
    let days = format!("days {{ {} }}", numbered(10, "an_alias_of_some_length_#: id"));
    let query = format!("{{ me {{ signRange(lastDays: 9000) {{ {days} }} }} }}");
    let body = json!({ "query": query }).to_string();
    let mut unread = Vec::new();
    loop {
        let head = hog.head(&format!("content-length: {}", body.len()));
        let mut stream = hog.connect(&(head + &body)).await;
        if status_of(&mut stream).await != "200" {
            break;
        }
        unread.push(stream);
        assert!(unread.len() <= 2, "too many replies are held");
    }
    assert_mentions(&refusal_of(&hog).await.unwrap(), &["16777216 bytes", "unread"]);
    assert_eq!(refusal_of(&app.user("2")).await, None);
    drop(unread);
    eventually("the replies are let go", async || refusal_of(&hog).await.is_none()).await;
}

#[tokio::test]
async fn a_reply_lists_a_bounded_number_of_errors() {
    let (_store, app) = App::embedded("").await;
    let strangers = json!({ "i": (2..1_002).collect::<Vec<_>>() });
    let ask = async |fields: String| {
        let query = format!("query($i: [ID!]!) {{ {fields} }}");
        app.user("1").send_with(&query, strangers.clone()).await
    };
    let reply = ask(numbered(49, "a#: users(ids: $i) { id }")).await;
    assert_eq!(reply["errors"].as_array().unwrap().len(), 101);
    assert_eq!(reply["errors"][99]["path"], json!(["a0", 99]));
    assert_eq!(reply["errors"][100]["message"], "48900 more errors are not listed");
    assert_eq!(reply["data"]["a48"], json!(vec![(); 1_000]));

    let reply = ask(format!("{}: users(ids: $i) {{ id }}", "a".repeat(50_000))).await;
    assert_eq!(reply["errors"][2]["message"], "998 more errors are not listed");

    // However many errors came before it, a mutation that fails says why.
    let bad_month = r#"m#: signMonth { streak(asOf: "2020-01-01") }"#;
    let first = format!("checkIn {{ {} }}", numbered(150, bad_month));
    let second = r#"setTimeZone(timeZone: "Mars") { __typename }"#;
    let reply = app.user("1").send(&format!("mutation {{ {first} {second} }}")).await;
    assert_eq!(reply["errors"][100]["path"], json!(["setTimeZone"]));
}

#[tokio::test]
async fn a_request_has_one_deadline_however_many_steps_it_has() {
    let redis = Redis::start("").await;
    let proxy = Proxy::to(redis.port).await;
    let limits = "[limits]\nstore_timeout_ms = 60000\nrequest_timeout_ms = 500";
    let app =
        App::try_start(&format!("{}\n{limits}", proxy.settings()), "2025-03-10").await.unwrap();
    proxy.freeze(true);
    let query = "{ rewardPolicy { maxFreezes } user(id: 1) { signed } }";
    let read = app.send(query).await;
    assert!(read["data"]["rewardPolicy"].is_object() && read["data"]["user"].is_null(), "{read}");
    let fields = numbered(3, "a#: checkIn(userId: #) { status }");
    let written = app.send(&format!("mutation {{ {fields} }}")).await;
    assert_eq!(written["data"], json!({ "a0": null, "a1": null, "a2": null }));
    for reply in [read, written] {
        assert_eq!(code(&reply), "UNAVAILABLE");
        assert_mentions(&reply.to_string(), &["request_timeout_ms"]);
    }

    proxy.freeze(false);
    let later = "{ users(ids: [1, 2]) { signed } }";
    let never_started = json!([{ "signed": false }, { "signed": false }]);
    eventually("the store answers", async || {
        app.send(later).await["data"]["users"] == never_started
    })
    .await;
}
