//! Real servers on loopback, started for one test and stopped with it.

mod app;
mod client;
mod commands;
mod oversized;
mod process;
mod programmes;
mod proxy;
mod raw;
mod receiver;
mod redis;
mod store;

use std::{
    net::TcpListener,
    sync::atomic::{AtomicU32, Ordering},
    time::{Duration, Instant},
};

pub use app::App;
pub use client::{Client, SECRET, code, sign, token};
pub use oversized::{numbered, oversized};
pub use process::*;
pub use programmes::{assert_bad_input, assert_refused, column};
pub use proxy::Proxy;
pub use raw::{status_of, until_closed};
pub use receiver::*;
pub use redis::{Cluster, Redis, Sentinels};
pub use serde_json::{Value, json};
pub use store::{Kind, Store};

/// Runs each `async fn(Store)` as a test on every kind of store.
macro_rules! on_every_store {
    ($($test:ident),* $(,)?) => {
        on_every_store!(@kinds [$($test),*]
            embedded Embedded, redis Redis, packed Packed,
            sentinel Sentinel, cluster Cluster, packed_cluster PackedCluster);
    };
    (@kinds $tests:tt $($module:ident $kind:ident),*) => {
        $(mod $module { on_every_store!(@tests $kind $tests); })*
    };
    (@tests $kind:ident [$($test:ident),*]) => {
        $(#[tokio::test]
        async fn $test() {
            super::$test($crate::support::Store::new($crate::support::Kind::$kind).await).await;
        })*
    };
}

/// A port below those that the system hands out, so that nothing else takes it in the meantime.
pub fn free_port() -> u16 {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    let next = || {
        12_000
            + (std::process::id()
                .wrapping_mul(1_009)
                .wrapping_add(NEXT.fetch_add(1, Ordering::Relaxed))
                % 20_000) as u16
    };
    std::iter::repeat_with(next)
        .find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok())
        .unwrap()
}

pub async fn eventually(what: &str, mut is_done: impl AsyncFnMut() -> bool) {
    let start = Instant::now();
    while !is_done().await {
        assert!(start.elapsed() < Duration::from_secs(90), "gave up waiting until {what}");
        tokio::time::sleep(Duration::from_millis(25)).await;
    }
}

/// Seeded, quick, and leaving no file behind.
pub fn property_config(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(20_201_205);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}

/// Each date from the first to the last.
pub fn dates(first: &str, last: &str) -> Vec<String> {
    let (first, last): (jiff::civil::Date, jiff::civil::Date) =
        (first.parse().unwrap(), last.parse().unwrap());
    first
        .series(jiff::Span::new().days(1))
        .take_while(|&date| date <= last)
        .map(|date| date.to_string())
        .collect()
}

/// The real date in UTC, this many days ago, for tests of the binary.
pub fn days_ago(days: i32) -> daybit::domain::Day {
    use daybit::service::Clock;
    daybit::domain::DayRule::default()
        .date_at(daybit::service::SystemClock.now())
        .plus(-days)
        .unwrap()
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "expected {part:?} in: {text}");
    }
}
