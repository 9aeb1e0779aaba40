//! What support does must not grow with the store: excusing everyone, and reading a long ledger.

use std::time::Instant;

use crate::{
    bench::{self, Bench},
    load::{self, Until},
    requests::service_token,
    scale::with_users,
    support::{Kind, days_ago, json},
};

const EXCUSES: i32 = 21;
const ADJUST: &str = "mutation($id: ID!, $key: String!) { adjustWallet(userId: $id, change: { points: 1 }, idempotencyKey: $key) { status } }";
const PAGE: &str = "query($id: ID!, $after: String) { user(id: $id) { ledger(after: $after) { cursor nodes { kind at } } } }";

pub async fn run() {
    for kind in [Kind::Redis, Kind::Embedded] {
        for users in [10, 1_000_000] {
            let millis = excuse_millis(&with_users(kind, users).await).await;
            println!("{kind:?}, {users} users: excuseEveryone takes {millis:.2} ms");
        }
        let bench = Bench::start(kind, "", |_| {}).await;
        for entries in [100, 100_000] {
            time_ledger(&bench, entries).await;
        }
    }
}

/// The median.
async fn excuse_millis(bench: &Bench) -> f64 {
    let (admin, mut times) = (bench.server.with_token(&service_token()), Vec::new());
    for date in (1..=EXCUSES).map(|nth| days_ago(2 * nth)) {
        let field = format!(r#"excuseEveryone(from: "{date}", to: "{date}", reason: "outage")"#);
        let start = Instant::now();
        admin.mutate(&format!("{field} {{ __typename }}")).await;
        times.push(start.elapsed());
    }
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}

async fn time_ledger(bench: &Bench, entries: u64) {
    let (token, id) = (service_token(), entries.to_string());
    bench::watch_blocking(&bench.store);
    let adjust =
        |key: u64| load::request(&token, ADJUST, &json!({ "id": id, "key": key.to_string() }));
    load::run(bench, Until::Requests(entries), adjust).await;

    let first_page = bench.server.ask_with(PAGE, json!({ "id": id })).await;
    let after = &first_page["ledger"]["cursor"];
    let second_page = load::request(&token, PAGE, &json!({ "id": id, "after": after }));
    let figures = load::run(bench, Until::Seconds(2), |_| second_page.clone()).await;
    bench.server.mutate(&format!("eraseUser(userId: {id}) {{ userId }}")).await;
    println!(
        "a page of {entries} entries: {figures}; writing, reading and erasing them blocks Redis for {:.1} ms at most",
        bench::longest_block_millis(&bench.store)
    );
}
