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
    for (name, query) in [
        ("one field, 9,000 times", format!("{{ me {{ {} }} }}", "id ".repeat(9_000))),
        ("fields that cannot merge", format!("{{ {} }}", numbered(1_900, "user(id:#){id}"))),
        ("unknown fields", format!("{{ {} }}", numbered(9_000, "a#"))),
        (
            "variables",
            format!(
                "query({}) {{ users(ids: [{}]) {{ id }} }}",
                numbered(1_000, "$a#:ID=1"),
                numbered(1_000, "$a#")
            ),
        ),
        (
            "unused fragments",
            format!(
                "{{ me {{ id }} }} {} fragment g on Query {{ {} }}",
                numbered(700, "fragment f# on Query{...g}"),
                "...h ".repeat(3_000)
            ),
        ),
        (
            "fragments",
            format!(
                "{{ {} }} {}",
                numbered(1_000, "...f#"),
                numbered(1_000, "fragment f# on Query{me{id}}")
            ),
        ),
        (
            "days, with an error",
            "{ user(id: 2) { id } me { signRange(lastDays: 30000) { days { date status } } } }"
                .into(),
        ),
    ] {
        let start = Instant::now();
        let reply = bench.server.user(name).send(&query).await;
        print(name, start, reply["errors"][0]["extensions"]["code"].as_str().unwrap_or("answered"));
    }
    let user = bench.server.user("1");
    let body = json!({ "query": "{ me { id } }" });
    loop {
        let start = Instant::now();
        if user.post().json(&body).send().await.expect("the server answers").status() == 429 {
            return print("rate", start, "LIMIT_EXCEEDED");
        }
    }
}
