use std::{
    fs,
    process::{Child, Command, Stdio},
};

use deadpool_redis::redis::{self, FromRedisValue, RedisResult};
use futures_util::future::join_all;
use tempfile::TempDir;

use super::{eventually, free_port};

/// `REDIS_SERVER` names another binary, such as valkey-server.
pub struct Redis {
    pub port: u16,
    folder: TempDir,
    mode: &'static [&'static str],
    child: Option<Child>,
}

impl Redis {
    /// `settings` are lines of redis.conf, on top of a safe set-up.
    pub async fn start(settings: &str) -> Self {
        let safe = "appendonly yes\nsave \"\"\nrepl-diskless-sync-delay 0";
        Self::launch(&format!("{safe}\n{settings}"), &[]).await
    }

    pub async fn sentinel(settings: &str) -> Self {
        Self::launch(settings, &["--sentinel"]).await
    }

    async fn launch(settings: &str, mode: &'static [&'static str]) -> Self {
        let (port, folder) = (free_port(), TempDir::new().unwrap());
        fs::write(
            folder.path().join("redis.conf"),
            format!("bind 127.0.0.1\nport {port}\n{settings}\n"),
        )
        .unwrap();
        let mut redis = Self { port, folder, mode, child: None };
        redis.revive().await;
        redis
    }

    pub fn url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.port)
    }

    pub fn kill(&mut self) {
        if let Some(mut child) = self.child.take() {
            child.kill().unwrap();
            child.wait().unwrap();
        }
    }

    pub async fn revive(&mut self) {
        let binary = std::env::var("REDIS_SERVER").unwrap_or("redis-server".into());
        let mut command = Command::new(binary);
        command
            .arg(self.folder.path().join("redis.conf"))
            .args(self.mode)
            .current_dir(&self.folder)
            .stdout(Stdio::null());
        self.child =
            Some(command.spawn().expect("redis-server is needed; scripts/test installs it"));
        eventually("Redis answers", async || {
            self.try_run::<String>(&["PING"])
                .map_or_else(|error| error.code() == Some("NOAUTH"), |_| true)
        })
        .await;
    }

    pub fn try_run<T: FromRedisValue>(&self, words: &[impl AsRef<[u8]>]) -> RedisResult<T> {
        let mut command = redis::Cmd::new();
        for word in words {
            command.arg(word.as_ref());
        }
        command.query(&mut redis::Client::open(self.url())?.get_connection()?)
    }

    #[track_caller]
    pub fn run<T: FromRedisValue>(&self, line: &str) -> T {
        self.try_run(&line.split(' ').collect::<Vec<_>>()).unwrap()
    }

    pub fn keys(&self) -> Vec<String> {
        let mut keys: Vec<String> = self.run("KEYS *");
        keys.sort();
        keys
    }

    pub async fn has_synced_replicas(&self, count: usize) {
        eventually("the replicas are in sync", async || {
            self.run::<String>("INFO replication").matches("state=online").count() == count
        })
        .await;
    }
}

impl Drop for Redis {
    fn drop(&mut self) {
        self.kill();
    }
}

/// A primary, its replica and three Sentinels.
pub struct Sentinels {
    pub nodes: [Redis; 2],
    pub sentinels: Vec<Redis>,
}

impl Sentinels {
    pub async fn start(down_after_ms: u32) -> Self {
        let primary = Redis::start("").await;
        let replica = Redis::start(&format!("replicaof 127.0.0.1 {}", primary.port)).await;
        primary.has_synced_replicas(1).await;
        let settings = format!(
            "sentinel monitor main 127.0.0.1 {} 2\nsentinel down-after-milliseconds main {down_after_ms}\nsentinel failover-timeout main 3000",
            primary.port
        );
        let sentinels = join_all([(); 3].map(|()| Redis::sentinel(&settings))).await;
        Self { nodes: [primary, replica], sentinels }
    }

    pub fn url(&self) -> String {
        let hosts: Vec<_> =
            self.sentinels.iter().map(|sentinel| format!("127.0.0.1:{}", sentinel.port)).collect();
        format!("redis+sentinel://{}/main", hosts.join(","))
    }
}

/// Three primaries and then, if asked for, a replica of each.
pub struct Cluster {
    pub nodes: Vec<Redis>,
}

impl Cluster {
    pub async fn start(with_replicas: bool) -> Self {
        let timeout_ms = if with_replicas { 2_000 } else { 15_000 };
        let bus_ports: Vec<u16> =
            (0..if with_replicas { 6 } else { 3 }).map(|_| free_port()).collect();
        let settings: Vec<String> = bus_ports
            .iter()
            .map(|port| format!("cluster-enabled yes\ncluster-port {port}\ncluster-node-timeout {timeout_ms}\ncluster-replica-validity-factor 0"))
            .collect();
        let nodes = join_all(settings.iter().map(|settings| Redis::start(settings))).await;
        for (index, (node, range)) in
            nodes.iter().zip(["0 5460", "5461 10922", "10923 16383"]).enumerate()
        {
            node.run::<()>(&format!("CLUSTER SET-CONFIG-EPOCH {}", index + 1));
            node.run::<()>(&format!("CLUSTER ADDSLOTSRANGE {range}"));
        }
        for (index, node) in nodes.iter().enumerate() {
            for (earlier, bus_port) in nodes[..index].iter().zip(&bus_ports) {
                node.run::<()>(&format!("CLUSTER MEET 127.0.0.1 {} {bus_port}", earlier.port));
            }
        }
        for (primary, replica) in nodes.iter().zip(&nodes[3..]) {
            let id: String = primary.run("CLUSTER MYID");
            eventually("the replica knows its primary", async || {
                replica.try_run::<()>(&["CLUSTER", "REPLICATE", &id]).is_ok()
            })
            .await;
            primary.has_synced_replicas(1).await;
        }
        for node in &nodes {
            eventually("the cluster is up", async || {
                let replicas_known = node.run::<String>("CLUSTER NODES").matches("slave").count();
                node.run::<String>("CLUSTER INFO").contains("cluster_state:ok")
                    && replicas_known == nodes.len() - 3
            })
            .await;
        }
        Self { nodes }
    }

    /// It names one node, from which the rest must be found.
    pub fn url(&self) -> String {
        format!("redis+cluster://127.0.0.1:{}", self.nodes[0].port)
    }
}
