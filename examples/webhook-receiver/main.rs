//! Pays a coupon for each milestone that a webhook tells of, exactly once.
//!
//! daybit delivers an event at least once. The receiver stores an event's coupons under its id, and
//! answers only after that is on disk, so an event that comes again pays nothing more.

use std::{path::PathBuf, sync::Arc};

use axum::{
    Router,
    body::Bytes,
    extract::State,
    http::{HeaderMap, StatusCode},
    routing::post,
};
use clap::Parser;
use redb::{Database, ReadableTable, TableDefinition};
use serde::Deserialize;
use standardwebhooks::Webhook;

/// Each event's coupons, by its id.
const PAID: TableDefinition<&str, Vec<String>> = TableDefinition::new("paid");

/// Pays a coupon for each daybit milestone, exactly once
#[derive(Parser)]
struct Options {
    /// The address on which to take POSTs to /daybit
    #[arg(long, default_value = "127.0.0.1:4100")]
    listen: String,
    /// The webhook's secret
    #[arg(long, env = "COUPONS_WEBHOOK_SECRET", hide_env_values = true)]
    secret: String,
    /// The file in which coupons are kept
    #[arg(long, default_value = "coupons.redb")]
    coupons: PathBuf,
}

struct Shop {
    verifier: Webhook,
    coupons: Database,
}

#[derive(Deserialize)]
struct Delivery {
    data: Event,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Event {
    id: String,
    kind: String,
    user_id: String,
    milestone_keys: Vec<String>,
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let verifier = Webhook::new(&options.secret)?;
    let shop = Arc::new(Shop { verifier, coupons: Database::create(&options.coupons)? });
    let routes = Router::new().route("/daybit", post(receive)).with_state(shop);
    Ok(axum::serve(tokio::net::TcpListener::bind(&options.listen).await?, routes).await?)
}

async fn receive(State(shop): State<Arc<Shop>>, headers: HeaderMap, body: Bytes) -> StatusCode {
    // The signature is of the bytes as they came, so it is checked before they are parsed.
    if shop.verifier.verify(&body, &headers).is_err() {
        return StatusCode::UNAUTHORIZED;
    }
    let Ok(Delivery { data: event }) = serde_json::from_slice(&body) else {
        return StatusCode::BAD_REQUEST;
    };
    // A revocation lists milestones too: those that its day had.
    if !matches!(&*event.kind, "CHECKED_IN" | "MADE_UP") || event.milestone_keys.is_empty() {
        return StatusCode::NO_CONTENT;
    }
    match tokio::task::block_in_place(|| shop.pay(&event)) {
        Ok(()) => StatusCode::NO_CONTENT,
        Err(error) => {
            eprintln!("cannot pay, so daybit will send it again: {error:#}");
            StatusCode::INTERNAL_SERVER_ERROR
        }
    }
}

impl Shop {
    /// In your own service, this is an INSERT with a unique key, in the transaction that pays.
    fn pay(&self, event: &Event) -> anyhow::Result<()> {
        let transaction = self.coupons.begin_write()?;
        let mut paid = transaction.open_table(PAID)?;
        if paid.get(&*event.id)?.is_some() {
            return Ok(());
        }
        let coupon = |key| format!("{:016X} {key} {}", rand::random::<u64>(), event.user_id);
        let coupons: Vec<String> = event.milestone_keys.iter().map(coupon).collect();
        paid.insert(&*event.id, &coupons)?;
        drop(paid);
        transaction.commit()?;
        println!("{}", coupons.join("\n"));
        Ok(())
    }
}
