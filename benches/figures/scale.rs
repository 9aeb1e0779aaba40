//! What grows with the number of users, and what must not.

use rand::RngExt;

use crate::{
    bench::{self, Bench},
    load::{self, Until},
    requests::{CALENDAR, CHECK_IN, service_token},
    support::{Kind, days_ago, json, token},
};

const TOKENS: u64 = 1_000_000;
const CHECK_INS: u64 = 20_000;
/// A prime, with which requests stride over all the users.
const STRIDE: u64 = 7_368_787;

async fn with_users(kind: Kind, users: u64) -> Bench {
    let date = days_ago(1);
    Bench::start(kind, "", |daybit| bench::import(daybit, (0..users).map(|user| (user, date))))
        .await
}

pub async fn run() {
    println!(
        "{:<10}{:>10}  {:<10}{:>9}{:>11}{:>10}",
        "store", "users", "request", "req/s", "daybit µs", "Redis µs"
    );
    for (kind, users) in [Kind::Redis, Kind::Packed, Kind::Embedded]
        .into_iter()
        .flat_map(|kind| [(kind, 20_000), (kind, 10_000_000)])
    {
        let (bench, token) = (with_users(kind, users).await, service_token());
        let calendar = CALENDAR
            .replace("$m: YearMonth", "$m: YearMonth, $id: ID!")
            .replace("{ me {", "{ user(id: $id) {");
        for (name, query, until) in [
            ("calendar", &*calendar, Until::Seconds(3)),
            ("check-in", CHECK_IN, Until::Requests(CHECK_INS)),
        ] {
            let nth =
                |index: u64| load::request(&token, query, &json!({ "id": index * STRIDE % users }));
            let load::Figures { per_second, micros: [daybit, redis], .. } =
                load::run(&bench, until, nth).await;
            println!(
                "{:<10}{users:>10}  {name:<10}{per_second:>9.0}{daybit:>11.1}{redis:>10.1}",
                format!("{kind:?}")
            );
        }
    }
}

/// Calendars and, for one request in ten, check-ins, each with any one of a million users' tokens.
pub async fn soak(seconds: u64) {
    let bench = with_users(Kind::Redis, TOKENS).await;
    let tokens: Vec<String> = (0..TOKENS).map(|user| token(json!({ "sub": user }))).collect();
    let nth = |index: u64| {
        let query = if rand::rng().random_ratio(1, 10) { CHECK_IN } else { CALENDAR };
        load::request(&tokens[(index * STRIDE % TOKENS) as usize], query, &json!({}))
    };
    let figures = load::run(&bench, Until::Seconds(seconds), nth).await;
    println!(
        "{seconds} s at {:.0} req/s, p99 {:.1} ms: the server held at most {:.1} MiB",
        figures.per_second,
        figures.p99_millis,
        bench.peak_mib()
    );
}
