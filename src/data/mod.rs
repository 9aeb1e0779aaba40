//! Work on a whole store: data in, data out, pruning and the report. It all runs beside a server,
//! in calls small enough not to keep the server waiting.

mod backup;
mod export;
mod import;
pub mod progress;
mod prune;
mod report;
mod spreadsheet;

pub use self::{
    backup::{CheckedDump, dump},
    export::export,
    import::{CsvOptions, read_csv},
    prune::prune,
    report::Report,
};

/// `1 day`, `2 days`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
