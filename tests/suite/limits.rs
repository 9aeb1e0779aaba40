//! Oversized requests are refused, and large honest ones are not. benches/limits.rs times them.

use crate::support::*;

fn repeated(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(" ")
}

#[tokio::test]
async fn each_oversized_request_is_refused_with_its_limit() {
    let store = Store::embedded().await;
    let app = App::on(&store, "2025-03-10").await;
    let (user, service) = (&app.user("1"), &*app);
    let ids = |count: usize| repeated(count, |id| id.to_string());
    let doubling =
        repeated(40, |level| format!("fragment f{level} on User {{ ...f{0} ...f{0} }}", level + 1));
    let chain = repeated(900, |level| format!("fragment f{level} on User {{ ...f{} }}", level + 1));
    let circles = format!(
        "{{ __schema {{ types {{ {} name {} }} }} }}",
        "fields { type { ".repeat(10),
        "} } ".repeat(10)
    );
    for (client, query, limit) in [
        (user, format!("{{ me {{ id }} }} # {}", "x".repeat(300_000)), "262144"),
        (user, format!("{}id{}", "{ a ".repeat(33), " }".repeat(33)), "32"),
        (user, "{ a ".repeat(50_000), "32"),
        (user, format!("{{ users(ids: {}) {{ id }} }}", "[".repeat(100_000)), "32"),
        (user, format!("query($a: {}) {{ me {{ id }} }}", "[".repeat(100_000)), "32"),
        (user, format!("{{ me {{ ...f0 }} }} {doubling} fragment f40 on User {{ id }}"), "20000"),
        (user, format!("{{ me {{ ...f0 }} }} {chain} fragment f900 on User {{ id }}"), "32"),
        (
            user,
            format!("{{ me {{ {} }} }}", repeated(20_000, |index| format!("a{index}:id"))),
            "20000",
        ),
        (
            user,
            format!(
                "{{ me {{ {} }} }}",
                repeated(1_100, |index| format!("a{index}:signMonth{{days{{date signed}}}}"))
            ),
            "100000",
        ),
        (
            user,
            format!(
                "{{ me {{ signRange(lastDays: 9000) {{ days {{ {}: date }} }} }} }}",
                "a".repeat(50_000)
            ),
            "100000",
        ),
        (user, circles, "100000"),
        (
            user,
            r#"{ me { signRange(from: "0001-01-01", to: "9999-12-31") { days { date } } } }"#
                .into(),
            "100000",
        ),
        (
            user,
            r#"{ me { signRange(from: "2010-01-01", to: "2100-01-01") { count } } }"#.into(),
            "1000",
        ),
        (
            user,
            format!(
                "{{ me {{ {} }} }}",
                repeated(1_001, |index| format!(
                    "a{index}:signed(date:\"{}-01-01\")",
                    2010 + index
                ))
            ),
            "1000",
        ),
        (user, "{ rewardPolicy { ladder(first: 1001) } }".into(), "1000"),
        (
            user,
            format!(
                "mutation {{ {} }}",
                repeated(101, |index| format!("a{index}: checkIn {{ status }}"))
            ),
            "100",
        ),
        (
            user,
            format!(
                r#"mutation {{ makeUp(date: "2025-03-09", reason: "{}") {{ status }} }}"#,
                "r".repeat(1_025)
            ),
            "1024",
        ),
        (service, format!("{{ users(ids: [{}]) {{ id }} }}", ids(1_001)), "1000"),
        (
            service,
            format!(
                "{{ users(ids: [{}]) {{ signRange(lastDays: 1000) {{ days {{ date signed }} }} }} }}",
                ids(1_000)
            ),
            "2000000",
        ),
        (
            service,
            format!("{{ users(ids: [{}]) {{ signRange {{ count }} }} }}", ids(1_000)),
            "50000",
        ),
        (service, r#"{ events(consumer: "c", first: 1001) { cursor } }"#.into(), "1000"),
    ] {
        let reply = client.send(&query).await;
        assert_eq!(code(&reply), "LIMIT_EXCEEDED", "{}", &query[..query.len().min(80)]);
        assert_mentions(reply["errors"][0]["message"].as_str().unwrap(), &[limit]);
    }

    let nested = |depth: usize| (0..depth).fold(json!(1), |inner, _| json!([inner]));
    let echoes = format!(
        "query($id: ID!) {{ {} }}",
        repeated(100, |index| format!("a{index}:user(id:$id){{id}}"))
    );
    let list = "query($id: [ID!]!) { users(ids: $id) { id } }";
    for (query, value) in
        [(list, nested(33)), (list, nested(200)), (&echoes, json!("x".repeat(200_000)))]
    {
        assert_eq!(code(&user.send_with(query, json!({ "id": value })).await), "LIMIT_EXCEEDED");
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
        .send(&format!(
            "mutation {{ {} }}",
            repeated(100, |id| format!("a{id}: checkIn(userId: {id}) {{ status }}"))
        ))
        .await;
    assert_eq!(hundred.to_string().matches(r#""CHECKED_IN""#).count(), 99);
}

#[tokio::test]
async fn a_users_rate_is_limited_and_a_services_is_not() {
    let store = Store::embedded().await;
    let app =
        App::with(&store, "2025-03-10", "[limits]\nrequests_per_second = 1\nrequest_burst = 3")
            .await;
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
