use std::time::{Duration, Instant};

use crate::{
    bench::{Bench, pin},
    load::{self, Until},
    requests::{CHECK_IN, for_users_from},
    support::{Daybit, Kind, Receiver, Reply, WEBHOOK_SECRET, WEBHOOK_VARIABLE, eventually},
};

const TIME_TO_ANSWER: Duration = Duration::from_millis(50);

/// The events are stored while no server has the webhook in its file, so that only sending is timed.
pub async fn run(events: u64) {
    println!("{:<10}{:>14}{:>10}{:>10}", "store", "delivered/s", "repeats", "peak MiB");
    for kind in [Kind::Redis, Kind::Embedded] {
        let mut bench = Bench::start(kind, "", |_| {}).await;
        let receiver = Receiver::start(|_| Reply::status(204).after(TIME_TO_ANSWER));
        let sender = Daybit::on(&bench.store)
            .configured(&receiver.settings())
            .env(WEBHOOK_VARIABLE, WEBHOOK_SECRET);
        // Its start creates the consumer.
        drop(sender.serve());
        load::run(&bench, Until::Requests(events), for_users_from(CHECK_IN, 0)).await;

        pin("0");
        bench.server = sender.serve();
        pin("1");
        eventually("the lease is taken over", async || receiver.count_tries() > 0).await;
        let start = Instant::now();
        while bench.server.ask("{ eventConsumers { pending } }").await[0]["pending"] != 0 {
            tokio::time::sleep(TIME_TO_ANSWER).await;
        }
        let per_second = events as f64 / start.elapsed().as_secs_f64();
        assert_eq!(receiver.accepted().len() as u64, events);
        let repeats = receiver.count_tries() as u64 - events;
        let (store, peak) = (format!("{kind:?}"), bench.peak_mib());
        println!("{store:<10}{per_second:>14.0}{repeats:>10}{peak:>10.0}");
    }
}
