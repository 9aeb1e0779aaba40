//! The server's log. A thread of its own writes it, so that a reader who stalls stops no request.

use std::{
    io::{self, IsTerminal},
    time::Duration,
};

use tracing::Level;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::{
    Layer, filter::Targets, fmt, layer::SubscriberExt, util::SubscriberInitExt,
};

use crate::config::LogLevel;

/// Further lines are dropped while this many wait for the reader.
const WAITING_LINES: usize = 8_192;
const FLUSH_TIMEOUT: Duration = Duration::from_secs(2);

pub struct Log(WorkerGuard);

impl Log {
    /// JSON lines, unless a person is watching.
    pub fn start(level: LogLevel) -> Self {
        let level = match level {
            LogLevel::Error => Level::ERROR,
            LogLevel::Warn => Level::WARN,
            LogLevel::Info => Level::INFO,
            LogLevel::Debug => Level::DEBUG,
        };
        let (writer, worker) =
            NonBlockingBuilder::default().buffered_lines_limit(WAITING_LINES).finish(io::stderr());
        let lines = fmt::layer().with_writer(writer).with_target(false).log_internal_errors(false);
        let lines = if io::stderr().is_terminal() {
            lines.boxed()
        } else {
            lines.json().flatten_event(true).boxed()
        };
        // Only our own lines are known to hold no secret.
        tracing_subscriber::registry()
            .with(lines)
            .with(Targets::new().with_target("daybit", level))
            .init();
        Self(worker)
    }

    /// Writes out the lines that wait. If that fails the library says so on standard output, which
    /// may be stalled too.
    pub async fn flush(self) {
        let flushing = tokio::task::spawn_blocking(|| drop(self.0));
        let _ = tokio::time::timeout(FLUSH_TIMEOUT, flushing).await;
    }
}
