use std::time::Instant;

use crate::{
    bench::Bench,
    load::{self, Until},
    requests::{CHECK_IN, for_returning_users},
    support::Kind,
};

const EVENTS: u64 = 100_000;

pub async fn run() {
    println!("{:<10}{:>14}{:>14}", "store", "check-ins/s", "drained/s");
    for kind in [Kind::Redis, Kind::Embedded] {
        let bench = Bench::start(kind, "", |_| {}).await;
        let check_ins = for_returning_users(&bench, CHECK_IN, 0).await;
        bench.server.create_consumer("bench").await;
        let produced = load::run(&bench, Until::Requests(EVENTS), check_ins).await;
        let (start, mut drained) = (Instant::now(), 0);
        while drained < EVENTS {
            let page = bench.server.page("bench", "first: 1000").await;
            drained += page["nodes"].as_array().expect("a page has nodes").len() as u64;
            assert_eq!(bench.server.acknowledge("bench", &page).await, EVENTS - drained);
        }
        println!(
            "{:<10}{:>14.0}{:>14.0}",
            format!("{kind:?}"),
            produced.per_second,
            EVENTS as f64 / start.elapsed().as_secs_f64()
        );
    }
}
