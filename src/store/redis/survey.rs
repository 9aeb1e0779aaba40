//! Whether a Redis is safe to keep check-ins in, and whether a write could succeed there.

use std::sync::Arc;

use deadpool_redis::redis::{Cmd, Value, cmd};

use super::{
    info::Info,
    keys::{Found, Keys, OWN_PREFIX},
    link::{Link, Request},
    miss::REFUSED,
    other_months,
};
use crate::{
    domain::quoted,
    store::{Layout, Purpose, Record, Result, StoreOptions},
};

/// Touches its keys as a commit would, and writes nothing.
const TRIAL_SCRIPT: &str = "#!lua flags=no-writes
if not redis.acl_check_cmd('SET', KEYS[1], '') then
  return redis.error_reply('NOPERM the Redis user may not write')
end
return redis.call('EXISTS', unpack(KEYS))";
/// Enough that a proxy would have them on several shards.
const TRIAL_KEYS: usize = 16;

/// What each primary says of itself.
pub struct Survey {
    link: Arc<Link>,
    /// One of each primary.
    slots: Vec<u16>,
    primaries: Vec<Info>,
}

impl Survey {
    pub async fn take(link: &Arc<Link>) -> anyhow::Result<Self> {
        let slots = link.primaries().await?;
        let mut primaries = Vec::new();
        for &slot in &slots {
            primaries.push(Info::of(link, slot).await?);
        }
        let survey = Self { link: link.clone(), slots, primaries };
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
        } else if survey.any("redis_version", is_old) {
            anyhow::bail!("it is older than 7.0");
        }
        Ok(survey)
    }

    /// Everything that stops a start. `recorded` is what Redis holds, and `record` what it will.
    pub async fn faults(
        &self,
        options: &StoreOptions,
        purpose: Purpose,
        recorded: Option<&Record>,
        record: &Record,
    ) -> Result<Vec<String>> {
        let mut faults = Vec::new();
        if purpose != Purpose::Read {
            faults.extend(self.ways_to_lose_data(options));
            faults.extend(self.obstacles_to_writing().await?);
        }
        let is_keyed = record.layout == Layout::Keyed;
        if self.link.is_cluster() && is_keyed && !record.key_template.has_partition_tag() {
            faults.push("on Cluster, --key-template must have {<partition>} before <user> and before any other brace; move existing keys with dump and restore".to_owned());
        }
        if recorded.is_none() {
            faults.extend(self.first_start_faults(options, record).await?);
        }
        let template_is_new = match recorded {
            Some(old) => is_keyed && options.reconfigure && old.key_template != record.key_template,
            None => true,
        };
        if template_is_new && !options.ignore_other_months {
            faults.extend(other_months::fault(&self.link, &self.slots, recorded, record).await?);
        }
        Ok(faults)
    }

    fn ways_to_lose_data(&self, options: &StoreOptions) -> Vec<String> {
        let mut faults = Vec::new();
        if self.any("maxmemory_policy", |policy| !matches!(policy, "noeviction" | "")) {
            faults.push("Redis may evict keys, after which a day or an idempotency key would pay twice; set maxmemory-policy noeviction".to_owned());
        }
        if !options.allow_data_loss && self.any("aof_enabled", |enabled| enabled != "1") {
            faults.push("Redis has no append-only file, so a restart would lose check-ins; set appendonly yes, or pass --allow-data-loss".to_owned());
        }
        faults
    }

    /// Tries what a write needs, since a proxy in front of Redis does not say what it lacks.
    async fn obstacles_to_writing(&self) -> Result<Vec<String>> {
        let mut faults = Vec::new();
        if self.link.waits_for_replicas()
            && let Some(refusal) = self.refusal_of(cmd("WAIT").arg(0).arg(1).take()).await?
        {
            faults.push(format!("Redis has replicas but refuses WAIT, so no write could be confirmed ({refusal}); allow WAIT, or set redis.replicas = 0 and accept that a failover loses the last writes"));
        }
        // On Cluster a call stays in one slot, and this tag's is the first.
        let tag = if self.link.is_cluster() { "{06S}" } else { "" };
        let mut trial = cmd("EVAL");
        trial.arg(TRIAL_SCRIPT).arg(TRIAL_KEYS);
        for number in 0..TRIAL_KEYS {
            trial.arg(format!("{OWN_PREFIX}{tag}{number}:trial"));
        }
        match self.refusal_of(trial).await? {
            Some(refusal) if refusal.to_lowercase().contains("slot") => faults.push(format!("Redis is sharded behind this address, and refuses a script whose keys are in several slots ({refusal}); use its Cluster endpoint with redis+cluster://, or a database that is not sharded")),
            Some(refusal) => faults.push(format!("Redis refuses a script such as every write needs ({refusal}); let daybit's user run scripts, and write the keys daybit:*")),
            None => {}
        }
        Ok(faults)
    }

    async fn refusal_of(&self, command: Cmd) -> Result<Option<String>> {
        match self.link.ask::<Value>(Request::new(0, command)).await {
            Ok(_) => Ok(None),
            Err(error) if error.reason == REFUSED => Ok(Some(error.detail)),
            Err(error) => Err(error),
        }
    }

    /// What else stops a start on a Redis that has no record yet, and may be another program's.
    async fn first_start_faults(
        &self,
        options: &StoreOptions,
        record: &Record,
    ) -> Result<Vec<String>> {
        let (keys, mut key_count, mut misfits) = (Keys::new(record), 0, Vec::new());
        for &slot in &self.slots {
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
