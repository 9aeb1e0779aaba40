//! Finds out which process is the primary for each slot, and tells it of its replicas.
//!
//! The client library's Sentinel and Cluster connections are not used: their pools take no private
//! CA, keep a demoted primary, and resend writes for longer than a request may take.

use std::{
    collections::{HashMap, HashSet},
    ops::RangeInclusive,
    sync::Arc,
    time::{Duration, Instant},
};

use deadpool_redis::redis::RedisResult;
use futures_util::future::join_all;

use super::{
    RedisOptions,
    address::{Address, Host, Topology},
    cluster::{ClusterMap, Replica},
    dialer::Dialer,
    node::Node,
    replicas::Roster,
    sentinel,
    tls_names::TlsNames,
};

pub type Routes = Vec<(RangeInclusive<u16>, Arc<Node>)>;

pub const SLOT_COUNT: u16 = 16384;
const ALL_SLOTS: RangeInclusive<u16> = 0..=SLOT_COUNT - 1;

pub struct Discovery {
    topology: Topology,
    dialer: Dialer,
    /// Who can be asked: the Sentinels, or the Cluster's nodes. The last to answer comes first.
    guides: Vec<Arc<Node>>,
    seeds: Vec<Host>,
    nodes: HashMap<Host, Arc<Node>>,
    tls_names: TlsNames,
    /// The ids of Cluster nodes that have been replicas. Once promoted, they need one themselves.
    replica_ids: HashSet<String>,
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
        Ok(Self {
            topology: address.topology.clone(),
            dialer,
            guides,
            seeds: address.hosts.clone(),
            nodes: HashMap::new(),
            tls_names: TlsNames::new(address),
            replica_ids: HashSet::new(),
            patience: if address.topology == Topology::Single { timeout } else { timeout / 4 },
        })
    }

    /// Fails with READONLY if the primary turns out to be a replica.
    pub async fn routes(&mut self) -> RedisResult<Routes> {
        let mut attempts_left = self.guides.len();
        loop {
            let guide = self.guides[0].clone();
            let found = match self.topology.clone() {
                Topology::Single => self.only_primary(guide, Roster::default()).await,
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

    async fn only_primary(&self, primary: Arc<Node>, roster: Roster) -> RedisResult<Routes> {
        primary.observe(&primary.replication(self.patience).await?)?;
        primary.replicas().adopt(roster, Instant::now());
        Ok(vec![(ALL_SLOTS, primary)])
    }

    async fn ask_sentinel(&mut self, guide: &Node, primary_name: &str) -> RedisResult<Routes> {
        let (host, roster) = sentinel::ask(guide, primary_name, self.patience).await?;
        let is_in_doubt = roster.is_in_doubt;
        let primary = self.node(&host)?;
        let routes = self.only_primary(primary, roster).await?;
        self.nodes.retain(|known, _| *known == host);
        if is_in_doubt {
            self.distrust_guide();
        }
        Ok(routes)
    }

    async fn ask_cluster_node(&mut self, guide: &Node) -> RedisResult<Routes> {
        let map = ClusterMap::ask(guide, self.patience).await?;
        self.replica_ids.extend(map.replicas.iter().map(|replica| replica.id.clone()));
        let mut routes = Routes::new();
        let mut members = Vec::new();
        for range in map.ranges {
            let host = self.tls_names.host_of(&range.primary).await;
            let primary = self.node(&host)?;
            routes.push((range.slots, primary.clone()));
            if members.contains(&host) {
                continue;
            }
            members.push(host);
            let mut replicas = Vec::new();
            for replica in map.replicas.iter().filter(|one| one.primary_id == range.primary_id) {
                let host = self.tls_names.host_of(&replica.endpoint).await;
                replicas.push((replica, self.node(&host)?));
                if !replica.has_failed {
                    members.push(host);
                }
            }
            let mut roster = self.cluster_roster(&primary, &replicas).await;
            roster.has_any |= self.replica_ids.contains(&range.primary_id);
            primary.replicas().adopt(roster, Instant::now());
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

    async fn cluster_roster(&self, primary: &Node, replicas: &[(&Replica, Arc<Node>)]) -> Roster {
        let mut roster = Roster { has_any: !replicas.is_empty(), ..Roster::default() };
        let mut candidates = Vec::new();
        for (replica, node) in replicas {
            if replica.is_barred {
                roster.barred.push(replica.endpoint.host.clone());
            } else if !replica.has_failed {
                candidates.push(node);
            }
        }
        roster.promotable = candidates.len() as u32;
        // One that is still fetching its copy ranks below those that follow, in an election.
        if roster.promotable > 1 && primary.replicas().following() < roster.promotable {
            let asked = candidates.iter().map(|node| node.replication(self.patience));
            for info in join_all(asked).await.into_iter().flatten() {
                if info.get("master_link_status") == "down" {
                    roster.promotable -= 1;
                }
            }
        }
        roster
    }

    fn node(&mut self, host: &Host) -> RedisResult<Arc<Node>> {
        if !self.nodes.contains_key(host) {
            self.nodes.insert(host.clone(), self.dialer.node(host)?);
        }
        Ok(self.nodes[host].clone())
    }
}
