//! A proxy on loopback that puts a primary's replicas far away, and leaves its other clients near.

use std::{
    io::{self, Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

/// Returns the proxy's port. It has threads of its own, so that a busy load does not add delay.
pub fn proxy(primary_port: u16, round_trip: Duration) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").expect("a port is free");
    let port = listener.local_addr().expect("it is bound").port();
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            thread::spawn(move || relay(client, primary_port, round_trip));
        }
    });
    port
}

fn relay(mut client: TcpStream, primary_port: u16, round_trip: Duration) -> io::Result<()> {
    let mut primary = TcpStream::connect(("127.0.0.1", primary_port))?;
    client.set_nodelay(true)?;
    primary.set_nodelay(true)?;
    let (mut from_primary, mut to_client) = (primary.try_clone()?, client.try_clone()?);
    thread::spawn(move || {
        let _ = io::copy(&mut from_primary, &mut to_client);
        to_client.shutdown(Shutdown::Both)
    });
    // The whole round trip is spent on the way to the primary.
    let (queue, delayed) = mpsc::channel::<(Instant, Vec<u8>)>();
    thread::spawn(move || {
        for (due, bytes) in delayed {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            primary.write_all(&bytes)?;
        }
        primary.shutdown(Shutdown::Both)
    });
    let mut buffer = vec![0; 1 << 16];
    let mut delay = Duration::ZERO;
    loop {
        let length = client.read(&mut buffer)?;
        let bytes = &buffer[..length];
        if bytes.windows(5).any(|word| word == b"PSYNC") {
            delay = round_trip;
        }
        if length == 0 || queue.send((Instant::now() + delay, bytes.to_vec())).is_err() {
            return Ok(());
        }
    }
}
