//! Whether a Redis is safe to keep check-ins in. It reads INFO, since managed services block CONFIG.

use std::sync::Arc;

use deadpool_redis::redis::cmd;

use super::{
    keys::{Found, Keys},
    link::{Link, Request},
};
use crate::{
    domain::quoted,
    store::{Layout, Record, Result, StoreOptions},
};

pub struct Info {
    slot: u16,
    text: String,
}

impl Info {
    pub async fn of(link: &Link, slot: u16) -> Result<Self> {
        Ok(Self { slot, text: link.ask(Request::new(slot, cmd("INFO"))).await? })
    }

    /// Empty if Redis does not report it.
    pub fn get(&self, name: &str) -> &str {
        let mut values =
            self.text.lines().filter_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
        values.next().unwrap_or_default()
    }
}

/// What each primary says of itself.
pub struct Survey {
    link: Arc<Link>,
    primaries: Vec<Info>,
}

impl Survey {
    pub async fn take(link: &Arc<Link>) -> anyhow::Result<Self> {
        let mut primaries = Vec::new();
        for slot in link.primaries().await? {
            primaries.push(Info::of(link, slot).await?);
        }
        let survey = Self { link: link.clone(), primaries };
        let is_old = |version: &str| {
            version
                .split('.')
                .next()
                .and_then(|major| major.parse().ok())
                .is_some_and(|major: u32| major < 7)
        };
        if survey.any("redis_mode", |mode| mode == "sentinel")
            || survey.any("server_mode", |mode| mode == "sentinel")
        {
            anyhow::bail!(
                "it is a Sentinel; use a URL such as redis+sentinel://host:26379/mymaster"
            );
        } else if !link.is_cluster() && survey.any("cluster_enabled", |enabled| enabled == "1") {
            anyhow::bail!("it is a Cluster node; start the URL with redis+cluster://");
        } else if survey.any("role", |role| role == "slave") {
            anyhow::bail!("it is a replica; name its primary");
        } else if survey.any("redis_version", is_old) {
            anyhow::bail!("it is older than 7.0");
        }
        Ok(survey)
    }

    pub fn has_replicas(&self) -> bool {
        !self.any("connected_slaves", |count| matches!(count, "" | "0"))
    }

    /// Everything that stops a start.
    pub fn faults(&self, options: &StoreOptions, record: &Record) -> Vec<String> {
        let needs_tag = self.link.is_cluster() && record.layout == Layout::Keyed;
        let checks = [
            (
                !options.allow_data_loss
                    && self.any("maxmemory_policy", |policy| policy != "noeviction"),
                "Redis may evict keys, and an evicted month reads as never checked in; set maxmemory-policy noeviction, or pass --allow-data-loss",
            ),
            (
                !options.allow_data_loss && self.any("aof_enabled", |enabled| enabled != "1"),
                "Redis has no append-only file, so a restart would lose check-ins; set appendonly yes, or pass --allow-data-loss",
            ),
            (
                needs_tag && !record.key_template.has_partition_tag(),
                "on Cluster, --key-template must have {<partition>} before <user> and before any other brace; move existing keys with dump and restore",
            ),
        ];
        checks.into_iter().filter(|&(fails, _)| fails).map(|(_, fault)| fault.to_owned()).collect()
    }

    /// What else stops a start on a Redis that has no record yet, and may be another program's.
    pub async fn first_start_faults(
        &self,
        options: &StoreOptions,
        record: &Record,
    ) -> Result<Vec<String>> {
        let (keys, mut key_count, mut misfits) = (Keys::new(record), 0, Vec::new());
        for &Info { slot, .. } in &self.primaries {
            key_count += self.link.ask::<u64>(Request::new(slot, cmd("DBSIZE"))).await?;
            // MGET would read these as empty months.
            for kind in ["hash", "list", "set", "zset"] {
                let scan = cmd("SCAN").arg(0).arg("COUNT").arg(1_000).arg("TYPE").arg(kind).take();
                let (_, sample): (u64, Vec<Vec<u8>>) =
                    self.link.ask(Request::new(slot, scan)).await?;
                let mut read_key = keys.reader();
                let month =
                    sample.iter().find(|key| matches!(read_key(key), Some(Found::Month(..))));
                misfits.extend(month.map(|key| (quoted(&String::from_utf8_lossy(key)), kind)));
            }
        }
        let mut faults = Vec::new();
        // Another daybit that is starting at this moment may have just written the only key.
        if key_count > 0 && options.time_zone.is_none() && self.link.record().await?.is_none() {
            faults.push("Redis already holds keys, and another program's days may not be UTC's; state their zone with --time-zone".to_owned());
        }
        if let Some((key, kind)) = misfits.first() {
            faults.push(format!("the key {key} fits --key-template but is a {kind}, not a bitmap; choose another template"));
        }
        Ok(faults)
    }

    fn any(&self, name: &str, test: impl Fn(&str) -> bool) -> bool {
        self.primaries.iter().any(|info| test(info.get(name)))
    }
}
