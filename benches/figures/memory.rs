//! Redis's `used_memory`, for months, for accounts, and for what each feature adds.

use std::time::Duration;

use daybit::domain::Day;

use crate::{
    bench::{self, Bench, info},
    load::{self, Until},
    requests::service_token,
    support::{Kind, days_ago, json},
};

const USERS: u64 = 30_000_000;
const USERS_PER_IMPORT: u64 = 3_000_000;
const ACCOUNTS: u64 = 1_000_000;
const FEATURE_CHECK_INS: u64 = 400_000;
/// About as many as a ledger keeps by default.
const LEDGER_DAYS: u64 = 100;
/// A zone's offset and a large balance each take more bytes than the defaults would.
const SETTINGS: &str = "time_zone = 'Asia/Shanghai'\n[rewards]\nladder = [500000]";

pub async fn run() {
    for kind in [Kind::Packed, Kind::Redis] {
        let bench = Bench::start(kind, SETTINGS, |daybit| {
            for first in (0..USERS).step_by(USERS_PER_IMPORT as usize) {
                bench::import(
                    daybit,
                    (first..first + USERS_PER_IMPORT).map(|user| (user, Day::FIRST)),
                );
            }
        })
        .await;
        let with_months = settled_bytes(&bench).await;
        let (token, query) = (
            service_token(),
            r#"mutation($id: ID) { checkIn(userId: $id, date: "2010-01-02") { status } }"#,
        );
        load::run(&bench, Until::Requests(ACCOUNTS), |user| {
            load::request(&token, query, &json!({ "id": user }))
        })
        .await;
        let per_account = (settled_bytes(&bench).await - with_months) / ACCOUNTS as f64;
        println!(
            "{}: a month of {USERS} users takes {:.1} MiB in all, {:.2} bytes a user; an account takes {per_account:.1} bytes",
            bench.store.layout(),
            with_months / f64::from(1 << 20),
            with_months / USERS as f64,
        );
    }
}

/// What each adds to a packed store, in which users have checked in on each of the last few days.
pub async fn features() {
    let [plain, board, board_and_timer, other] = [
        per_user("", "default", 1).await,
        per_user("[programmes.default]\nboards = ['month_days']", "default", 1).await,
        per_user("[programmes.default]\nboards = ['streak']", "default", 1).await,
        per_user("[programmes.other]\nname = 'Other'", "other", 1).await,
    ];
    println!("a place on a month's board takes {:.0} bytes", board - plain);
    println!("a place on the streak board, with its timer, takes {:.0}", board_and_timer - plain);
    println!("a user of another programme takes {other:.0}, against {plain:.0} in the default one");

    let with_ledger = per_user("[ledger]\nenabled = true", "default", LEDGER_DAYS).await;
    let ledger = with_ledger - per_user("", "default", LEDGER_DAYS).await;
    println!(
        "a ledger of {LEDGER_DAYS} check-ins takes {:.1} bytes for each",
        ledger / LEDGER_DAYS as f64
    );
}

async fn per_user(settings: &str, programme: &str, days: u64) -> f64 {
    let (bench, token) = (Bench::start(Kind::Packed, settings, |_| {}).await, service_token());
    let query = "mutation($id: ID, $date: Date, $in: String!) { checkIn(userId: $id, date: $date, programme: $in) { status } }";
    let (users, empty) = (FEATURE_CHECK_INS / days, settled_bytes(&bench).await);
    load::run(&bench, Until::Requests(users * days), |index| {
        let date = days_ago((days - 1 - index / users) as i32).to_string();
        load::request(&token, query, &json!({ "id": index % users, "date": date, "in": programme }))
    })
    .await;
    (settled_bytes(&bench).await - empty) / users as f64
}

/// Once Redis has had time to give back its clients' buffers.
async fn settled_bytes(bench: &Bench) -> f64 {
    tokio::time::sleep(Duration::from_secs(5)).await;
    info(&bench.store.nodes[0], "used_memory") as f64
}
