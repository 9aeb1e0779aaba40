use tempfile::TempDir;

use super::{Cluster, Redis, Sentinels};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Embedded,
    Redis,
    Packed,
    Sentinel,
    Cluster,
    PackedCluster,
}

/// An empty store of one kind.
pub struct Store {
    pub kind: Kind,
    /// What to pass as `--store`.
    pub location: String,
    /// Every Redis process that it has, the primaries first.
    pub nodes: Vec<Redis>,
    folder: TempDir,
}

impl Store {
    pub async fn new(kind: Kind) -> Self {
        let folder = TempDir::new().unwrap();
        let (location, nodes) = match kind {
            Kind::Embedded => (folder.path().display().to_string(), Vec::new()),
            Kind::Redis | Kind::Packed => {
                let redis = Redis::start("").await;
                (redis.url(), vec![redis])
            }
            Kind::Sentinel => {
                let group = Sentinels::start(30_000).await;
                (group.url(), group.nodes.into_iter().chain(group.sentinels).collect())
            }
            Kind::Cluster | Kind::PackedCluster => {
                let cluster = Cluster::start(false).await;
                (cluster.url(), cluster.nodes)
            }
        };
        Self { kind, location, nodes, folder }
    }

    pub async fn embedded() -> Self {
        Self::new(Kind::Embedded).await
    }

    pub fn layout(&self) -> &'static str {
        if matches!(self.kind, Kind::Packed | Kind::PackedCluster) { "packed" } else { "keyed" }
    }

    /// The lines of a configuration file that name it.
    pub fn settings(&self) -> String {
        format!("store = {:?}\nlayout = {:?}", self.location, self.layout())
    }

    pub fn folder(&self) -> &std::path::Path {
        self.folder.path()
    }
}
