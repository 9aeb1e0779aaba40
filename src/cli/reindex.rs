use super::settings;
use crate::{config::Config, data, service::Service, store::Purpose, tasks};

pub async fn run(config: &Config) -> anyhow::Result<()> {
    let (service, mut opened) = settings::open(config, Purpose::UseExisting).await?;
    settings::start_writing(&service, &mut opened).await?;
    service.start_recount().await?;
    finish_pass(&service).await?;
    service.sweep(false).await?;
    super::print("Counts, boards and timers are up to date.\n")
}

/// Makes the pass that is due, if one is, or waits for the server that is making it.
pub async fn finish_pass(service: &Service) -> anyhow::Result<()> {
    let bar = data::progress::share("Indexing");
    Ok(tasks::finish_pass(service, |done| data::progress::show_share(&bar, done)).await?)
}
