//! What a Cluster node knows: the primary of each slot, and the replicas that could replace it.

use std::{collections::HashMap, ops::RangeInclusive, time::Duration};

use deadpool_redis::redis::{RedisResult, Value, from_redis_value, pipe};

use super::{address::Host, node::Node};

pub struct ClusterMap {
    pub ranges: Vec<SlotRange>,
    pub replicas: Vec<Replica>,
}

pub struct SlotRange {
    pub slots: RangeInclusive<u16>,
    pub primary_id: String,
    pub primary: Endpoint,
}

/// Where a node says that it is.
#[derive(Clone)]
pub struct Endpoint {
    pub host: Host,
    /// Its `cluster-announce-hostname`.
    pub hostname: Option<String>,
}

pub struct Replica {
    pub id: String,
    pub primary_id: String,
    pub endpoint: Endpoint,
    /// Most primaries agree that it is down. One node's suspicion does not count, since that node
    /// may be the one that is cut off.
    pub has_failed: bool,
    pub is_barred: bool,
}

impl ClusterMap {
    pub async fn ask(guide: &Node, patience: Duration) -> RedisResult<Self> {
        let mut questions = pipe();
        // Slots come last, so that replicas from after a failover never go with the old primary.
        questions.cmd("CLUSTER").arg("NODES").cmd("CLUSTER").arg("SLOTS");
        let (nodes, ranges): (String, Vec<Vec<Value>>) = guide.ask(&questions, patience).await?;
        let ranges = ranges.into_iter().map(|range| SlotRange::parse(range, &guide.host));
        Ok(Self {
            ranges: ranges.collect::<RedisResult<_>>()?,
            replicas: nodes.lines().filter_map(Replica::parse).collect(),
        })
    }
}

impl SlotRange {
    /// From `[first, last, [address, port, id, details], ...]`.
    fn parse(range: Vec<Value>, guide: &Host) -> RedisResult<Self> {
        let mut items = range.into_iter();
        let mut next_item = || items.next().unwrap_or_default();
        let slots = from_redis_value(next_item())?..=from_redis_value(next_item())?;
        let mut parts = from_redis_value::<Vec<Value>>(next_item())?.into_iter();
        let mut next_part = || parts.next().unwrap_or_default();
        let name: Option<String> = from_redis_value(next_part())?;
        let name = name.filter(|name| !name.is_empty()).unwrap_or_else(|| guide.name.clone());
        let host = Host { name, port: from_redis_value(next_part())? };
        let primary_id = from_redis_value(next_part())?;
        let mut details: HashMap<String, String> = from_redis_value(next_part())?;
        Ok(Self {
            slots,
            primary_id,
            primary: Endpoint { host, hostname: details.remove("hostname") },
        })
    }
}

impl Replica {
    /// From a line such as `<id> 10.0.0.2:6379@16379,hostname slave,nofailover <primary's id> ...`.
    fn parse(line: &str) -> Option<Self> {
        let [id, addresses, flags, primary_id] =
            *line.split(' ').collect::<Vec<_>>().first_chunk()?;
        let has_flag = |wanted: &str| flags.split(',').any(|flag| flag == wanted);
        if !has_flag("slave") {
            return None;
        }
        let (name, port) = addresses.split_once('@')?.0.rsplit_once(':')?;
        let hostname = addresses.split(',').nth(1).filter(|hostname| !hostname.is_empty());
        Some(Self {
            id: id.to_owned(),
            primary_id: primary_id.to_owned(),
            endpoint: Endpoint {
                host: Host { name: name.to_owned(), port: port.parse().ok()? },
                hostname: hostname.map(str::to_owned),
            },
            has_failed: has_flag("fail"),
            is_barred: has_flag("nofailover"),
        })
    }
}
