//! Redis URLs.

use std::{fmt, str::FromStr};

use deadpool_redis::redis::{ConnectionAddr, ConnectionInfo, IntoConnectionInfo};
use percent_encoding::percent_decode_str;

use crate::domain::Invalid;

const SENTINEL_PORT: u16 = 26379;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Host {
    pub name: String,
    pub port: u16,
}

impl fmt::Display for Host {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.name, self.port)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Topology {
    Single,
    Sentinel { primary_name: String },
    Cluster,
}

/// A parsed URL. It prints without its login.
#[derive(Clone)]
pub struct Address {
    pub(super) topology: Topology,
    pub(super) hosts: Vec<Host>,
    /// TLS, credentials and database, for any host.
    pub(super) settings: ConnectionInfo,
}

impl Address {
    pub(super) fn is_tls(&self) -> bool {
        matches!(self.settings.addr(), ConnectionAddr::TcpTls { .. })
    }
}

impl FromStr for Address {
    type Err = Invalid;

    fn from_str(url: &str) -> Result<Self, Invalid> {
        let invalid = |cause: &str| Invalid(format!("the Redis URL is not valid: {cause}"));
        let (scheme, rest) = url.split_once("://").unwrap_or_default();
        let (transport, kind) = scheme.split_once('+').unwrap_or((scheme, ""));
        if !matches!((transport, kind), ("redis" | "rediss", "" | "sentinel" | "cluster")) {
            return Err(invalid(
                "it must start with redis:// or rediss://, with +sentinel or +cluster before the colon for those",
            ));
        }
        let (credentials, rest) = rest.split_at(rest.rfind('@').map_or(0, |at| at + 1));
        let (hosts, mut path) = rest.split_once('/').unwrap_or((rest, ""));
        let topology = match kind {
            "" => Topology::Single,
            "cluster" => Topology::Cluster,
            _ => {
                let name;
                (name, path) = path.split_once('/').unwrap_or((path, ""));
                if name.is_empty() {
                    return Err(invalid(
                        "it must name the primary, as in redis+sentinel://host:26379/mymaster",
                    ));
                }
                Topology::Sentinel {
                    primary_name: percent_decode_str(name).decode_utf8_lossy().into(),
                }
            }
        };
        // The client library's own errors are left out, since they may quote the password.
        let parse = |host: &str| {
            let info =
                format!("{transport}://{credentials}{host}/{path}").into_connection_info().ok()?;
            let (ConnectionAddr::Tcp(name, port) | ConnectionAddr::TcpTls { host: name, port, .. }) =
                info.addr()
            else {
                return None;
            };
            let states_port = host.ends_with(&format!(":{port}"));
            let port = if kind == "sentinel" && !states_port { SENTINEL_PORT } else { *port };
            Some((Host { name: name.clone(), port }, info))
        };
        let parsed: Option<(Vec<_>, Vec<_>)> = hosts.split(',').map(parse).collect();
        let (hosts, mut settings) = parsed.ok_or_else(|| {
            invalid("check its host, port and database number, and percent-encode its password")
        })?;
        if topology == Topology::Single && hosts.len() > 1 {
            return Err(invalid("several hosts need redis+sentinel:// or redis+cluster://"));
        }
        Ok(Self { topology, hosts, settings: settings.swap_remove(0) })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hosts: Vec<String> = self.hosts.iter().map(Host::to_string).collect();
        let hosts = hosts.join(",");
        let transport = if self.is_tls() { "rediss" } else { "redis" };
        match &self.topology {
            Topology::Single => write!(out, "{transport}://{hosts}")?,
            Topology::Cluster => write!(out, "{transport}+cluster://{hosts}")?,
            Topology::Sentinel { primary_name } => {
                write!(out, "{transport}+sentinel://{hosts}/{primary_name}")?
            }
        }
        match self.settings.redis_settings().db() {
            0 => Ok(()),
            database => write!(out, "/{database}"),
        }
    }
}
