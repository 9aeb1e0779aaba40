//! But for the arithmetic in `bitmaps` and what the `Store` trait promises, every test goes through
//! HTTP, the command line or the files.

#[macro_use]
mod support;

mod auth;
mod backup;
mod bitmaps;
mod command_line;
mod deployments;
mod docs;
mod embedded;
mod fast_path;
mod faults;
mod federation;
mod foreign_keys;
mod formats;
mod graphql;
mod http;
mod import;
mod journal;
mod limits;
mod operations;
mod programmes;
mod recipes;
mod redis_upgrade;
mod report;
mod reward_worker;
mod rooms;
mod round_trips;
mod schema;
mod simulation;
mod stores;
mod tls;
mod webhooks;
