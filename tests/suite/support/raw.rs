//! HTTP by hand, for requests that no proper client would send.

use std::time::Duration;

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use super::Client;

impl Client {
    pub async fn connect(&self, first_bytes: &str) -> TcpStream {
        let address = self.origin.trim_start_matches("http://");
        let mut stream = TcpStream::connect(address).await.unwrap();
        stream.write_all(first_bytes.as_bytes()).await.unwrap();
        stream
    }

    /// The head of a POST to `/graphql`, with these further headers.
    pub fn head(&self, headers: &str) -> String {
        format!(
            "POST /graphql HTTP/1.1\r\nhost: a\r\nauthorization: Bearer {}\r\ncontent-type: application/json\r\n{headers}\r\n\r\n",
            self.token()
        )
    }

    /// A request that has been admitted, and whose body never comes.
    pub async fn hold_a_place(&self) -> TcpStream {
        let mut stream =
            self.connect(&self.head("content-length: 100\r\nexpect: 100-continue")).await;
        assert_eq!(status_of(&mut stream).await, "100");
        stream
    }
}

/// Reads no further than the status.
pub async fn status_of(stream: &mut TcpStream) -> String {
    let mut start = [0; "HTTP/1.1 200".len()];
    stream.read_exact(&mut start).await.unwrap();
    String::from_utf8_lossy(&start["HTTP/1.1 ".len()..]).into_owned()
}

pub async fn until_closed(mut stream: TcpStream) -> String {
    let mut text = String::new();
    tokio::time::timeout(Duration::from_secs(60), stream.read_to_string(&mut text))
        .await
        .unwrap()
        .unwrap();
    text
}
