//! Opens a store, once its record and its server's settings have been found safe.

use std::{fmt, path::PathBuf, str::FromStr, sync::Arc, time::Duration};

use anyhow::{Context, bail};

use super::{
    KeyTemplate, Layout, Meter, Record, RedisOptions, Store,
    embedded::{Database, EmbeddedStore},
    redis::{Address, Link, RedisStore, Shards, Survey},
};
use crate::domain::{Invalid, Zone};

const CANNOT_SAVE: &str = "cannot write the store's record";

/// A folder for the embedded store, or a Redis URL.
#[derive(Clone)]
pub enum Location {
    Folder(PathBuf),
    Redis(Box<Address>),
}

impl FromStr for Location {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let is_address = |(_, port): (&str, &str)| port.parse::<u16>().is_ok();
        if text.contains("://") {
            text.parse().map(Box::new).map(Self::Redis)
        } else if text.is_empty()
            || text.starts_with("redis:")
            || text.rsplit_once(':').is_some_and(is_address)
        {
            Err(Invalid("it must be a folder, or a URL such as redis://localhost:6379".into()))
        } else {
            Ok(Self::Folder(text.into()))
        }
    }
}

/// Never with a password.
impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(folder) => {
                std::path::absolute(folder).as_ref().unwrap_or(folder).display().fmt(out)
            }
            Self::Redis(address) => address.fmt(out),
        }
    }
}

/// The settings that a store records are `None` where nobody has stated them.
#[derive(Clone)]
pub struct StoreOptions {
    pub location: Location,
    pub layout: Option<Layout>,
    pub key_template: Option<KeyTemplate>,
    pub max_user_id: Option<u64>,
    pub time_zone: Option<Zone>,
    pub day_start_hour: Option<u8>,
    pub ledger_enabled: Option<bool>,
    pub ledger_keep_months: Option<u16>,
    pub reconfigure: bool,
    pub ignore_other_months: bool,
    pub allow_data_loss: bool,
    pub timeout: Duration,
    pub redis: RedisOptions,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Serve,
    Fill,
    /// Creates no store, since a mistyped path must not look like an empty store.
    UseExisting,
    /// Creates no store either. A Redis that could lose data is still fit to read, not least in
    /// order to leave it.
    Read,
}

/// For Redis, it is a link until the record is known, and then the shards.
#[derive(Clone)]
enum Backend<R> {
    Embedded(Arc<Database>),
    Redis(Arc<R>),
}

/// An open store to which nothing has been written yet.
#[derive(Clone)]
pub struct Opened {
    pub store: Arc<dyn Store>,
    pub record: Record,
    pub meter: Meter,
    backend: Backend<Shards>,
    stored_record: Option<Vec<u8>>,
}

pub async fn open(options: &StoreOptions, purpose: Purpose) -> anyhow::Result<Opened> {
    let meter = Meter::default();
    let (backend, stored_record, survey) = match &options.location {
        Location::Folder(folder) => {
            if options.layout == Some(Layout::Packed) {
                bail!("--layout packed is for Redis; the embedded store has one layout of its own");
            }
            if matches!(purpose, Purpose::UseExisting | Purpose::Read)
                && Database::is_missing(folder)
            {
                bail!("there is no store in {}; name one with --store", folder.display());
            }
            let cannot_open = || format!("cannot open the store in {}", folder.display());
            let database = Arc::new(Database::open(folder, purpose).with_context(cannot_open)?);
            let stored = database.record().with_context(cannot_open)?;
            (Backend::Embedded(database), stored, None)
        }
        Location::Redis(address) => {
            let cannot_reach = || format!("cannot use Redis at {address}");
            let link =
                Link::new(address, &options.redis, options.timeout).with_context(cannot_reach)?;
            let survey = Survey::take(&link).await.with_context(cannot_reach)?;
            let stored = link.record().await.with_context(cannot_reach)?;
            (Backend::Redis(link), stored, Some(survey))
        }
    };
    let recorded = stored_record.as_deref().map(Record::decode).transpose();
    let recorded = recorded.context("cannot read the store's record")?;

    let is_cluster = matches!(&backend, Backend::Redis(link) if link.is_cluster());
    let mut faults = recorded.as_ref().map_or_else(Vec::new, |record| record.conflicts(options));
    let record = match &recorded {
        Some(record) => record.with(options),
        None => Record::new(options, KeyTemplate::standard(is_cluster)),
    };
    if let Some(survey) = &survey {
        faults.extend(survey.faults(options, purpose, recorded.as_ref(), &record).await?);
    }
    let backend = match backend {
        Backend::Embedded(database) => Backend::Embedded(database),
        Backend::Redis(link) => {
            let shards = Shards::new(&link, &record, &meter);
            // First, since any other fault may only follow from this one.
            shards.check_headers(stored_record.as_deref(), recorded.as_ref()).await?;
            Backend::Redis(Arc::new(shards))
        }
    };
    if !faults.is_empty() {
        bail!("{}", faults.join("\n"));
    }

    let store: Arc<dyn Store> = match &backend {
        Backend::Embedded(database) => {
            Arc::new(EmbeddedStore::new(database, options.timeout, &meter))
        }
        Backend::Redis(shards) => Arc::new(RedisStore::new(shards)),
    };
    Ok(Opened { store, record, meter, backend, stored_record })
}

impl Opened {
    /// Whether daybit has never written here.
    pub fn is_unused(&self) -> bool {
        self.stored_record.is_none()
    }

    /// Stores the record if it is new or has changed, and sets up or upgrades the store. Whatever
    /// will write calls this first.
    pub async fn save_record(&mut self) -> anyhow::Result<()> {
        let (old, new) = (self.stored_record.as_deref(), self.record.encode());
        if old == Some(&new) {
            return Ok(());
        }
        let saved = match &self.backend {
            Backend::Embedded(database) => {
                let standing = database.swap_record(old, &new).context(CANNOT_SAVE)?;
                self.record.adopt(&Record::decode(&standing)?)
            }
            Backend::Redis(shards) => shards.save_record(old, &mut self.record).await,
        };
        saved.context(CANNOT_SAVE)?;
        self.stored_record = Some(self.record.encode());
        Ok(())
    }
}
