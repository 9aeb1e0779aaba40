//! The settings, in the shape of the configuration file. default.toml explains each.

mod limits;
mod programmes;

use std::{
    collections::BTreeMap,
    num::NonZeroU16,
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow};
use serde::Deserialize;

pub use self::{limits::Limits, programmes::StatedTables};
use crate::{
    domain::{Definition, Freezes, MakeUps, Rewards, Zone},
    graphql::{GraphqlLimits, GraphqlOptions},
    http::{AuthOptions, HttpOptions},
    service::ServiceOptions,
    store::{KeyTemplate, Layout, Location, RedisOptions, StoreOptions},
    tasks::WebhookOptions,
};

pub const COMMENTED_DEFAULTS: &str = include_str!("default.toml");
const DEFAULT_FOLDER: &str = "daybit-data";
const DEFAULT_LISTEN: &str = "127.0.0.1:4000";

/// The settings that are also flags are `None` until someone states them.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub listen: Option<String>,
    pub metrics_listen: Option<String>,
    pub playground_assets: Option<PathBuf>,
    pub store: Option<String>,
    pub allow_data_loss: bool,
    pub time_zone: Option<Zone>,
    pub day_start_hour: Option<u8>,
    pub layout: Option<Layout>,
    pub key_template: Option<KeyTemplate>,
    pub max_user_id: Option<u64>,
    #[serde(skip)]
    pub reconfigure: bool,
    #[serde(skip)]
    pub ignore_other_months: bool,
    #[serde(skip)]
    pub jwt_secret: Option<String>,
    pub rewards: Rewards,
    pub freezes: Freezes,
    pub make_up: MakeUps,
    pub programmes: BTreeMap<String, Definition>,
    #[serde(skip)]
    pub stated: StatedTables,
    pub webhooks: Vec<WebhookOptions>,
    pub retries: Retries,
    pub ledger: Ledger,
    pub auth: AuthOptions,
    pub http: HttpOptions,
    pub graphql: GraphqlOptions,
    pub redis: RedisOptions,
    pub limits: Limits,
    pub log: Log,
}

#[derive(Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Retries {
    keep_days: NonZeroU16,
}

impl Default for Retries {
    fn default() -> Self {
        Self { keep_days: const { NonZeroU16::new(7).unwrap() } }
    }
}

/// A store records these, so they are `None` until someone states them.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ledger {
    pub enabled: Option<bool>,
    pub keep_months: Option<u16>,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Log {
    pub level: LogLevel,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LogLevel {
    Error,
    Warn,
    #[default]
    Info,
    Debug,
}

impl Config {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let text = std::fs::read(path).map_err(anyhow::Error::from).and_then(|bytes| {
            String::from_utf8(bytes).ok().context("it is not UTF-8 text; save it as UTF-8")
        });
        text.and_then(|text| Self::parse(&text)).with_context(|| path.display().to_string())
    }

    /// An error names the line and the setting. It never quotes the line, which may hold a password.
    pub fn parse(text: &str) -> anyhow::Result<Self> {
        let line = |error: &toml::de::Error| {
            let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start)];
            before.iter().filter(|&&byte| byte == b'\n').count() + 1
        };
        let tables = toml::Deserializer::parse(text)
            .map_err(|error| anyhow!("line {}: {}", line(&error), error.message()))?;
        let config = serde_path_to_error::deserialize(tables).map_err(|error| {
            anyhow!("line {}: {}: {}", line(error.inner()), error.path(), error.inner().message())
        })?;
        let file =
            text.parse().map_err(|error| anyhow!("line {}: {}", line(&error), error.message()))?;
        Ok(Self { stated: StatedTables::of(&file), ..config })
    }

    /// Every setting that makes no sense, by name.
    pub fn faults(&self) -> Vec<String> {
        let mut faults = self.programme_faults();
        faults.extend(self.auth.faults(self.jwt_secret.as_deref()));
        faults.extend(self.http.faults());
        faults.extend(WebhookOptions::faults(&self.webhooks));
        faults.extend(self.location().err().map(|fault| fault.to_string()));
        if self.day_start_hour.is_some_and(|hour| hour > 23) {
            faults.push("day_start_hour must be from 0 to 23".into());
        }
        if self.limits.nesting.get() > GraphqlLimits::MAX_NESTING {
            faults.push(format!("limits.nesting must be at most {}", GraphqlLimits::MAX_NESTING));
        }
        faults
    }

    /// Gives each webhook the secret in the variable that it names.
    pub fn with_webhook_secrets(mut self, variable: impl Fn(&str) -> Option<String>) -> Self {
        for webhook in &mut self.webhooks {
            webhook.secret = variable(&webhook.secret_env);
        }
        self
    }

    pub fn listen(&self) -> &str {
        self.listen.as_deref().unwrap_or(DEFAULT_LISTEN)
    }

    /// Where a generated secret is kept: with the embedded store, or else where that would be.
    pub fn secret_folder(&self) -> PathBuf {
        match self.location() {
            Ok(Location::Folder(folder)) => folder,
            _ => DEFAULT_FOLDER.into(),
        }
    }

    pub fn store_options(&self) -> anyhow::Result<StoreOptions> {
        Ok(StoreOptions {
            location: self.location()?,
            layout: self.layout,
            key_template: self.key_template.clone(),
            max_user_id: self.max_user_id,
            time_zone: self.time_zone.clone(),
            day_start_hour: self.day_start_hour,
            ledger_enabled: self.ledger.enabled,
            ledger_keep_months: self.ledger.keep_months,
            reconfigure: self.reconfigure,
            ignore_other_months: self.ignore_other_months,
            allow_data_loss: self.allow_data_loss,
            timeout: self.limits.store_timeout(),
            redis: self.redis.clone(),
        })
    }

    pub fn service_options(&self) -> ServiceOptions {
        ServiceOptions {
            keep_days: self.retries.keep_days.get(),
            users_set_zone: self.auth.users_set_zone,
            queue_timeout: self.limits.store_timeout(),
        }
    }

    pub fn location(&self) -> anyhow::Result<Location> {
        self.store
            .as_deref()
            .unwrap_or(DEFAULT_FOLDER)
            .parse()
            .map_err(|invalid| anyhow!("--store: {invalid}"))
    }
}
