//! Accepts connections, bounds them in number and in time, and drains them at shutdown.

use std::{io, net::ToSocketAddrs, pin::pin, sync::Arc, time::Duration};

use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    io::AsyncWriteExt,
    net::{TcpListener, TcpSocket, TcpStream},
    sync::{Semaphore, watch},
    time::{sleep, timeout},
};
use tokio_io_timeout::TimeoutWriter;

use super::routes::Routes;

const BACKLOG: u32 = 4_096;
/// Also the most that a request's head can take.
const BUFFER_BYTES: usize = 64 << 10;
const LINGER: Duration = Duration::from_secs(1);
/// How long a connection past the limit has to say what it wants, and to hear the answer.
const PATIENCE_WHEN_FULL: Duration = Duration::from_secs(2);
const PAUSE_AFTER_ACCEPT_ERROR: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
pub struct ConnectionLimits {
    pub most: u32,
    pub timeout: Duration,
}

pub fn listen(address: &str) -> io::Result<TcpListener> {
    let address = address.to_socket_addrs()?.next().ok_or(io::ErrorKind::AddrNotAvailable)?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

pub async fn serve(
    listener: TcpListener,
    routes: Routes,
    limits: ConnectionLimits,
    shutdown: impl Future<Output = ()>,
) {
    let routes = Arc::new(routes);
    let places = Arc::new(Semaphore::new(limits.most as usize));
    let (stop, stopping) = watch::channel(());
    let mut shutdown = pin!(shutdown);
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            () = &mut shutdown => break,
        };
        match (accepted, places.clone().try_acquire_owned()) {
            (Ok((stream, _)), Ok(place)) => {
                let connection =
                    connection(stream, routes.clone(), limits.timeout, stopping.clone());
                tokio::spawn(async move {
                    connection.await;
                    drop(place);
                });
            }
            (Ok((stream, _)), Err(_)) => {
                tokio::spawn(turn_away(stream, routes.clone(), limits.most));
            }
            (Err(error), _) => {
                tracing::warn!(%error, "cannot accept a connection");
                sleep(PAUSE_AFTER_ACCEPT_ERROR).await;
            }
        }
    }
    drop((listener, stopping));
    stop.send_replace(());
    // Every step of a request has a time-out of its own; this bounds a client that keeps trickling.
    if timeout(2 * limits.timeout, stop.closed()).await.is_err() {
        tracing::warn!("stopping with requests unfinished");
    }
}

async fn connection(
    mut stream: TcpStream,
    routes: Arc<Routes>,
    patience: Duration,
    mut stopping: watch::Receiver<()>,
) {
    // Without it a reply is slower, and still right.
    let _ = stream.set_nodelay(true);
    let mut writer = TimeoutWriter::new(&mut stream);
    writer.set_timeout(Some(patience));
    {
        let mut builder = http1::Builder::new();
        // The head's time-out starts when the last reply ends, so it covers idleness too.
        builder.timer(TokioTimer::new()).header_read_timeout(patience).max_buf_size(BUFFER_BYTES);
        let mut connection = pin!(builder.serve_connection(
            TokioIo::new(Box::pin(writer)),
            service_fn(|request| routes.call(request))
        ));
        // A connection's failure is its client's doing, and there is nobody left to tell.
        tokio::select! {
            biased;
            _ = &mut connection => {}
            _ = stopping.changed() => {
                connection.as_mut().graceful_shutdown();
                let _ = connection.await;
                return;
            }
        }
    }
    drop(stopping);
    linger(stream).await;
}

/// Closing with a request's bytes unread would reset the connection, and the client would lose the
/// reply that says why.
async fn linger(mut stream: TcpStream) {
    let drain = async {
        stream.shutdown().await?;
        tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
    };
    let _ = timeout(LINGER, drain).await;
}

async fn turn_away(mut stream: TcpStream, routes: Arc<Routes>, most: u32) {
    let service = service_fn(|request| Box::pin(routes.call_when_full(request, most)));
    let connection = http1::Builder::new()
        .keep_alive(false)
        .max_buf_size(BUFFER_BYTES)
        .serve_connection(TokioIo::new(&mut stream), service);
    if timeout(PATIENCE_WHEN_FULL, connection).await.is_ok() {
        linger(stream).await;
    }
}
