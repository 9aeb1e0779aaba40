use std::{
    fs,
    io::{BufRead, BufReader, Write},
    ops::Deref,
    path::PathBuf,
    process::{Child, Command, Output, Stdio},
};

use tempfile::TempDir;

use super::{Client, SECRET, Store, free_port};

/// Runs the real binary in a folder of its own, with no settings from the environment.
pub struct Daybit {
    folder: TempDir,
    variables: Vec<(String, String)>,
    port: u16,
}

impl Daybit {
    pub fn unconfigured() -> Self {
        Self { folder: TempDir::new().unwrap(), variables: Vec::new(), port: free_port() }
    }

    pub fn at(location: &str) -> Self {
        Self::unconfigured().env("DAYBIT_JWT_SECRET", SECRET).env("DAYBIT_STORE", location)
    }

    pub fn on(store: &Store) -> Self {
        Self::at(&store.location).env("DAYBIT_LAYOUT", store.layout())
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    pub fn configured(self, settings: &str) -> Self {
        self.write("daybit.toml", settings);
        self.env("DAYBIT_CONFIG", "daybit.toml")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn command(&self, words: &str) -> Command {
        // With the signal ignored, a limit on file size acts as a full disk does.
        let mut command = Command::new("/bin/sh");
        command
            .args(["-c", r#"trap '' XFSZ; exec "$0" "$@""#, env!("CARGO_BIN_EXE_daybit")])
            .args(words.split_whitespace());
        command.env_clear().envs(self.variables.clone()).current_dir(&self.folder);
        command
    }

    pub fn feed(&self, words: &str, input: &[u8]) -> Output {
        let mut child = self
            .command(words)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // A command that refuses to start does not read its input.
        let _ = child.stdin.take().unwrap().write_all(input);
        child.wait_with_output().unwrap()
    }

    /// Standard output of a command that must succeed.
    #[track_caller]
    pub fn run(&self, words: &str) -> String {
        let output = self.feed(words, b"");
        assert!(
            output.status.success(),
            "daybit {words}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    /// Standard error of a command that must fail.
    #[track_caller]
    pub fn fail(&self, words: &str) -> String {
        let output = self.feed(words, b"");
        assert!(
            matches!(output.status.code(), Some(1 | 2)),
            "daybit {words} ended with {}",
            output.status
        );
        assert_eq!(String::from_utf8_lossy(&output.stdout), "");
        String::from_utf8(output.stderr).unwrap()
    }

    #[track_caller]
    pub fn import(&self, csv: impl AsRef<[u8]>, flags: &str) -> String {
        self.write("in.csv", csv);
        self.run(&format!("import in.csv {flags}"))
    }

    /// The exported rows, sorted.
    pub fn exported(&self) -> Vec<String> {
        let mut rows: Vec<String> = self.run("export").lines().skip(1).map(str::to_owned).collect();
        rows.sort();
        rows
    }

    /// Always on the same port, so that clients find it again after a restart.
    pub fn serve(&self) -> Process {
        self.try_serve().unwrap_or_else(|| panic!("daybit did not start: {}", self.log()))
    }

    pub fn try_serve(&self) -> Option<Process> {
        let log = fs::File::options().create(true).append(true).open(self.path("log")).unwrap();
        self.start(log.into())
    }

    pub fn serve_logging_to(&self, log: Stdio) -> Process {
        self.start(log).expect("daybit starts")
    }

    fn start(&self, log: Stdio) -> Option<Process> {
        let mut child = self
            .command(&format!("--listen 127.0.0.1:{}", self.port))
            .stdout(Stdio::piped())
            .stderr(log)
            .spawn()
            .unwrap();
        let mut banner = String::new();
        let mut lines = BufReader::new(child.stdout.take().unwrap());
        while !banner.contains("/graphql") {
            if lines.read_line(&mut banner).unwrap() == 0 {
                child.wait().unwrap();
                return None;
            }
        }
        let client = Client::new(format!("http://127.0.0.1:{}", self.port));
        Some(Process { client, banner, child })
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.path("log")).unwrap()
    }
}

/// Another program, killed when it is dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

/// A running server, killed without warning when it is dropped. It is also a service's client.
pub struct Process {
    pub banner: String,
    pub child: Child,
    client: Client,
}

impl Deref for Process {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}
