//! Finds out which process is the primary for each slot.
//!
//! The client library's Sentinel and Cluster connections are not used: their pools take no private
//! CA, keep a demoted primary, and resend writes for longer than a request may take.

use std::{collections::HashMap, io, ops::RangeInclusive, sync::Arc, time::Duration};

use deadpool_redis::redis::{
    Cmd, ErrorKind, FromRedisValue, RedisError, RedisResult, Value, cmd, from_redis_value, pipe,
};

use super::{
    RedisOptions,
    address::{Address, Host, Topology},
    node::{Dialer, Lane, Node},
};

pub type Routes = Vec<(RangeInclusive<u16>, Arc<Node>)>;

const ALL_SLOTS: RangeInclusive<u16> = 0..=16383;

pub struct Discovery {
    topology: Topology,
    dialer: Dialer,
    /// Who can be asked: the Sentinels, or the Cluster's nodes. The last to answer comes first.
    guides: Vec<Arc<Node>>,
    seeds: Vec<Host>,
    nodes: HashMap<Host, Arc<Node>>,
    /// How long one guide may take before the next is asked.
    patience: Duration,
}

impl Discovery {
    pub fn new(
        address: &Address,
        options: &RedisOptions,
        timeout: Duration,
    ) -> anyhow::Result<Self> {
        let dialer = Dialer::new(&address.settings, options)?;
        let guide_dialer = match address.topology {
            Topology::Sentinel { .. } => dialer.for_sentinels(options),
            _ => dialer.clone(),
        };
        let guides =
            address.hosts.iter().map(|host| guide_dialer.node(host)).collect::<RedisResult<_>>()?;
        let (topology, seeds) = (address.topology.clone(), address.hosts.clone());
        Ok(Self { topology, dialer, guides, seeds, nodes: HashMap::new(), patience: timeout / 4 })
    }

    pub async fn routes(&mut self) -> RedisResult<Routes> {
        let mut attempts_left = self.guides.len();
        loop {
            let guide = self.guides[0].clone();
            let found = match self.topology.clone() {
                Topology::Single => return Ok(vec![(ALL_SLOTS, guide)]),
                Topology::Sentinel { primary_name } => {
                    self.ask_sentinel(&guide, &primary_name).await
                }
                Topology::Cluster => self.ask_cluster_node(&guide).await,
            };
            attempts_left -= 1;
            if found.is_err() {
                self.distrust_guide();
            }
            if found.is_ok() || attempts_left == 0 {
                return found;
            }
        }
    }

    /// Asks another guide next time, since this one may be down or behind.
    pub fn distrust_guide(&mut self) {
        self.guides.rotate_left(1);
    }

    async fn ask_sentinel(&mut self, sentinel: &Node, primary_name: &str) -> RedisResult<Routes> {
        let found: Option<(String, u16)> = self
            .ask(sentinel, cmd("SENTINEL").arg("GET-MASTER-ADDR-BY-NAME").arg(primary_name))
            .await?;
        let (name, port) = found.ok_or_else(|| {
            let detail = format!("{primary_name:?} at {}", sentinel.host);
            RedisError::from((
                ErrorKind::MasterNameNotFoundBySentinel,
                "Sentinel knows no such primary",
                detail,
            ))
        })?;
        let primary = self.node(Host { name, port })?;
        let role: Vec<Value> = self.ask(&primary, &cmd("ROLE")).await?;
        if role.first() != Some(&Value::BulkString(b"master".to_vec())) {
            return Err(
                io::Error::other(format!("{} is no longer the primary", primary.host)).into()
            );
        }
        self.nodes.retain(|host, _| *host == primary.host);
        Ok(vec![(ALL_SLOTS, primary)])
    }

    async fn ask_cluster_node(&mut self, guide: &Node) -> RedisResult<Routes> {
        let ranges: Vec<Vec<Value>> = self.ask(guide, cmd("CLUSTER").arg("SLOTS")).await?;
        let (mut routes, mut members) = (Routes::new(), Vec::new());
        for range in ranges {
            let mut items = range.into_iter();
            let mut next_slot = || from_redis_value::<u16>(items.next().unwrap_or_default());
            let slots = next_slot()?..=next_slot()?;
            // The primary comes first, then its replicas.
            for (rank, member) in items.enumerate() {
                let mut parts = from_redis_value::<Vec<Value>>(member)?.into_iter();
                let name: Option<String> = from_redis_value(parts.next().unwrap_or_default())?;
                let name =
                    name.filter(|name| !name.is_empty()).unwrap_or_else(|| guide.host.name.clone());
                let host = Host { name, port: from_redis_value(parts.next().unwrap_or_default())? };
                if rank == 0 {
                    routes.push((slots.clone(), self.node(host.clone())?));
                }
                members.push(host);
            }
        }
        // Any member can guide from now on, even if every host in the URL goes away.
        self.guides
            .retain(|guide| members.contains(&guide.host) || self.seeds.contains(&guide.host));
        self.nodes.retain(|host, _| members.contains(host));
        for host in members {
            if self.guides.iter().all(|guide| guide.host != host) {
                self.guides.push(self.dialer.node(&host)?);
            }
        }
        Ok(routes)
    }

    fn node(&mut self, host: Host) -> RedisResult<Arc<Node>> {
        if !self.nodes.contains_key(&host) {
            self.nodes.insert(host.clone(), self.dialer.node(&host)?);
        }
        Ok(self.nodes[&host].clone())
    }

    async fn ask<T: FromRedisValue>(&self, node: &Node, command: &Cmd) -> RedisResult<T> {
        let mut commands = pipe();
        commands.add_command(command.clone());
        let replies = tokio::time::timeout(self.patience, node.send(Lane::Main, &commands)).await;
        let replies = replies.unwrap_or_else(|elapsed| Err(io::Error::from(elapsed).into()));
        let reply = replies.inspect_err(|_| node.disconnect(Lane::Main))?.pop().unwrap_or_default();
        Ok(from_redis_value(reply)?)
    }
}
