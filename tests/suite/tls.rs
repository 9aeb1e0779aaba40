//! Redis over TLS.

use std::process::Command;

use crate::support::*;

#[tokio::test]
async fn tls_works_with_a_private_ca_and_not_without() {
    let certificates = Certificates::new("IP:127.0.0.1");
    let [single, sentinel] = [(); 2].map(|()| free_port());
    let _single = Redis::start(&certificates.redis_settings(single)).await;
    let _sentinel = Redis::sentinel(&format!(
        "{}requirepass watch\nsentinel monitor main 127.0.0.1 {single} 1",
        certificates.redis_settings(sentinel)
    ))
    .await;
    let (_node, member) = certificates.cluster_of_one("cluster-announce-hostname localhost").await;

    let settings = certificates.settings() + "sentinel_password = 'watch'";
    let urls = [
        format!("rediss://127.0.0.1:{single}"),
        format!("rediss+sentinel://127.0.0.1:{sentinel}/main"),
        format!("rediss+cluster://127.0.0.1:{member}"),
    ];
    for (user, url) in urls.iter().enumerate() {
        assert_eq!(
            App::on_url(url, &settings).await.unwrap().check_in(&user.to_string()).await["status"],
            "CHECKED_IN"
        );
    }
    assert_mentions(&App::on_url(&urls[0], "").await.err().unwrap(), &["certificate"]);
}

#[tokio::test]
async fn a_tls_cluster_is_reached_by_the_names_in_its_certificate() {
    let certificates = Certificates::new("DNS:localhost");
    let announced = "cluster-announce-hostname localhost\ncluster-announce-ip 127.0.0.2";
    for announcement in [announced, "cluster-announce-ip 127.0.0.1"] {
        let (_node, port) = certificates.cluster_of_one(announcement).await;
        let url = format!("rediss+cluster://localhost:{port}");
        let app = App::on_url(&url, &certificates.settings()).await.unwrap();
        assert_eq!(app.check_in("1").await["status"], "CHECKED_IN");
    }
}

/// A private CA, and one certificate of its for servers and clients alike.
struct Certificates(tempfile::TempDir);

impl Certificates {
    fn new(subject: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let script = format!(
            "key='-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2'
            openssl req -x509 $key -subj /CN=ca -keyout ca.key -out ca.pem &&
            openssl req -x509 $key -subj /CN=node -keyout node.key -out node.pem -CA ca.pem -CAkey ca.key \
                -addext subjectAltName={subject} -addext basicConstraints=CA:FALSE"
        );
        let made = Command::new("sh").args(["-c", &script]).current_dir(&folder).output().unwrap();
        assert!(made.status.success());
        Self(folder)
    }

    fn paths(&self) -> [std::path::PathBuf; 3] {
        ["ca.pem", "node.pem", "node.key"].map(|name| self.0.path().join(name))
    }

    fn redis_settings(&self, port: u16) -> String {
        let [ca, cert, key] = self.paths();
        format!(
            "tls-port {port}\ntls-ca-cert-file {ca:?}\ntls-cert-file {cert:?}\ntls-key-file {key:?}\ntls-replication yes\n"
        )
    }

    fn settings(&self) -> String {
        let [ca, cert, key] = self.paths();
        format!(
            "[redis]\nca_file = {ca:?}\nclient_cert_file = {cert:?}\nclient_key_file = {key:?}\n"
        )
    }

    /// The node, and its TLS port.
    async fn cluster_of_one(&self, settings: &str) -> (Redis, u16) {
        let port = free_port();
        let tls = self.redis_settings(port);
        (Redis::cluster_of_one(&format!("{tls}tls-cluster yes\n{settings}")).await, port)
    }
}
