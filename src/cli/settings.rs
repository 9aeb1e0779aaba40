//! The flags that every command takes, laid over the configuration file.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::ensure;
use clap::{Args, builder::BoolishValueParser};

use crate::{
    config::Config,
    domain::Zone,
    http::Secret,
    service::{Service, SystemClock},
    store::{self, KeyTemplate, Layout, Opened, Purpose},
};

#[derive(Args)]
#[command(next_help_heading = "Store and settings")]
pub struct Settings {
    /// A TOML file of settings; `daybit config` prints one
    #[arg(long, global = true, env = "DAYBIT_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
    /// A folder, or a redis://, rediss://, redis+sentinel:// or redis+cluster:// URL [default: daybit-data]
    // Text, since clap would print a bad value, password and all.
    #[arg(long, global = true, env = "DAYBIT_STORE", hide_env_values = true)]
    store: Option<String>,
    /// The IANA zone of users who have none of their own [default: UTC]
    #[arg(long, global = true, env = "DAYBIT_TIME_ZONE", value_name = "ZONE")]
    time_zone: Option<Zone>,
    /// The local hour at which the date turns [default: 0]
    #[arg(long, global = true, env = "DAYBIT_DAY_START_HOUR", value_name = "HOUR")]
    day_start_hour: Option<u8>,
    /// How months are laid out in Redis [default: keyed]
    #[arg(long, global = true, env = "DAYBIT_LAYOUT")]
    layout: Option<Layout>,
    #[arg(long, global = true, env = "DAYBIT_KEY_TEMPLATE", value_name = "TEMPLATE")]
    #[arg(help = "A month's key in the keyed layout [default: user:sign:<user>:<yyyy><MM>]")]
    key_template: Option<KeyTemplate>,
    /// The highest id that the packed layout takes [default: 4294967295]
    #[arg(long, global = true, env = "DAYBIT_MAX_USER_ID", value_name = "ID")]
    max_user_id: Option<u64>,
    /// Accept a Redis that has no append-only file
    #[arg(long, global = true, env = "DAYBIT_ALLOW_DATA_LOSS", value_name = "BOOL", value_parser = BoolishValueParser::new())]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    allow_data_loss: Option<bool>,
    /// Replace the store's recorded key template, time zone, day start and [ledger]; no data moves
    #[arg(long, global = true, env = "DAYBIT_RECONFIGURE", value_parser = BoolishValueParser::new())]
    reconfigure: bool,
    /// Set a store up even though Redis has month bitmaps that it will not read
    #[arg(long, global = true, env = "DAYBIT_IGNORE_OTHER_MONTHS", value_parser = BoolishValueParser::new())]
    ignore_other_months: bool,
}

impl Settings {
    pub fn load(self) -> anyhow::Result<Config> {
        let file = self.config.as_deref().map(Config::read).transpose()?.unwrap_or_default();
        let file = file.with_webhook_secrets(|variable| std::env::var(variable).ok());
        let jwt_secret = Secret::stated_in_environment()?;
        Ok(Config {
            store: self.store.or(file.store),
            time_zone: self.time_zone.or(file.time_zone),
            day_start_hour: self.day_start_hour.or(file.day_start_hour),
            layout: self.layout.or(file.layout),
            key_template: self.key_template.or(file.key_template),
            max_user_id: self.max_user_id.or(file.max_user_id),
            allow_data_loss: self.allow_data_loss.unwrap_or(file.allow_data_loss),
            reconfigure: self.reconfigure,
            ignore_other_months: self.ignore_other_months,
            jwt_secret,
            ..file
        })
    }

    /// Takes the settings from this file, unless there is a --config.
    pub fn or_file(self, file: &Path) -> Self {
        Self { config: self.config.or_else(|| Some(file.to_owned())), ..self }
    }

    pub fn checked(self) -> anyhow::Result<Config> {
        let config = self.load()?;
        let faults = config.faults();
        ensure!(faults.is_empty(), "{}", faults.join("\n"));
        Ok(config)
    }
}

pub async fn open_to_read(config: &Config) -> anyhow::Result<(Service, Opened)> {
    open(config, Purpose::Read).await
}

pub async fn open(config: &Config, purpose: Purpose) -> anyhow::Result<(Service, Opened)> {
    let options = config.store_options()?;
    let opened = store::open(&options, purpose).await?;
    eprintln!("Using the store {}, in the zone {}.", options.location, opened.record.time_zone);
    Ok((Service::open(&opened, config.service_options(), Arc::new(SystemClock)).await?, opened))
}

/// Sets up or upgrades the store, as a command must before its first write.
pub async fn start_writing(service: &Service, opened: &mut Opened) -> anyhow::Result<()> {
    opened.save_record().await?;
    Ok(service.set_up().await?)
}
