//! What a Redis says of itself in INFO, which managed services allow where they block CONFIG.

use deadpool_redis::redis::{FromRedisValue, ParsingError, Value, cmd};

use super::{
    address::Host,
    link::{Link, Request},
};
use crate::store::Result;

pub struct Info(pub String);

/// A replica as its primary lists it.
pub struct ListedReplica {
    pub host: Host,
    /// How much of the primary's stream it has confirmed. 0 while it is loading its first copy.
    pub offset: u64,
    pub silent_seconds: u64,
}

impl Info {
    pub async fn of(link: &Link, slot: u16) -> Result<Self> {
        link.ask(Request::new(slot, cmd("INFO"))).await
    }

    /// Empty if Redis does not report it.
    pub fn get(&self, name: &str) -> &str {
        let mut values =
            self.0.lines().filter_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
        values.next().unwrap_or_default()
    }

    pub fn is_replica(&self) -> bool {
        self.get("role") == "slave"
    }

    /// From lines such as `slave0:ip=10.0.0.2,port=6379,state=online,offset=812,lag=0`.
    pub fn online_replicas(&self) -> Vec<ListedReplica> {
        let replica = |line: &str| {
            let (_, fields) = line.strip_prefix("slave")?.split_once(':')?;
            let field = |name: &str| {
                fields.split(',').find_map(|field| field.strip_prefix(name)?.strip_prefix('='))
            };
            if field("state")? != "online" {
                return None;
            }
            Some(ListedReplica {
                host: Host { name: field("ip")?.to_owned(), port: field("port")?.parse().ok()? },
                offset: field("offset")?.parse().ok()?,
                silent_seconds: field("lag")?.parse().ok()?,
            })
        };
        self.0.lines().filter_map(replica).collect()
    }

    /// Whether it counts replicas and does not describe them, as a proxy may.
    pub fn hides_replicas(&self) -> bool {
        !matches!(self.get("connected_slaves"), "" | "0") && !self.get("slave0").contains("lag=")
    }
}

impl FromRedisValue for Info {
    fn from_redis_value(value: Value) -> std::result::Result<Self, ParsingError> {
        String::from_redis_value(value).map(Self)
    }
}
