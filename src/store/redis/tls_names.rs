//! A Cluster redirects to addresses, but its certificates are usually for names.

use std::{collections::HashMap, net::IpAddr};

use super::{
    address::{Address, Host},
    cluster::Endpoint,
};

pub struct TlsNames {
    /// The URL's hosts that are names. Empty without TLS.
    named_in_url: Vec<Host>,
    /// For each address met, the name in the URL that leads to it, if one does.
    by_address: HashMap<IpAddr, Option<String>>,
}

impl TlsNames {
    pub fn new(address: &Address) -> Self {
        let is_named = |host: &&Host| address.is_tls() && host.name.parse::<IpAddr>().is_err();
        let named_in_url = address.hosts.iter().filter(is_named).cloned().collect();
        Self { named_in_url, by_address: HashMap::new() }
    }

    /// The host to connect to. A URL of addresses shows that the certificates are for addresses.
    pub async fn host_of(&mut self, endpoint: &Endpoint) -> Host {
        let Endpoint { host, hostname } = endpoint.clone();
        let name = match (host.name.parse(), hostname) {
            _ if self.named_in_url.is_empty() => None,
            (Err(_), _) => None,
            (Ok(_), Some(hostname)) => Some(hostname),
            (Ok(address), None) => self.name_in_url(address).await,
        };
        Host { name: name.unwrap_or(host.name), port: host.port }
    }

    /// Some services put every node at one address, and announce no name.
    async fn name_in_url(&mut self, address: IpAddr) -> Option<String> {
        if let Some(known) = self.by_address.get(&address) {
            return known.clone();
        }
        let mut name = None;
        for host in &self.named_in_url {
            let mut found = tokio::net::lookup_host((host.name.as_str(), host.port)).await.ok()?;
            if found.any(|socket| socket.ip() == address) {
                name = Some(host.name.clone());
                break;
            }
        }
        self.by_address.insert(address, name.clone());
        name
    }
}
