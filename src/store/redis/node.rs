//! The connections to one Redis process.

use std::{
    io,
    time::{Duration, Instant},
};

use deadpool_redis::{
    Connection, Manager, Pool, PoolError,
    redis::{
        ErrorKind, FromRedisValue, Pipeline, RedisError, RedisResult, ServerErrorKind, Value,
        aio::MultiplexedConnection, from_redis_value, pipe,
    },
};
use parking_lot::{Mutex, MutexGuard};

use super::{address::Host, discovery::SLOT_COUNT, info::Info, miss::Miss, replicas::Replicas};
use crate::store::Partition;

/// One of a node's connections, which is opened when it is first used.
#[derive(Clone, Copy)]
pub struct Lane(usize);

impl Lane {
    pub const MAIN: Self = Self(0);
    const COUNT: usize = 1 + Partition::COUNT;

    /// WAIT blocks its connection, so each partition's share of the slots has one to wait on.
    pub fn waiting(slot: u16) -> Self {
        Self(1 + usize::from(slot) * Partition::COUNT / usize::from(SLOT_COUNT))
    }
}

/// Connections are multiplexed, and each checkout costs a PING, so a lane keeps its own.
#[derive(Default)]
struct Held {
    connection: Mutex<Option<Connection>>,
    connecting: tokio::sync::Mutex<()>,
}

pub struct Node {
    pub host: Host,
    pool: Pool,
    lanes: [Held; Lane::COUNT],
    replicas: Mutex<Replicas>,
    /// It changes when another process takes over the address.
    replication_id: Mutex<String>,
}

impl Node {
    pub fn new(host: Host, manager: Manager) -> Self {
        let pool = Pool::builder(manager).max_size(Lane::COUNT).build();
        Self {
            host,
            pool: pool.expect("a pool without time-outs needs no runtime"),
            lanes: std::array::from_fn(|_| Held::default()),
            replicas: Mutex::default(),
            replication_id: Mutex::default(),
        }
    }

    pub fn replicas(&self) -> MutexGuard<'_, Replicas> {
        self.replicas.lock()
    }

    /// The reply to each command, or the first error among them.
    pub async fn send(&self, lane: Lane, commands: &Pipeline) -> RedisResult<Vec<Value>> {
        exchange(&mut self.connection(lane).await?, commands).await
    }

    /// Sends one command, and returns its reply once the replicas have what it wrote.
    pub async fn write(
        &self,
        lane: Lane,
        command: &Pipeline,
        stated_replicas: Option<u32>,
        patience: Duration,
    ) -> Result<Value, Miss> {
        let mut connection = self.connection(lane).await?;
        let mut wanted = stated_replicas.unwrap_or_else(|| self.replicas().to_wait_for());
        let mut commands = command.clone();
        let mut reply = None;
        loop {
            commands.cmd("WAIT").arg(wanted).arg((patience.as_millis() as u64).max(1));
            commands.cmd("INFO").arg("replication");
            let mut replies = exchange(&mut connection, &commands).await?;
            let info: Info = from_redis_value(replies.pop().unwrap_or_default())?;
            let confirmed: u32 = from_redis_value(replies.pop().unwrap_or_default())?;
            reply = reply.or(replies.pop());
            self.observe(&info)?;
            if confirmed < wanted {
                return Err(Miss::TooFewReplicas { primary: self.host.clone(), confirmed, wanted });
            }
            if stated_replicas.is_some() || self.replicas().have_write(confirmed, &info) {
                return Ok(reply.unwrap_or_default());
            }
            // A replica has just joined, or one that cannot be promoted was the quickest.
            wanted = confirmed + 1;
            commands.clear();
        }
    }

    /// For questions about the deployment. Whatever goes wrong, the next call connects afresh.
    pub async fn ask<T: FromRedisValue>(
        &self,
        commands: &Pipeline,
        patience: Duration,
    ) -> RedisResult<T> {
        let replies = tokio::time::timeout(patience, self.send(Lane::MAIN, commands)).await;
        let replies = replies.unwrap_or_else(|elapsed| Err(io::Error::from(elapsed).into()));
        Ok(from_redis_value(Value::Array(replies.inspect_err(|_| self.disconnect_all())?))?)
    }

    pub async fn replication(&self, patience: Duration) -> RedisResult<Info> {
        let (info,) = self.ask(pipe().cmd("INFO").arg("replication"), patience).await?;
        Ok(info)
    }

    /// Takes in its `INFO replication`, and fails unless it is still a primary.
    pub fn observe(&self, info: &Info) -> RedisResult<()> {
        // A failover behind one name leaves the open connections on the old primary.
        if info.is_replica() {
            self.disconnect_all();
            let kind = ErrorKind::Server(ServerErrorKind::ReadOnly);
            return Err(RedisError::from((
                kind,
                "this is a replica; name its primary",
                self.host.to_string(),
            )));
        }
        let mut known_id = self.replication_id.lock();
        if *known_id != info.get("master_replid") {
            if !known_id.is_empty() {
                self.disconnect_all();
            }
            *known_id = info.get("master_replid").to_owned();
        }
        self.replicas().observe(info, Instant::now());
        Ok(())
    }

    /// Closes a lane's connection for good, once the calls that are using it have ended.
    pub fn disconnect(&self, lane: Lane) {
        drop(self.lanes[lane.0].connection.lock().take().map(Connection::take));
    }

    fn disconnect_all(&self) {
        (0..Lane::COUNT).for_each(|index| self.disconnect(Lane(index)));
    }

    async fn connection(&self, lane: Lane) -> RedisResult<MultiplexedConnection> {
        let lane = &self.lanes[lane.0];
        let held = || lane.connection.lock().as_deref().cloned();
        if let Some(connection) = held() {
            return Ok(connection);
        }
        let _alone = lane.connecting.lock().await;
        if let Some(connection) = held() {
            return Ok(connection);
        }
        let pooled = Box::pin(self.pool.get()).await.map_err(|error| match error {
            PoolError::Backend(error) => error,
            other => io::Error::other(other.to_string()).into(),
        })?;
        let connection = MultiplexedConnection::clone(&pooled);
        *lane.connection.lock() = Some(pooled);
        Ok(connection)
    }
}

async fn exchange(
    connection: &mut MultiplexedConnection,
    commands: &Pipeline,
) -> RedisResult<Vec<Value>> {
    let replies = connection.send_packed_commands(commands, 0, commands.len()).await?;
    let checked = |reply| match reply {
        Value::ServerError(error) => Err(error.into()),
        reply => Ok(reply),
    };
    replies.into_iter().map(checked).collect()
}
