//! Oversized requests are refused, and large honest ones are not. A benchmark times them.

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
    let responses =
        futures_util::future::join_all((0..40).map(|_| app.user("1").post().json(&body).send()))
            .await;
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
