use std::{
    collections::HashMap,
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

    /// A replica that is in sync by the time that it is returned.
    pub async fn replica(&self, settings: &str) -> Self {
        let replica = Self::start(&format!("replicaof 127.0.0.1 {}\n{settings}", self.port)).await;
        replica.follows(self).await;
        replica
    }

    /// A Cluster node that serves every slot.
    pub async fn cluster_of_one(settings: &str) -> Self {
        let node =
            Self::start(&format!("cluster-enabled yes\ncluster-port {}\n{settings}", free_port()))
                .await;
        node.run::<()>("CLUSTER ADDSLOTSRANGE 0 16383");
        eventually("the cluster is up", async || {
            node.run::<String>("CLUSTER INFO").contains("cluster_state:ok")
        })
        .await;
        node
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

    /// Stops the process and leaves its connections open, as a machine that loses power does.
    pub fn freeze(&self, is_frozen: bool) {
        let process = self.child.as_ref().unwrap().id().to_string();
        let signal = if is_frozen { "-STOP" } else { "-CONT" };
        assert!(Command::new("kill").args([signal, &process]).status().unwrap().success());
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

    pub fn is_primary(&self) -> bool {
        let info = self.try_run::<String>(&["INFO", "replication"]);
        info.is_ok_and(|info| info.contains("role:master"))
    }

    /// Waits until the primary has heard this replica confirm a write.
    pub async fn follows(&self, primary: &Self) {
        let online = format!("port={},state=online,offset=", self.port);
        eventually("the replica follows its primary", async || {
            // Outside Cluster, a message goes to the replicas as a write does, and leaves no key.
            primary.run::<()>("PUBLISH tests hello");
            let info: String = primary.run("INFO replication");
            info.split_once(&online).is_some_and(|(_, offset)| !offset.starts_with('0'))
        })
        .await;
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

/// A primary, its replicas and three Sentinels.
pub struct Sentinels {
    pub nodes: Vec<Redis>,
    pub sentinels: Vec<Redis>,
}

impl Sentinels {
    /// With one replica.
    pub async fn start(down_after_ms: u32) -> Self {
        Self::with_replicas(down_after_ms, &[""]).await
    }

    /// `replicas` has the settings of each.
    pub async fn with_replicas(down_after_ms: u32, replicas: &[&str]) -> Self {
        let primary = Redis::start("").await;
        let mut nodes = join_all(replicas.iter().map(|settings| primary.replica(settings))).await;
        let settings = format!(
            "sentinel monitor main 127.0.0.1 {} 2\nsentinel down-after-milliseconds main {down_after_ms}\nsentinel failover-timeout main 3000",
            primary.port
        );
        let sentinels = join_all([(); 3].map(|()| Redis::sentinel(&settings))).await;
        nodes.insert(0, primary);
        Self { nodes, sentinels }
    }

    /// Waits until a failover is possible: each Sentinel knows the others, and every replica.
    pub async fn are_ready(&self) {
        for sentinel in &self.sentinels {
            eventually("the Sentinels know everyone", async || {
                let others: Vec<HashMap<String, String>> = sentinel.run("SENTINEL SENTINELS main");
                let replicas: Vec<HashMap<String, String>> = sentinel.run("SENTINEL REPLICAS main");
                let linked = replicas.iter().filter(|replica| {
                    replica["flags"] == "slave" && replica["master-link-status"] == "ok"
                });
                others.len() == 2 && linked.count() == self.nodes.len() - 1
            })
            .await;
        }
    }

    pub fn url(&self) -> String {
        let hosts: Vec<_> =
            self.sentinels.iter().map(|sentinel| format!("127.0.0.1:{}", sentinel.port)).collect();
        format!("redis+sentinel://{}/main", hosts.join(","))
    }
}

/// Three primaries, and then their replicas.
pub struct Cluster {
    pub nodes: Vec<Redis>,
}

impl Cluster {
    /// With a replica of each primary, or with none.
    pub async fn start(with_replicas: bool) -> Self {
        Self::with_replicas(if with_replicas { &[0, 1, 2] } else { &[] }, |_| String::new()).await
    }

    /// `primaries` has the index of each replica's primary, and `extra` gives each node's settings.
    pub async fn with_replicas(primaries: &[usize], extra: impl Fn(usize) -> String) -> Self {
        let timeout_ms = if primaries.is_empty() { 15_000 } else { 2_000 };
        let bus_ports: Vec<u16> = (0..3 + primaries.len()).map(|_| free_port()).collect();
        let settings: Vec<String> = bus_ports
            .iter()
            .enumerate()
            .map(|(index, port)| format!("cluster-enabled yes\ncluster-port {port}\ncluster-node-timeout {timeout_ms}\ncluster-replica-validity-factor 0\ncluster-allow-replica-migration no\nrepl-ping-replica-period 1\n{}", extra(index)))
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
        for (&primary, replica) in primaries.iter().zip(&nodes[3..]) {
            let id: String = nodes[primary].run("CLUSTER MYID");
            eventually("the replica knows its primary", async || {
                replica.try_run::<()>(&["CLUSTER", "REPLICATE", &id]).is_ok()
            })
            .await;
        }
        for (&primary, replica) in primaries.iter().zip(&nodes[3..]) {
            replica.follows(&nodes[primary]).await;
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
