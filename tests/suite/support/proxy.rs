use std::{sync::Arc, time::Duration};

use futures_util::FutureExt;
use parking_lot::Mutex;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
};

/// daybit asks this twice a second, whatever it is asked itself.
const POLL: &[u8] = b"*2\r\n$4\r\nINFO\r\n$11\r\nreplication\r\n";

#[derive(Default)]
struct State {
    port: u16,
    hides_cluster: bool,
    sent: Vec<u8>,
    round_trips: usize,
    is_frozen: bool,
    holds_commits: bool,
    is_holding_bytes: bool,
    commits_to_cut: usize,
}

/// Stands between daybit and Redis, to watch the link or break it.
pub struct Proxy {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Proxy {
    pub async fn to(port: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let state = Arc::new(Mutex::new(State { port, ..State::default() }));
        let proxy = Self {
            url: format!("redis://{}", listener.local_addr().unwrap()),
            state: state.clone(),
        };
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(relay(client, state.clone()));
            }
        });
        proxy
    }

    pub fn settings(&self) -> String {
        format!("store = {:?}\ntime_zone = \"UTC\"", self.url)
    }

    /// What Redis has been sent since the last call, and in how many round trips.
    pub fn take_traffic(&self) -> (String, usize) {
        let mut state = self.state.lock();
        (
            String::from_utf8_lossy(&std::mem::take(&mut state.sent)).into(),
            std::mem::take(&mut state.round_trips),
        )
    }

    /// Sends new connections elsewhere and leaves the open ones, as a change in DNS does.
    pub fn repoint(&self, port: u16) {
        self.state.lock().port = port;
    }

    /// Makes a Cluster node pass for a single server, as some managed services do.
    pub fn hide_cluster(&self) {
        self.state.lock().hides_cluster = true;
    }

    /// While frozen, nothing gets through and nothing is closed.
    pub fn freeze(&self, is_frozen: bool) {
        self.state.lock().is_frozen = is_frozen;
    }

    /// Holds back users' commits, and lets their reads through.
    pub fn hold_commits(&self, holds: bool) {
        self.state.lock().holds_commits = holds;
    }

    pub fn is_holding_bytes(&self) -> bool {
        self.state.lock().is_holding_bytes
    }

    /// Lets the next commit reach Redis, and closes the connection in place of its reply.
    pub fn cut_next_commit(&self) {
        self.state.lock().commits_to_cut += 1;
    }

    pub fn has_made_its_cuts(&self) -> bool {
        self.state.lock().commits_to_cut == 0
    }
}

async fn relay(mut client: TcpStream, state: Arc<Mutex<State>>) -> std::io::Result<()> {
    let port = state.lock().port;
    let mut redis = TcpStream::connect(("127.0.0.1", port)).await?;
    client.set_nodelay(true)?;
    redis.set_nodelay(true)?;
    let (mut up, mut down) = (vec![0; 1 << 16], vec![0; 1 << 16]);
    let (mut awaits_reply, mut is_commit) = (false, false);
    loop {
        tokio::select! {
            length = client.read(&mut up) => {
                let bytes = &up[..length?];
                let is_counted = bytes != POLL && !is_upkeep(bytes);
                let is_held = |state: &State| {
                    state.is_frozen || (state.holds_commits && is_counted && has(bytes, ":commit"))
                };
                while is_held(&state.lock()) {
                    state.lock().is_holding_bytes |= is_counted || has_more(&client);
                    tokio::time::sleep(Duration::from_millis(5)).await;
                }
                if bytes.is_empty() {
                    return Ok(());
                }
                is_commit |= is_counted && has(bytes, ":commit");
                if is_counted {
                    let mut state = state.lock();
                    state.sent.extend(bytes);
                    state.round_trips += usize::from(!std::mem::replace(&mut awaits_reply, true));
                }
                redis.write_all(bytes).await?;
            }
            length = redis.read(&mut down) => {
                let bytes = &mut down[..length?];
                awaits_reply = false;
                let answers_commit = std::mem::take(&mut is_commit) && !bytes.starts_with(b"-");
                if answers_commit && state.lock().commits_to_cut > 0 {
                    state.lock().commits_to_cut -= 1;
                    return Ok(());
                }
                if bytes.is_empty() {
                    return Ok(());
                }
                if state.lock().hides_cluster {
                    hide_cluster(bytes);
                }
                client.write_all(bytes).await?;
            }
        }
    }
}

fn has(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

/// What a server's tasks ask by themselves, which is about no user and no event.
fn is_upkeep(bytes: &[u8]) -> bool {
    has(bytes, "daybit:") && ![":account", ":cursors", "user:"].iter().any(|key| has(bytes, key))
}

fn has_more(client: &TcpStream) -> bool {
    client.peek(&mut [0]).now_or_never().is_some()
}

fn hide_cluster(reply: &mut [u8]) {
    let field = b"cluster_enabled:";
    if let Some(start) = reply.windows(field.len()).position(|window| window == field) {
        reply[start + field.len()] = b'0';
    }
}
