//! Events reach endpoints that the tests run on loopback.

mod backup;
mod chaos;
mod delivery;
mod example;
mod requests;
mod settings;

use futures_util::future::join_all;

use crate::support::*;

const DAYS: [&str; 3] = ["2025-03-08", "2025-03-09", "2025-03-10"];

/// Gives each of these users three events.
async fn sign_three_days(client: &Client, users: std::ops::Range<usize>) {
    let users: Vec<String> = users.map(|user| user.to_string()).collect();
    for users in users.chunks(16) {
        join_all(users.iter().map(|user| client.deliver(user, DAYS[0], DAYS[2]))).await;
    }
}

async fn shop(client: &Client) -> Value {
    let query = "{ eventConsumers { name pending webhook { failingSince lastError } } }";
    let reply = client.send(query).await;
    let consumers = reply["data"]["eventConsumers"].as_array().cloned().unwrap_or_default();
    consumers.into_iter().find(|consumer| consumer["name"] == "shop").unwrap_or_default()
}

async fn has_pending(client: &Client, count: usize) {
    let what = format!("{count} events are pending");
    eventually(&what, async || shop(client).await["pending"] == count).await;
}

/// Waits until it is failing, and returns its last error.
async fn last_error(client: &Client) -> String {
    let mut error = Value::Null;
    eventually("the webhook is failing", async || {
        error = shop(client).await["webhook"]["lastError"].clone();
        error.is_string()
    })
    .await;
    error.as_str().unwrap().to_owned()
}

fn with_secret(daybit: Daybit, settings: &str) -> Daybit {
    daybit.configured(settings).env(WEBHOOK_VARIABLE, WEBHOOK_SECRET)
}
