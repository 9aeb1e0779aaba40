//! One plain token sends costly requests within its rate, while another user is timed.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use tokio::{
    io::AsyncWriteExt,
    net::TcpStream,
    task::JoinSet,
    time::{MissedTickBehavior, interval, timeout_at},
};

use crate::{
    bench::Bench,
    load::request,
    support::{Client, Kind, Value, json, numbered, status_of, token},
};

const HOG_PER_SECOND: u32 = 90;
const BYSTANDER_PER_SECOND: u32 = 20;
const BYSTANDER_ASKS: [&str; 2] = [
    "{ me { streak { length } signMonth { days { date status } } } }",
    "mutation { checkIn { status } }",
];

struct Hog {
    name: &'static str,
    /// The bytes of its nth request.
    request: Box<dyn Fn(u32) -> Vec<u8>>,
    reads_replies: bool,
}

fn hogs() -> Vec<Hog> {
    let bearer = token(json!({ "sub": "1" }));
    let always = |name, bytes: Vec<u8>| Hog {
        name,
        request: Box::new(move |_| bytes.clone()),
        reads_replies: true,
    };
    let plain = |query: &str| request(&bearer, query, &Value::Null);
    let aliased_users = |selection: &str, ids: Vec<u32>| {
        let fields = numbered(49, &format!("a#: users(ids: $i) {{ {selection} }}"));
        request(&bearer, &format!("query($i: [ID!]!) {{ {fields} }}"), &json!({ "i": ids }))
    };
    let streaks = numbered(49, "a#: streak { length }");
    let own_id = format!("query($i: [ID!]!) {{ users(ids: $i) {{ {streaks} }} }}");
    let mut head = plain("{ me { id } }");
    head.truncate(head.len() - 1);
    let zones = numbered(
        50,
        r#"a#: setTimeZone(timeZone: "Asia/Tokyo") { __typename }
           b#: setTimeZone(timeZone: "Asia/Seoul") { __typename }"#,
    );
    let long_days = format!("days {{ {} }}", numbered(9, "an_alias_of_some_length_#: id"));
    let five_megabytes =
        plain(&format!("{{ me {{ signRange(lastDays: 9900) {{ {long_days} }} }} }}"));
    let descriptions = numbered(120, "a#: fields { description }");
    vec![
        always("49,000 strangers", aliased_users("id", (2..1_002).collect())),
        always("49,000 own streaks", request(&bearer, &own_id, &json!({ "i": vec![1; 1_000] }))),
        always("unfinished bodies", head),
        always("100 mutations", plain(&format!("mutation {{ {zones} }}"))),
        Hog { reads_replies: false, ..always("unread replies of 5 MB", five_megabytes) },
        always("introspection", plain(&format!("{{ __schema {{ types {{ {descriptions} }} }} }}"))),
        Hog {
            name: "new large documents",
            request: Box::new(move |nth| {
                let query = format!("query q{nth} {{ {} }}", numbered(1_900, "a#:me{id}"));
                request(&bearer, &query, &Value::Null)
            }),
            reads_replies: true,
        },
    ]
}

pub async fn run(seconds: u64) {
    for (store, kind) in [("embedded", Kind::Embedded), ("Redis", Kind::Redis)] {
        for hog in hogs() {
            let bench = Bench::start(kind, "", |_| {}).await;
            let end = Instant::now() + Duration::from_secs(seconds);
            let (statuses, (mut waits, failed)) =
                tokio::join!(crowd(&hog, &bench.server.origin, end), stand_by(&bench.server, end));
            waits.sort();
            let millis = |share: usize| waits[(waits.len() - 1) * share / 100].as_secs_f64() * 1e3;
            println!(
                "{store:<9}{:<24}median{:>7.1} ms  p99{:>7.1} ms  {failed} failed{:>7.1} MiB at most  hog got {statuses:?}",
                hog.name,
                millis(50),
                millis(99),
                bench.peak_mib(),
            );
        }
    }
}

/// Sends each request on a new connection, without waiting for the last. Counts their statuses.
async fn crowd(hog: &Hog, origin: &str, end: Instant) -> BTreeMap<String, u32> {
    let mut ticks = interval(Duration::from_secs(1) / HOG_PER_SECOND);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
    let mut requests = JoinSet::new();
    let mut nth = 0;
    while ticks.tick().await < end.into() {
        let address = origin.trim_start_matches("http://").to_owned();
        let sending = send(address, (hog.request)(nth), hog.reads_replies);
        requests.spawn(timeout_at(end.into(), sending));
        nth += 1;
    }
    let mut statuses = BTreeMap::new();
    for ended in requests.join_all().await {
        let status = match ended {
            Ok(Ok((status, _unread))) => status,
            Ok(Err(_)) => "cut off".into(),
            Err(_) => "no answer yet".into(),
        };
        *statuses.entry(status).or_default() += 1;
    }
    statuses
}

/// The reply's status and, if the rest is left unread, its connection.
async fn send(
    address: String,
    mut bytes: Vec<u8>,
    reads_replies: bool,
) -> std::io::Result<(String, Option<TcpStream>)> {
    let mut stream = TcpStream::connect(address).await?;
    let first_header = bytes.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    bytes.splice(first_header..first_header, *b"connection: close\r\n");
    stream.write_all(&bytes).await?;
    let status = status_of(&mut stream).await;
    if status == "200" && !reads_replies {
        return Ok((status, Some(stream)));
    }
    tokio::io::copy(&mut stream, &mut tokio::io::sink()).await?;
    Ok((status, None))
}

/// How long each of another user's requests took, and how many failed. They start on time, however
/// long the earlier ones take.
async fn stand_by(server: &Client, end: Instant) -> (Vec<Duration>, usize) {
    let user = server.user("2");
    let mut ticks = interval(Duration::from_secs(1) / BYSTANDER_PER_SECOND);
    let mut requests = JoinSet::new();
    for query in BYSTANDER_ASKS.into_iter().cycle() {
        if ticks.tick().await >= end.into() {
            break;
        }
        let user = user.clone();
        requests.spawn(async move {
            let start = Instant::now();
            let reply = user.try_send(query, Value::Null).await;
            (start.elapsed(), reply.is_ok_and(|reply| reply.get("errors").is_none()))
        });
    }
    let outcomes = requests.join_all().await;
    let failed = outcomes.iter().filter(|(_, is_answered)| !is_answered).count();
    (outcomes.into_iter().map(|(wait, _)| wait).collect(), failed)
}
