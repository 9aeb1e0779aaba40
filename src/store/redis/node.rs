//! The connections to one Redis process.

use std::sync::Arc;

use anyhow::Context;
use deadpool_redis::{
    Connection, Manager, Pool, PoolError,
    redis::{
        AsyncConnectionConfig, Client, ClientTlsConfig, ConnectionAddr, ConnectionInfo, Pipeline,
        RedisConnectionInfo, RedisResult, TlsCertificates, Value, aio::MultiplexedConnection,
        io::tcp::TcpSettings,
    },
};
use parking_lot::Mutex;

use super::{RedisOptions, address::Host};

/// Writes that wait for replicas have a connection of their own, since WAIT blocks it.
#[derive(Clone, Copy)]
pub enum Lane {
    Main,
    Waiting,
}

/// How to connect to any host of one deployment.
#[derive(Clone)]
pub struct Dialer(ConnectionInfo);

impl Dialer {
    pub fn new(settings: &ConnectionInfo, options: &RedisOptions) -> anyhow::Result<Self> {
        let read = |name: &str, path: &Option<std::path::PathBuf>| {
            let read = |path: &std::path::Path| {
                std::fs::read(path)
                    .with_context(|| format!("cannot read redis.{name} {}", path.display()))
            };
            path.as_deref().map(read).transpose()
        };
        let root_cert = read("ca_file", &options.ca_file)?;
        let client_cert = read("client_cert_file", &options.client_cert_file)?;
        let client_tls = match (client_cert, read("client_key_file", &options.client_key_file)?) {
            (Some(client_cert), Some(client_key)) => {
                Some(ClientTlsConfig { client_cert, client_key })
            }
            (None, None) => None,
            _ => anyhow::bail!("redis.client_cert_file and redis.client_key_file go together"),
        };
        let settings = settings.clone().set_tcp_settings(TcpSettings::default().set_nodelay(true));
        if root_cert.is_none() && client_tls.is_none() {
            return Ok(Self(settings));
        }
        let client = Client::build_with_tls(settings, TlsCertificates { client_tls, root_cert })
            .context("the [redis] certificate files need a rediss:// URL and PEM contents")?;
        Ok(Self(client.get_connection_info().clone()))
    }

    /// Sentinels share the transport, and have credentials of their own.
    pub fn for_sentinels(&self, options: &RedisOptions) -> Self {
        let mut login = RedisConnectionInfo::default();
        if let Some(username) = &options.sentinel_username {
            login = login.set_username(username);
        }
        if let Some(password) = &options.sentinel_password {
            login = login.set_password(password);
        }
        Self(self.0.clone().set_redis_settings(login))
    }

    pub fn node(&self, host: &Host) -> RedisResult<Arc<Node>> {
        let mut address = self.0.addr().clone();
        if let ConnectionAddr::Tcp(name, port) | ConnectionAddr::TcpTls { host: name, port, .. } =
            &mut address
        {
            (*name, *port) = (host.name.clone(), host.port);
        }
        // Each call has one deadline, which covers connecting and every retry.
        let config =
            AsyncConnectionConfig::new().set_connection_timeout(None).set_response_timeout(None);
        let manager = Manager::new_with_config(self.0.clone().set_addr(address), config)?;
        let pool = Pool::builder(manager)
            .max_size(2)
            .build()
            .expect("a pool without time-outs needs no runtime");
        Ok(Arc::new(Node {
            host: host.clone(),
            pool,
            lanes: Default::default(),
            connecting: Default::default(),
        }))
    }
}

pub struct Node {
    pub host: Host,
    pool: Pool,
    /// Connections are multiplexed, and each checkout costs a PING, so a lane keeps its own.
    lanes: [Mutex<Option<Connection>>; 2],
    connecting: tokio::sync::Mutex<()>,
}

impl Node {
    /// The reply to each command, or the first error among them.
    pub async fn send(&self, lane: Lane, commands: &Pipeline) -> RedisResult<Vec<Value>> {
        let mut connection = self.connection(lane).await?;
        let replies = connection.send_packed_commands(commands, 0, commands.len()).await?;
        let checked = |reply| match reply {
            Value::ServerError(error) => Err(error.into()),
            reply => Ok(reply),
        };
        replies.into_iter().map(checked).collect()
    }

    /// Closes a lane's connection for good, once the calls that are using it have ended.
    pub fn disconnect(&self, lane: Lane) {
        drop(self.lanes[lane as usize].lock().take().map(Connection::take));
    }

    async fn connection(&self, lane: Lane) -> RedisResult<MultiplexedConnection> {
        let held = || self.lanes[lane as usize].lock().as_deref().cloned();
        if let Some(connection) = held() {
            return Ok(connection);
        }
        let _alone = self.connecting.lock().await;
        if let Some(connection) = held() {
            return Ok(connection);
        }
        let pooled = Box::pin(self.pool.get()).await.map_err(|error| match error {
            PoolError::Backend(error) => error,
            other => std::io::Error::other(other.to_string()).into(),
        })?;
        let connection = MultiplexedConnection::clone(&pooled);
        *self.lanes[lane as usize].lock() = Some(pooled);
        Ok(connection)
    }
}
