use std::sync::Arc;

use parking_lot::Mutex;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
};

#[derive(Default)]
struct State {
    sent: Vec<u8>,
    round_trips: usize,
    is_frozen: bool,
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
        let (listener, state) =
            (TcpListener::bind("127.0.0.1:0").await.unwrap(), Arc::<Mutex<State>>::default());
        let proxy = Self {
            url: format!("redis://{}", listener.local_addr().unwrap()),
            state: state.clone(),
        };
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(relay(client, port, state.clone()));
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

    /// While frozen, nothing gets through and nothing is closed.
    pub fn freeze(&self, is_frozen: bool) {
        self.state.lock().is_frozen = is_frozen;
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

async fn relay(mut client: TcpStream, port: u16, state: Arc<Mutex<State>>) -> std::io::Result<()> {
    let mut redis = TcpStream::connect(("127.0.0.1", port)).await?;
    client.set_nodelay(true)?;
    redis.set_nodelay(true)?;
    let (mut up, mut down) = (vec![0; 1 << 16], vec![0; 1 << 16]);
    let (mut awaits_reply, mut is_commit) = (false, false);
    loop {
        tokio::select! {
                   length = client.read(&mut up) => {
                       let bytes = &up[..length?];
                       while state.lock().is_frozen {
        state.lock().is_holding_bytes = true;
                           tokio::time::sleep(std::time::Duration::from_millis(5)).await;
                       }
                       if bytes.is_empty() {
                           return Ok(());
                       }
                       is_commit |= bytes.windows(7).any(|window| window == b":commit");
                       state.lock().sent.extend(bytes);
                       state.lock().round_trips += usize::from(!std::mem::replace(&mut awaits_reply, true));
                       redis.write_all(bytes).await?;
                   }
                   length = redis.read(&mut down) => {
                       let bytes = &down[..length?];
                       awaits_reply = false;
                       if std::mem::take(&mut is_commit) && !bytes.starts_with(b"-") && state.lock().commits_to_cut > 0 {
                           state.lock().commits_to_cut -= 1;
                           return Ok(());
                       }
                       if bytes.is_empty() {
                           return Ok(());
                       }
                       client.write_all(bytes).await?;
                   }
               }
    }
}
