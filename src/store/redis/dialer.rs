//! How to connect to any host of one deployment.

use std::{sync::Arc, time::Duration};

use anyhow::Context;
use deadpool_redis::{
    Manager,
    redis::{
        AsyncConnectionConfig, Client, ClientTlsConfig, ConnectionAddr, ConnectionInfo,
        RedisConnectionInfo, RedisResult, TlsCertificates,
        io::tcp::{TcpSettings, socket2::TcpKeepalive},
    },
};

use super::{RedisOptions, address::Host, node::Node};

/// Firewalls and load balancers forget a connection that is idle for a few minutes, and say nothing.
const KEEPALIVE_AFTER: Duration = Duration::from_secs(30);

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
        let keepalive = TcpKeepalive::new().with_time(KEEPALIVE_AFTER);
        let tcp = TcpSettings::default().set_nodelay(true).set_keepalive(keepalive);
        let settings = settings.clone().set_tcp_settings(tcp);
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
        Ok(Arc::new(Node::new(host.clone(), manager)))
    }
}
