//! What grows with the number of users, and what must not.

use rand::RngExt;

use crate::{
    bench::{self, Bench},
    load::{self, Until},
    requests::{CALENDAR, CHECK_IN, STRIDE, service_token},
    support::{Kind, days_ago, json, token},
};

const TOKENS: u64 = 1_000_000;
/// Enough for the embedded store's journal to turn over several times.
const MOST_CHECK_INS: u64 = 400_000;

pub async fn with_users(kind: Kind, users: u64) -> Bench {
    let date = days_ago(1);
    Bench::start(kind, "", |daybit| bench::import(daybit, (0..users).map(|user| (user, date))))
        .await
}

pub async fn run() {
    for (kind, users) in [Kind::Redis, Kind::Packed, Kind::Embedded]
        .into_iter()
        .flat_map(|kind| [20_000, 200_000, 10_000_000].map(|users| (kind, users)))
    {
        let (bench, token) = (with_users(kind, users).await, service_token());
        let calendar = CALENDAR
            .replace("$m: YearMonth", "$m: YearMonth, $id: ID!")
            .replace("{ me {", "{ user(id: $id) {");
        for (name, query, until) in [
            ("calendar", &*calendar, Until::Seconds(3)),
            ("check-in", CHECK_IN, Until::Requests(users.min(MOST_CHECK_INS))),
        ] {
            let nth =
                |index: u64| load::request(&token, query, &json!({ "id": index * STRIDE % users }));
            let figures = load::run(&bench, until, nth).await;
            println!("{:<10}{users:>10} users  {name:<10}{figures}", format!("{kind:?}"));
        }
    }
}

/// Calendars and, for one request in ten, check-ins, each with any one of a million users' tokens.
pub async fn soak(seconds: u64) {
    let tokens: Vec<String> = (0..TOKENS).map(|user| token(json!({ "sub": user }))).collect();
    let nth = |index: u64| {
        let query = if rand::rng().random_ratio(1, 10) { CHECK_IN } else { CALENDAR };
        load::request(&tokens[(index * STRIDE % TOKENS) as usize], query, &json!({}))
    };
    for kind in [Kind::Redis, Kind::Embedded] {
        let bench = with_users(kind, TOKENS).await;
        let figures = load::run(&bench, Until::Seconds(seconds), nth).await;
        println!(
            "{kind:?}: {seconds} s at {:.0} req/s, p99 {:.1} ms: the server held at most {:.1} MiB",
            figures.per_second,
            figures.p99_millis,
            bench.peak_mib()
        );
    }
}
