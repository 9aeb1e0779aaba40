use anyhow::{Context, anyhow};
use clap::Subcommand;

use crate::{
    config::Config,
    domain::quoted,
    service::{Clock, SystemClock},
};

#[derive(Subcommand)]
pub enum Webhook {
    /// Send one signed sample to a webhook of --config, and print the answer
    Test { name: String },
}

impl Webhook {
    pub async fn run(self, config: &Config) -> anyhow::Result<()> {
        let Self::Test { name } = self;
        let webhook = config.webhooks.iter().find(|webhook| webhook.name == name);
        let webhook = webhook.with_context(|| {
            format!("there is no webhook {} among the [[webhooks]] of --config", quoted(&name))
        })?;
        let endpoint = webhook.endpoint().map_err(|fault| anyhow!(fault))?;
        let failed = |cause: String| anyhow!(webhook.fault(&cause));
        let answer = endpoint.send_sample(SystemClock.now()).await.map_err(failed)?;

        // The endpoint must not be able to command the terminal.
        let body = String::from_utf8_lossy(&answer.body)
            .replace(|letter: char| letter.is_control() && letter != '\n', " ");
        super::print(format!("{}\n{body}", answer.status).trim_end().to_owned() + "\n")?;
        answer.check().map_err(failed)
    }
}
