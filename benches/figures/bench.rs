//! A server on CPU 0, with its Redis and the load on CPU 1.

use std::{
    fs,
    io::{BufWriter, Write},
    process::{Command, Stdio},
};

use daybit::domain::Day;
use deadpool_redis::redis::{Value, from_redis_value_ref};

use crate::support::{Daybit, Kind, Process, Redis, Store};

pub struct Bench {
    pub server: Process,
    pub store: Store,
    pub daybit: Daybit,
}

/// A store, and how to serve it.
pub struct Stopped {
    pub store: Store,
    daybit: Daybit,
}

impl Stopped {
    pub fn serve(self) -> Bench {
        let Self { store, daybit } = self;
        pin("0");
        let server = daybit.serve();
        pin("1");
        Bench { server, store, daybit }
    }
}

impl Bench {
    /// `fill` runs first, with both CPUs.
    pub async fn start(kind: Kind, settings: &str, fill: impl FnOnce(&Daybit)) -> Self {
        pin("1");
        let store = quiet_store(kind).await;
        let daybit = Daybit::on(&store).configured(settings);
        pin("0,1");
        fill(&daybit);
        Stopped { store, daybit }.serve()
    }

    pub fn stop(self) -> Stopped {
        Stopped { store: self.store, daybit: self.daybit }
    }

    /// The CPU time that the server and Redis have used.
    pub fn cpu_seconds(&self) -> [f64; 2] {
        let redis = self.store.nodes.iter().map(|node| info(node, "process_id") as u32);
        [
            cpu_seconds(self.server.child.id()),
            redis.map(cpu_seconds).fold(0.0, |sum, seconds| sum + seconds),
        ]
    }

    pub fn peak_mib(&self) -> f64 {
        peak_mib(self.server.child.id()).expect("the server is running")
    }
}

/// A store that does not rewrite its append-only file in the middle of a timing.
pub async fn quiet_store(kind: Kind) -> Store {
    let store = Store::new(kind).await;
    for node in &store.nodes {
        node.run::<()>("CONFIG SET auto-aof-rewrite-percentage 0");
    }
    store
}

/// Moves this thread, and so the processes that it starts, to these CPUs.
pub fn pin(cpus: &str) {
    let status = Command::new("taskset")
        .args(["-pc", cpus, &std::process::id().to_string()])
        .stdout(Stdio::null())
        .status();
    assert!(status.expect("taskset is needed").success());
}

pub fn info(node: &Redis, name: &str) -> u64 {
    let text: String = node.run("INFO");
    text.lines()
        .find_map(|line| line.strip_prefix(name)?.strip_prefix(':')?.parse().ok())
        .expect("INFO has the number")
}

/// Starts afresh Redis's record of its slow commands.
pub fn watch_blocking(store: &Store) {
    for node in &store.nodes {
        node.run::<()>("CONFIG SET slowlog-log-slower-than 500 slowlog-max-len 1000000");
        node.run::<()>("SLOWLOG RESET");
    }
}

/// Of the commands since [`watch_blocking`]; 0 if none took half a millisecond.
pub fn longest_block_millis(store: &Store) -> f64 {
    let entries = store.nodes.iter().flat_map(|node| node.run::<Vec<Vec<Value>>>("SLOWLOG GET -1"));
    let micros = entries.filter_map(|entry| from_redis_value_ref::<u64>(&entry[2]).ok());
    micros.max().unwrap_or(0) as f64 / 1e3
}

fn cpu_seconds(process: u32) -> f64 {
    const TICKS_PER_SECOND: f64 = 100.0;
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).expect("the process is running");
    let ticks = stat.rsplit(") ").next().unwrap_or_default().split(' ').skip(11).take(2);
    ticks.filter_map(|ticks| ticks.parse::<f64>().ok()).sum::<f64>() / TICKS_PER_SECOND
}

/// Nothing, once the process has ended.
pub fn peak_mib(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kib: f64 = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?
        .trim_end_matches("kB")
        .trim()
        .parse()
        .ok()?;
    Some(kib / 1024.0)
}

pub fn forget_own_peak() {
    fs::write("/proc/self/clear_refs", "5").expect("Linux lets a process reset its peak");
}

pub fn write_csv(out: impl Write, rows: impl Iterator<Item = (u64, Day)>) {
    let mut out = BufWriter::new(out);
    let written = writeln!(out, "user_id,date")
        .and_then(|()| { rows }.try_for_each(|(user, date)| writeln!(out, "{user},{date}")));
    written.and_then(|()| out.flush()).expect("the rows can be written");
}

pub fn import(daybit: &Daybit, rows: impl Iterator<Item = (u64, Day)>) {
    import_into(daybit, "default", rows);
}

pub fn import_into(daybit: &Daybit, programme: &str, rows: impl Iterator<Item = (u64, Day)>) {
    let mut child = daybit
        .command(&format!("import - --programme {programme}"))
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .expect("daybit starts");
    write_csv(child.stdin.take().expect("its input is a pipe"), rows);
    assert!(child.wait().expect("daybit ends").success());
}
