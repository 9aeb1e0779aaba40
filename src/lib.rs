//! daybit, a daily check-in server.
//!
//! ```text
//! cli -> app -> config -> http -> graphql -> service -> store -> domain
//!  \---> data -------------------------------/
//! ```
//!
//! A module imports only those to its right, which `tests/suite/rooms.rs` checks.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`domain`] | Dates, bitmaps, streaks and rewards, as pure functions |
//! | [`store`] | Cells, commits and the event log, in redb or Redis |
//! | [`service`] | Loads, lets the domain decide, commits, and retries on conflict |
//! | [`graphql`] | The gate, the schema and its execution |
//! | [`http`] | Connections, tokens, limits, pages and metrics |
//! | [`data`] | Import, export, dump, restore, prune and the report |
//! | [`config`] | Gathers every module's settings from one file |
//! | [`app`] | Puts the server together |
//! | [`cli`] | A file for each command |
//!
//! The library exists for the binary and its tests, and its API is not stable.

#![forbid(unsafe_code)]
// To prove that the futures of calls to Redis can be sent between threads.
#![recursion_limit = "256"]

pub mod app;
pub mod cli;
pub mod config;
pub mod data;
pub mod domain;
pub mod graphql;
pub mod http;
pub mod service;
pub mod store;
