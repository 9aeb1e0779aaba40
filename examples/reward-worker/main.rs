//! Pays a coupon for each milestone, exactly once.
//!
//! daybit delivers an event at least once. The worker stores each coupon under its event's id, and
//! acknowledges a page only after that is on disk, so a page that comes again pays nothing more.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, ensure};
use clap::Parser;
use redb::{Database, ReadableDatabase, ReadableTable, TableDefinition};
use serde::Deserialize;
use serde_json::{Value, json};

/// Coupons, by event id and the milestone's place in that event.
const COUPONS: TableDefinition<(&str, u32), &str> = TableDefinition::new("coupons");
const CONSUMER: &str = "coupons";
const PAUSE: Duration = Duration::from_millis(500);

const CREATE: &str =
    "mutation($consumer: String!) { createEventConsumer(name: $consumer) { consumer { name } } }";
const READ: &str = "query($consumer: String!, $first: Int!) {
    events(consumer: $consumer, first: $first) { nodes { id kind userId milestoneKeys } cursor hasMore }
}";
const ACKNOWLEDGE: &str = "mutation($consumer: String!, $cursor: String!) {
    acknowledgeEvents(consumer: $consumer, cursor: $cursor) { consumer { pending } }
}";

/// Pays a coupon for each daybit milestone, exactly once
#[derive(Parser)]
struct Options {
    /// daybit's GraphQL endpoint
    #[arg(long, default_value = "http://127.0.0.1:4000/graphql")]
    url: String,
    /// A service token
    #[arg(long, env = "DAYBIT_TOKEN", hide_env_values = true, required_unless_present = "list")]
    token: Option<String>,
    /// The file in which coupons are kept
    #[arg(long, default_value = "coupons.redb")]
    coupons: PathBuf,
    /// How many events to handle at a time
    #[arg(long, default_value_t = 100)]
    page_size: u16,
    /// Print the coupons that have been paid, and stop
    #[arg(long)]
    list: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    nodes: Vec<Event>,
    cursor: String,
    has_more: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Event {
    id: String,
    kind: String,
    user_id: String,
    milestone_keys: Vec<String>,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let coupons = Database::create(&options.coupons)?;
    pay(&coupons, &[])?;
    if options.list {
        for entry in coupons.begin_read()?.open_table(COUPONS)?.iter()? {
            println!("{}", entry?.1.value());
        }
        return Ok(());
    }
    let http = reqwest::Client::builder().timeout(Duration::from_secs(10)).build()?;
    loop {
        // Every step is safe to repeat, so any failure is met by starting over.
        let Err(error) = work(&options, &http, &coupons).await;
        eprintln!("trying again: {error:#}");
        tokio::time::sleep(PAUSE).await;
    }
}

async fn work(
    options: &Options,
    http: &reqwest::Client,
    coupons: &Database,
) -> anyhow::Result<std::convert::Infallible> {
    let send = async |query: &str, cursor: &str| {
        let variables =
            json!({ "consumer": CONSUMER, "first": options.page_size, "cursor": cursor });
        let request =
            http.post(&options.url).bearer_auth(options.token.as_deref().unwrap_or_default());
        let mut reply: Value = request
            .json(&json!({ "query": query, "variables": variables }))
            .send()
            .await?
            .json()
            .await?;
        ensure!(reply["errors"].is_null(), "{}", reply["errors"][0]["message"]);
        Ok(reply["data"].take())
    };
    send(CREATE, "").await?;
    loop {
        let page =
            Page::deserialize(&send(READ, "").await?["events"]).context("unexpected reply")?;
        if !page.nodes.is_empty() {
            pay(coupons, &page.nodes)?;
            send(ACKNOWLEDGE, &page.cursor).await?;
        }
        if !page.has_more {
            tokio::time::sleep(PAUSE).await;
        }
    }
}

/// In your own service, this is an INSERT with a unique key, in the transaction that pays.
fn pay(coupons: &Database, events: &[Event]) -> anyhow::Result<()> {
    let transaction = coupons.begin_write()?;
    let (mut table, mut paid) = (transaction.open_table(COUPONS)?, Vec::new());
    // A revocation lists milestones too: those that its day had.
    for event in events.iter().filter(|event| event.kind != "CHECK_IN_REVOKED") {
        for (place, milestone) in (0..).zip(&event.milestone_keys) {
            if table.get((&*event.id, place))?.is_none() {
                let coupon =
                    format!("{:016X} {milestone} {}", rand::random::<u64>(), event.user_id);
                table.insert((&*event.id, place), &*coupon)?;
                paid.push(coupon);
            }
        }
    }
    drop(table);
    transaction.commit()?;
    paid.iter().for_each(|coupon| println!("{coupon}"));
    Ok(())
}
