//! Redis's `used_memory`, for months and then for accounts.

use std::time::Duration;

use daybit::domain::Day;

use crate::{
    bench::{self, Bench, info},
    load::{self, Until},
    requests::service_token,
    support::{Kind, json},
};

const USERS: u64 = 30_000_000;
const USERS_PER_IMPORT: u64 = 3_000_000;
const ACCOUNTS: u64 = 1_000_000;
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

/// Once Redis has had time to give back its clients' buffers.
async fn settled_bytes(bench: &Bench) -> f64 {
    tokio::time::sleep(Duration::from_secs(5)).await;
    info(&bench.store.nodes[0], "used_memory") as f64
}
