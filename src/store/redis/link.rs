//! Gets a command to the primary of its slot, through failovers and cut connections, by a deadline.
//! Every command that daybit sends is safe to send twice.

use std::{
    io,
    sync::{Arc, Weak},
    time::Duration,
};

use deadpool_redis::redis::{
    Cmd, ErrorKind, FromRedisValue, Pipeline, RedisError, RedisResult, ServerErrorKind, Value, cmd,
    from_redis_value, pipe,
};
use parking_lot::RwLock;
use tokio::time::{Instant, sleep, timeout_at};

use super::{
    RedisOptions,
    address::{Address, Topology},
    discovery::{Discovery, Routes},
    node::{Lane, Node},
    script::Script,
};
use crate::store::{Result, StoreError};

/// A demoted primary still answers reads, so waiting for an error would mean stale calendars.
const REDISCOVER_EVERY: Duration = Duration::from_millis(500);
const FIRST_PAUSE: Duration = Duration::from_millis(2);
const LONGEST_PAUSE: Duration = Duration::from_millis(100);

pub struct Request {
    slot: u16,
    commands: Pipeline,
    script: Option<&'static Script>,
    replicas: u32,
}

impl Request {
    pub fn new(slot: u16, command: Cmd) -> Self {
        let mut commands = Pipeline::with_capacity(2);
        commands.add_command(command);
        Self { slot, commands, script: None, replicas: 0 }
    }

    /// Names the script that the command runs, to be loaded where Redis lacks it.
    pub fn running(self, script: &'static Script) -> Self {
        Self { script: Some(script), ..self }
    }

    /// Makes it a write, which succeeds only once this many replicas have it.
    pub fn writing(mut self, replicas: u32, link: &Link) -> Self {
        if replicas > 0 {
            let patience_ms = (link.timeout.as_millis() as u64 / 4).max(1);
            self.commands.cmd("WAIT").arg(replicas).arg(patience_ms);
        }
        Self { replicas, ..self }
    }

    fn lane(&self) -> Lane {
        if self.replicas > 0 { Lane::Waiting } else { Lane::Main }
    }
}

/// Why one attempt failed.
enum Miss {
    Redis(RedisError),
    TooFewReplicas,
}

impl From<RedisError> for Miss {
    fn from(error: RedisError) -> Self {
        Self::Redis(error)
    }
}

pub struct Link {
    pub timeout: Duration,
    topology: Topology,
    routes: RwLock<Routes>,
    discovery: tokio::sync::Mutex<Discovery>,
}

impl Link {
    pub fn new(
        address: &Address,
        options: &RedisOptions,
        timeout: Duration,
    ) -> anyhow::Result<Arc<Self>> {
        let discovery = Discovery::new(address, options, timeout)?.into();
        let topology = address.topology.clone();
        let link = Arc::new(Self { timeout, topology, routes: RwLock::default(), discovery });
        if link.topology != Topology::Single {
            tokio::spawn(follow_failovers(Arc::downgrade(&link)));
        }
        Ok(link)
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
            let attempt = timeout_at(deadline, self.attempt(request, &mut reached)).await;
            let is_broken = match &attempt {
                Ok(Ok(_)) | Ok(Err(Miss::TooFewReplicas)) => false,
                Ok(Err(Miss::Redis(error))) => is_transient(error) && !is_redirection(error),
                Err(_) => true,
            };
            if let Some(node) = reached.filter(|_| is_broken) {
                node.disconnect(request.lane());
            }
            cause = match attempt {
                Ok(Ok(reply)) => return Ok(reply),
                Err(_) => return Err(cause),
                Ok(Err(Miss::TooFewReplicas)) => {
                    StoreError::new("too few replicas confirmed the write in time", "")
                }
                Ok(Err(Miss::Redis(error))) if matches!(error.code(), Some("ASK" | "TRYAGAIN")) => {
                    StoreError::new("the store is moving a slot that this call needs", error)
                }
                Ok(Err(Miss::Redis(error))) if is_transient(&error) => StoreError::timed_out(error),
                Ok(Err(Miss::Redis(error))) if error.code() == Some("OOM") => {
                    return Err(StoreError::new("the store is out of memory", error));
                }
                Ok(Err(Miss::Redis(error))) => {
                    return Err(StoreError::new("the store refused the call", error));
                }
            };
            if Instant::now() + pause >= deadline {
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
        reached: &mut Option<Arc<Node>>,
    ) -> std::result::Result<Value, Miss> {
        let node = match self.route(request.slot) {
            Some(node) => node,
            None => Box::pin(self.rediscover(request.slot)).await?,
        };
        let node = reached.insert(node);
        let mut sent = node.send(request.lane(), &request.commands).await;
        if let (Err(error), Some(script)) = (&sent, request.script)
            && error.kind() == ErrorKind::Server(ServerErrorKind::NoScript)
        {
            let load = pipe().cmd("SCRIPT").arg("LOAD").arg(&script.source).clone();
            Box::pin(node.send(request.lane(), &load)).await?;
            sent = Box::pin(node.send(request.lane(), &request.commands)).await;
        }
        let mut replies =
            sent.inspect_err(|error| self.forget_route_after(error, node))?.into_iter();
        let reply = replies.next().unwrap_or_default();
        match replies.next() {
            Some(Value::Int(confirmed)) if confirmed < request.replicas.into() => {
                Err(Miss::TooFewReplicas)
            }
            _ => Ok(reply),
        }
    }

    fn route(&self, slot: u16) -> Option<Arc<Node>> {
        let routes = self.routes.read();
        routes.iter().find(|(slots, _)| slots.contains(&slot)).map(|(_, node)| node.clone())
    }

    fn forget_route_after(&self, error: &RedisError, node: &Node) {
        if is_transient(error) {
            self.routes.write().retain(|(_, routed)| routed.host != node.host);
        }
    }

    async fn rediscover(&self, slot: u16) -> RedisResult<Arc<Node>> {
        let mut discovery = self.discovery.lock().await;
        // Whoever held the lock may have just found it.
        if self.route(slot).is_none() {
            let routes = discovery.routes().await?;
            *self.routes.write() = routes;
            if self.is_cluster() {
                discovery.distrust_guide();
            }
        }
        self.route(slot)
            .ok_or_else(|| io::Error::other(format!("no node serves slot {slot}")).into())
    }
}

async fn follow_failovers(link: Weak<Link>) {
    loop {
        sleep(REDISCOVER_EVERY).await;
        let Some(link) = link.upgrade() else { return };
        // While nobody can say, the last known primaries are the best guess.
        if let Ok(routes) = link.discovery.lock().await.routes().await {
            *link.routes.write() = routes;
        }
    }
}

fn is_redirection(error: &RedisError) -> bool {
    use ServerErrorKind::{Ask, ClusterDown, Moved, TryAgain};
    matches!(error.kind(), ErrorKind::Server(Moved | Ask | TryAgain | ClusterDown))
}

/// Whether the same command may succeed a moment later, perhaps on another node.
fn is_transient(error: &RedisError) -> bool {
    use ServerErrorKind::{BusyLoading, MasterDown, NoScript, ReadOnly};
    is_redirection(error)
        || error.is_io_error()
        || matches!(error.kind(), ErrorKind::Server(BusyLoading | MasterDown | ReadOnly | NoScript))
        || matches!(error.code(), Some("UNBLOCKED" | "BUSY"))
}
