use std::{
    collections::BTreeSet,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

use daybit::domain::Day;
use tokio::task::JoinHandle;

use crate::support::*;

const WRITERS: usize = 12;

#[derive(Default)]
struct Progress {
    answered: [AtomicUsize; WRITERS],
    failed: AtomicUsize,
    should_stop: AtomicBool,
}

/// Each writer delivers one user's days in order, sending each until it is answered and never after.
pub struct Load {
    client: Client,
    progress: Arc<Progress>,
    writers: Vec<JoinHandle<i64>>,
}

impl Load {
    pub async fn start(client: &Client) -> Self {
        client.create_consumer("ledger").await;
        let progress = Arc::<Progress>::default();
        let writers = (0..WRITERS)
            .map(|user| tokio::spawn(write(client.clone(), user, progress.clone())))
            .collect();
        let load = Self { client: client.clone(), progress, writers };
        load.flows().await;
        load
    }

    pub async fn flows(&self) {
        for answered in &self.progress.answered {
            let before = answered.load(SeqCst);
            eventually("every writer is being answered", async || {
                answered.load(SeqCst) >= before + 2
            })
            .await;
        }
    }

    pub async fn stalls(&self) {
        let before = self.progress.failed.load(SeqCst);
        eventually("writes fail", async || self.progress.failed.load(SeqCst) > before).await;
    }

    pub async fn verify(self) {
        self.flows().await;
        self.progress.should_stop.store(true, SeqCst);
        let paid = futures_util::future::try_join_all(self.writers).await.unwrap();
        let events = self.client.drain("ledger").await;
        for (user, paid) in paid.into_iter().enumerate() {
            let (id, answered) = (user.to_string(), self.progress.answered[user].load(SeqCst));
            let own: Vec<_> = events.iter().filter(|event| event["userId"] == id).collect();
            let dates: BTreeSet<_> = own.iter().map(|event| event["date"].as_str()).collect();
            assert_eq!((own.len(), dates.len()), (answered, answered));
            assert_eq!(
                own.iter().map(|event| event["change"]["points"].as_i64().unwrap()).sum::<i64>(),
                paid
            );
            let stored = self.client.read(&id, "wallet { points } signRange { count }").await;
            assert_eq!(
                stored,
                json!({ "wallet": { "points": paid }, "signRange": { "count": answered } })
            );
        }
    }
}

/// Returns the points that it was told of.
async fn write(client: Client, user: usize, progress: Arc<Progress>) -> i64 {
    let mutation = "mutation($user: ID, $date: Date, $key: String) { checkIn(userId: $user, date: $date, idempotencyKey: $key) { status pointsAwarded } }";
    let (mut paid, mut date) = (0, Day::FIRST);
    while !progress.should_stop.load(SeqCst) {
        let variables = json!({ "user": user, "date": date.to_string(), "key": date.to_string() });
        let payload = loop {
            tokio::time::sleep(Duration::from_millis(10)).await;
            match client.try_send(mutation, variables.clone()).await {
                Ok(mut reply) if reply.get("errors").is_none() => {
                    break reply["data"]["checkIn"].take();
                }
                Ok(reply) => assert_eq!(code(&reply), "UNAVAILABLE"),
                Err(_) => {}
            }
            progress.failed.fetch_add(1, SeqCst);
        };
        assert_eq!(payload["status"], "CHECKED_IN");
        (paid, date) = (paid + payload["pointsAwarded"].as_i64().unwrap(), date.next());
        progress.answered[user].fetch_add(1, SeqCst);
    }
    paid
}
