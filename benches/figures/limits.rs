use std::time::Instant;

use crate::{
    bench::Bench,
    support::{Kind, code, json, numbered, oversized},
};

pub async fn run() {
    let bench = Bench::start(Kind::Redis, "", |_| {}).await;
    let print = |name: &str, start: Instant, outcome: &str| {
        println!(
            "{name:<34}{:>7.1} ms{:>7.1} MiB at most  {outcome}",
            start.elapsed().as_secs_f64() * 1e3,
            bench.peak_mib()
        );
    };
    for request in oversized() {
        let start = Instant::now();
        let reply = request.send(&bench.server).await;
        print(request.name, start, code(&reply));
    }
    // The most work that fits within the limits.
    let user = bench.server.user("1");
    for (name, query) in [
        ("one field, 9,000 times", format!("{{ me {{ {} }} }}", "id ".repeat(9_000))),
        ("fields that cannot merge", format!("{{ {} }}", numbered(1_900, "user(id:#){id}"))),
        ("unknown fields", format!("{{ {} }}", numbered(9_000, "a#"))),
        (
            "variables",
            format!(
                "query({}) {{ users(ids: [{}]) {{ id }} }}",
                numbered(1_900, "$a#:ID=1"),
                numbered(1_900, "$a#")
            ),
        ),
        (
            "operations",
            format!(
                "{} fragment f on Query {{ {} }}",
                numbered(1_400, "query q#{...f}"),
                "__typename ".repeat(4_000)
            ),
        ),
        (
            "operations with a variable",
            format!(
                "{} fragment f on Query {{ {} }}",
                numbered(700, "query q#($a:ID!){...f}"),
                numbered(700, "a#:user(id:$a){id}")
            ),
        ),
        (
            "fragments",
            format!(
                "{{ {} }} {}",
                numbered(1_300, "...f#"),
                numbered(1_300, "fragment f# on Query{me{id}}")
            ),
        ),
        (
            "days, with an error",
            "{ user(id: 2) { id } me { signRange(lastDays: 30000) { days { date status } } } }"
                .into(),
        ),
    ] {
        let start = Instant::now();
        let reply = user.send(&query).await;
        print(name, start, reply["errors"][0]["extensions"]["code"].as_str().unwrap_or("answered"));
    }
    let body = json!({ "query": "{ me { id } }" });
    loop {
        let start = Instant::now();
        if user.post().json(&body).send().await.expect("the server answers").status() == 429 {
            return print("rate", start, "LIMIT_EXCEEDED");
        }
    }
}
