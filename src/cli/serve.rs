use std::{io, path::PathBuf, sync::Arc};

use clap::Args;

use super::log::Log;
use crate::{app::Server, config::Config, service::SystemClock};

#[derive(Args)]
pub struct Serve {
    /// The address to serve on [default: 127.0.0.1:4000]
    #[arg(long, env = "DAYBIT_LISTEN", value_name = "HOST:PORT")]
    listen: Option<String>,
    /// An address on which to serve Prometheus metrics at /metrics
    #[arg(long, env = "DAYBIT_METRICS_LISTEN", value_name = "HOST:PORT")]
    metrics_listen: Option<String>,
    /// A folder into which npm has installed GraphiQL, to serve it without a CDN
    #[arg(long, env = "DAYBIT_PLAYGROUND_ASSETS", value_name = "DIR")]
    playground_assets: Option<PathBuf>,
}

impl Serve {
    /// Flags count on either side of the word `serve`.
    pub fn or(self, other: Self) -> Self {
        Self {
            listen: self.listen.or(other.listen),
            metrics_listen: self.metrics_listen.or(other.metrics_listen),
            playground_assets: self.playground_assets.or(other.playground_assets),
        }
    }

    pub async fn run(self, file: Config) -> anyhow::Result<()> {
        let config = Config {
            listen: self.listen.or(file.listen),
            metrics_listen: self.metrics_listen.or(file.metrics_listen),
            playground_assets: self.playground_assets.or(file.playground_assets),
            ..file
        };
        let log = Log::start(config.log.level);
        let result = Self::serve(config).await;
        log.flush().await;
        result
    }

    async fn serve(config: Config) -> anyhow::Result<()> {
        let location = config.location();
        let server = Server::start(config, Arc::new(SystemClock)).await?;
        let store = format!("  Store       {}\n  Time zone   {}\n", location?, server.time_zone);
        let stop_signal = stop_signal()?;
        super::signals::leave_to_server();
        let origin = format!("http://{}", server.address);
        let fragment = |token: &Option<String>| {
            token.as_ref().map_or_else(String::new, |token| format!("#token={token}"))
        };
        let demo = fragment(&server.demo_token);
        let admin = fragment(&server.admin_token);
        let metrics = server.metrics_address.map_or_else(String::new, |address| {
            format!("  Metrics     http://{address}/metrics\n")
        });
        // A server whose output is closed still serves.
        let _ = super::print(format!(
            "daybit is ready.\n{store}  Calendar    {origin}/{demo}\n  Playground  {origin}/playground{demo}\n  Console     {origin}/console{admin}\n{metrics}  GraphQL     {origin}/graphql\n"
        ));
        let stop = async {
            stop_signal.await;
            tracing::info!("stopping once the requests under way are answered");
        };
        server.run(stop).await;
        Ok(())
    }
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
