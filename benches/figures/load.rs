//! A closed-loop load from 64 connections. It speaks just enough HTTP to cost less than the server.

use std::{
    cell::{Cell, RefCell},
    fmt,
    time::{Duration, Instant},
};

use futures_util::{StreamExt, stream::FuturesUnordered};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use crate::{bench::Bench, support::Value};

const CONNECTIONS: usize = 64;

pub enum Until {
    Seconds(u64),
    Requests(u64),
    Sooner { seconds: u64, requests: u64 },
}

pub struct Figures {
    pub per_second: f64,
    pub p99_millis: f64,
    /// The CPU time of a request, in the server and in Redis.
    pub micros: [f64; 2],
}

impl fmt::Display for Figures {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { per_second, p99_millis, micros: [daybit, redis] } = self;
        write!(
            out,
            "{per_second:>7.0} req/s, p99 {p99_millis:>5.1} ms, {daybit:>6.1} + {redis:>5.1} µs"
        )
    }
}

pub fn request(token: &str, query: &str, variables: &Value) -> Vec<u8> {
    let body = serde_json::json!({ "query": query, "variables": variables }).to_string();
    let head = "POST /graphql HTTP/1.1\r\nhost: bench\r\ncontent-type: application/json";
    format!(
        "{head}\r\nauthorization: Bearer {token}\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    )
    .into_bytes()
}

/// Sends `nth(0)`, `nth(1)` and so on. Any reply with an error ends the benchmark.
pub async fn run(bench: &Bench, until: Until, nth: impl Fn(u64) -> Vec<u8>) -> Figures {
    let (sent, latencies) = (Cell::new(0), RefCell::new(Vec::<Duration>::new()));
    let (cpu_before, start) = (bench.cpu_seconds(), Instant::now());
    let goes_on = || match until {
        Until::Seconds(seconds) => start.elapsed().as_secs() < seconds,
        Until::Requests(count) => sent.get() < count,
        Until::Sooner { seconds, requests } => {
            start.elapsed().as_secs() < seconds && sent.get() < requests
        }
    };
    let connection = async |_| {
        let mut stream =
            TcpStream::connect(bench.server.origin.trim_start_matches("http://")).await?;
        stream.set_nodelay(true)?;
        let mut reply = Vec::with_capacity(1 << 16);
        while goes_on() {
            let request = nth(sent.replace(sent.get() + 1));
            let asked = Instant::now();
            stream.write_all(&request).await?;
            let body = read_reply(&mut stream, &mut reply).await?;
            assert!(body.starts_with(br#"{"data":"#), "{}", String::from_utf8_lossy(body));
            latencies.borrow_mut().push(asked.elapsed());
        }
        std::io::Result::Ok(())
    };
    let mut connections: FuturesUnordered<_> = (0..CONNECTIONS).map(&connection).collect();
    while let Some(ended) = connections.next().await {
        ended.expect("the server keeps its connections");
    }
    let (elapsed, cpu_after, mut latencies) =
        (start.elapsed(), bench.cpu_seconds(), latencies.take());
    let count = latencies.len();
    Figures {
        per_second: count as f64 / elapsed.as_secs_f64(),
        p99_millis: latencies.select_nth_unstable(count * 99 / 100).1.as_secs_f64() * 1e3,
        micros: [0, 1].map(|side| (cpu_after[side] - cpu_before[side]) * 1e6 / count as f64),
    }
}

async fn read_reply<'a>(
    stream: &mut TcpStream,
    reply: &'a mut Vec<u8>,
) -> std::io::Result<&'a [u8]> {
    reply.clear();
    loop {
        if stream.read_buf(reply).await? == 0 {
            return Err(std::io::ErrorKind::UnexpectedEof.into());
        }
        let mut headers = [httparse::EMPTY_HEADER; 16];
        let mut head = httparse::Response::new(&mut headers);
        if let httparse::Status::Complete(start) =
            head.parse(reply).map_err(std::io::Error::other)?
        {
            let length = head.headers.iter().find(|header| header.name == "content-length");
            let length: Option<usize> =
                length.and_then(|header| str::from_utf8(header.value).ok()?.parse().ok());
            if Some(reply.len() - start) == length {
                return Ok(&reply[start..]);
            }
        }
    }
}
