//! Gets a command to the primary of its slot, through failovers and cut connections, by a deadline.
//! Every command that daybit sends is safe to send twice.

use std::{
    io,
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use deadpool_redis::redis::{
    Cmd, ErrorKind, FromRedisValue, Pipeline, RedisResult, ServerErrorKind, Value, cmd,
    from_redis_value, pipe,
};
use parking_lot::RwLock;
use tokio::time::{Instant, sleep, timeout_at};

use super::{
    RedisOptions,
    address::{Address, Topology},
    discovery::{Discovery, Routes},
    miss::Miss,
    node::{Lane, Node},
    script::Script,
};
use crate::store::{Result, StoreError};

/// A demoted primary still answers reads, and a new replica causes no error, so daybit must ask.
const REDISCOVER_EVERY: Duration = Duration::from_millis(500);
const FIRST_PAUSE: Duration = Duration::from_millis(2);
const LONGEST_PAUSE: Duration = Duration::from_millis(100);

pub struct Request {
    slot: u16,
    commands: Pipeline,
    script: Option<&'static Script>,
    is_write: bool,
}

impl Request {
    pub fn new(slot: u16, command: Cmd) -> Self {
        let mut commands = Pipeline::with_capacity(1);
        commands.add_command(command);
        Self { slot, commands, script: None, is_write: false }
    }

    /// Names the script that the command runs, to be loaded where Redis lacks it.
    pub fn running(self, script: &'static Script) -> Self {
        Self { script: Some(script), ..self }
    }

    /// Makes it succeed only once the replicas have it. The command must write something each time
    /// that it is sent, since WAIT covers only what its own connection has written.
    pub fn writing(self) -> Self {
        Self { is_write: true, ..self }
    }
}

pub struct Link {
    pub timeout: Duration,
    topology: Topology,
    /// `redis.replicas`, which takes the place of each primary's own count.
    stated_replicas: Option<u32>,
    has_seen_replicas: AtomicBool,
    routes: RwLock<Routes>,
    discovery: tokio::sync::Mutex<Discovery>,
}

impl Link {
    pub fn new(
        address: &Address,
        options: &RedisOptions,
        timeout: Duration,
    ) -> anyhow::Result<Arc<Self>> {
        let link = Arc::new(Self {
            timeout,
            topology: address.topology.clone(),
            stated_replicas: options.replicas,
            has_seen_replicas: false.into(),
            routes: RwLock::default(),
            discovery: Discovery::new(address, options, timeout)?.into(),
        });
        tokio::spawn(follow_failovers(Arc::downgrade(&link)));
        Ok(link)
    }

    /// Whether a read can show a write that is still waiting for replicas. It can become true later.
    pub fn waits_for_replicas(&self) -> bool {
        match self.stated_replicas {
            Some(count) => count > 0,
            None => self.has_seen_replicas.load(Ordering::Relaxed),
        }
    }

    pub fn is_cluster(&self) -> bool {
        self.topology == Topology::Cluster
    }

    pub fn deadline(&self) -> Instant {
        Instant::now() + self.timeout
    }

    pub async fn ask<T: FromRedisValue>(&self, request: Request) -> Result<T> {
        from_redis_value(self.send(&request, self.deadline()).await?).map_err(StoreError::damaged)
    }

    pub async fn send(&self, request: &Request, deadline: Instant) -> Result<Value> {
        let (mut pause, mut cause) = (FIRST_PAUSE, StoreError::timed_out(""));
        loop {
            let mut reached = None;
            let miss = match timeout_at(deadline, self.attempt(request, &mut reached)).await {
                Ok(Ok(reply)) => return Ok(reply),
                Ok(Err(miss)) => miss,
                Err(_) => {
                    if let Some((node, lane)) = reached {
                        node.disconnect(lane);
                    }
                    return Err(cause);
                }
            };
            if let Some((node, lane)) = reached {
                self.recover(&miss, &node, lane);
            }
            cause = miss.to_error();
            if !miss.is_transient() {
                return Err(cause);
            }
            // A large slot moves for longer than any deadline, and the answers of other slots may
            // be waiting for this one.
            let has_waited_enough = miss.is_slot_moving() && pause == LONGEST_PAUSE;
            if has_waited_enough || Instant::now() + pause >= deadline {
                return Err(cause);
            }
            sleep(pause).await;
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
    }

    /// One slot of each primary.
    pub async fn primaries(&self) -> Result<Vec<u16>> {
        self.ask::<Value>(Request::new(0, cmd("PING"))).await?;
        let routes = self.routes.read();
        let is_first_of_node = |index: &usize| {
            routes[..*index].iter().all(|(_, earlier)| earlier.host != routes[*index].1.host)
        };
        Ok((0..routes.len())
            .filter(is_first_of_node)
            .map(|index| *routes[index].0.start())
            .collect())
    }

    async fn attempt(
        &self,
        request: &Request,
        reached: &mut Option<(Arc<Node>, Lane)>,
    ) -> std::result::Result<Value, Miss> {
        let node = match self.route(request.slot) {
            Some(node) => node,
            None => Box::pin(self.rediscover(request.slot)).await?,
        };
        let waits = request.is_write
            && self.stated_replicas.unwrap_or_else(|| node.replicas().to_wait_for()) > 0;
        let lane = if waits { Lane::waiting(request.slot) } else { Lane::MAIN };
        let (node, _) = &*reached.insert((node, lane));
        let send = async || {
            if !waits {
                return Ok(node.send(lane, &request.commands).await?.pop().unwrap_or_default());
            }
            let patience = self.timeout / 4;
            Box::pin(node.write(lane, &request.commands, self.stated_replicas, patience)).await
        };
        match (send().await, request.script) {
            (Err(Miss::Redis(error)), Some(script))
                if error.kind() == ErrorKind::Server(ServerErrorKind::NoScript) =>
            {
                let load = pipe().cmd("SCRIPT").arg("LOAD").arg(&script.source).clone();
                Box::pin(node.send(lane, &load)).await?;
                Box::pin(send()).await
            }
            (sent, _) => sent,
        }
    }

    fn route(&self, slot: u16) -> Option<Arc<Node>> {
        let routes = self.routes.read();
        routes.iter().find(|(slots, _)| slots.contains(&slot)).map(|(_, node)| node.clone())
    }

    /// Makes the next attempt connect afresh, or look for the primary again, if that could help.
    fn recover(&self, miss: &Miss, node: &Node, lane: Lane) {
        if miss.needs_new_connection() {
            node.disconnect(lane);
        }
        if miss.needs_new_route() {
            self.routes.write().retain(|(_, routed)| routed.host != node.host);
        }
    }

    async fn rediscover(&self, slot: u16) -> RedisResult<Arc<Node>> {
        let mut discovery = self.discovery.lock().await;
        // Whoever held the lock may have just found it.
        if self.route(slot).is_none() {
            self.adopt(discovery.routes().await?);
            if self.is_cluster() {
                discovery.distrust_guide();
            }
        }
        self.route(slot)
            .ok_or_else(|| io::Error::other(format!("no node serves slot {slot}")).into())
    }

    fn adopt(&self, routes: Routes) {
        if routes.iter().any(|(_, node)| node.replicas().to_wait_for() > 0) {
            self.has_seen_replicas.store(true, Ordering::Relaxed);
        }
        *self.routes.write() = routes;
    }
}

async fn follow_failovers(link: Weak<Link>) {
    loop {
        sleep(REDISCOVER_EVERY).await;
        let Some(link) = link.upgrade() else { return };
        let mut discovery = link.discovery.lock().await;
        match discovery.routes().await {
            Ok(routes) => link.adopt(routes),
            Err(error) if error.kind() == ErrorKind::Server(ServerErrorKind::ReadOnly) => {
                link.routes.write().clear()
            }
            // While nobody can say, the last known primaries are the best guess.
            Err(_) => {}
        }
    }
}
