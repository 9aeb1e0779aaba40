//! Reproduces the figures in docs/performance.md: `cargo bench --bench figures -- --help`.
//! It needs Linux, two CPUs, redis-server, redis-cli and taskset, and all its traffic is on loopback.

mod bench;
mod boards;
mod bystander;
mod data;
mod distance;
mod events;
mod limits;
mod load;
mod memory;
mod replicas;
mod requests;
mod scale;
#[allow(dead_code, unused_imports, unused_macros, reason = "the tests use the rest")]
#[path = "../../tests/suite/support/mod.rs"]
mod support;
mod support_desk;
mod webhooks;

use clap::{Parser, Subcommand};

/// As the server has, since `boards` measures one in this process.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
struct Options {
    #[command(subcommand)]
    benchmark: Option<Benchmark>,
    /// Cargo passes this.
    #[arg(long, hide = true, global = true)]
    bench: bool,
}

#[derive(Subcommand)]
enum Benchmark {
    /// Requests a second for each kind of request, on each store (the default)
    Requests {
        /// Only the workloads whose names have this in them
        #[arg(default_value = "")]
        only: String,
    },
    /// A streak board with notices: its pass, a midnight, and requests
    Boards {
        #[arg(default_values = ["1000000", "10000000"])]
        users: Vec<u64>,
    },
    /// Excusing everyone, and a ledger's page, in small and large stores
    SupportDesk,
    /// Draining 100,000 events, against the check-ins that made them
    Events,
    /// Events a second to a webhook's endpoint that takes 50 ms
    Webhooks {
        #[arg(default_value_t = 50_000)]
        events: u64,
    },
    /// Check-ins a second with distant replicas, on one primary and on Cluster
    Replicas {
        /// The round trips to a replica to try, in milliseconds
        #[arg(default_values = ["10", "40"])]
        round_trips: Vec<u64>,
    },
    /// How quickly oversized requests are refused, and at what memory
    Limits,
    /// Another user's waits, and the server's memory, while one user sends costly requests
    Bystander {
        #[arg(default_value_t = 20)]
        seconds: u64,
    },
    /// Import against `redis-cli --pipe`, and the other commands
    Data {
        #[arg(default_values = ["1000000", "10000000"])]
        rows: Vec<u64>,
    },
    /// Redis's memory for months and accounts, in each layout
    Memory,
    /// Redis's memory for ledgers, boards, timers and other programmes
    FeatureMemory,
    /// The cost of a request at 20,000 users, 200,000 and 10 million
    Scale,
    /// The server's memory under a million distinct tokens, on each store
    Soak {
        #[arg(default_value_t = 600)]
        seconds: u64,
    },
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    match Options::parse().benchmark.unwrap_or(Benchmark::Requests { only: String::new() }) {
        Benchmark::Requests { only } => requests::run(&only).await,
        Benchmark::Boards { users } => boards::run(&users).await,
        Benchmark::SupportDesk => support_desk::run().await,
        Benchmark::Events => events::run().await,
        Benchmark::Webhooks { events } => webhooks::run(events).await,
        Benchmark::Replicas { round_trips } => replicas::run(&round_trips).await,
        Benchmark::Limits => limits::run().await,
        Benchmark::Bystander { seconds } => bystander::run(seconds).await,
        Benchmark::Data { rows } => data::run(&rows).await,
        Benchmark::Memory => memory::run().await,
        Benchmark::FeatureMemory => memory::features().await,
        Benchmark::Scale => scale::run().await,
        Benchmark::Soak { seconds } => scale::soak(seconds).await,
    }
}
