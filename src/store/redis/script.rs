//! The Lua scripts. They compare and copy bytes, and know no rule.

use std::sync::LazyLock;

use deadpool_redis::redis::{self, Cmd, cmd};

pub struct Script {
    pub source: String,
    hash: String,
}

impl Script {
    /// Without `allow-oom` or `no-writes`, a full Redis refuses the script before it starts.
    fn new(flags: &str, parts: &[&str]) -> Self {
        let source = format!("#!lua flags={flags}\n{}", parts.concat());
        Self { hash: redis::Script::new(&source).get_hash().to_owned(), source }
    }

    /// The start of a call, to be followed by the keys and then the arguments.
    pub fn command(&self, key_count: usize) -> Cmd {
        cmd("EVALSHA").arg(&self.hash).arg(key_count).take()
    }
}

const PRELUDE: &str = include_str!("lua/prelude.lua");
const RUN: [&str; 2] = [PRELUDE, include_str!("lua/run.lua")];
const BATCH: [&str; 2] = [PRELUDE, include_str!("lua/commit.lua")];
const LOG: [&str; 2] = [PRELUDE, include_str!("lua/log.lua")];

pub static READ: LazyLock<Script> = LazyLock::new(|| Script::new("no-writes", &RUN));
pub static DELETE: LazyLock<Script> = LazyLock::new(|| Script::new("allow-oom", &RUN));
pub static COMMIT: LazyLock<Script> = LazyLock::new(|| Script::new("", &BATCH));
pub static COMMIT_WHEN_FULL: LazyLock<Script> = LazyLock::new(|| Script::new("allow-oom", &BATCH));
pub static READ_LOG: LazyLock<Script> = LazyLock::new(|| Script::new("no-writes", &LOG));
pub static WRITE_LOG: LazyLock<Script> = LazyLock::new(|| Script::new("allow-oom", &LOG));
pub static SWAP: LazyLock<Script> =
    LazyLock::new(|| Script::new("allow-oom", &[include_str!("lua/swap.lua")]));
pub static SET_UP: LazyLock<Script> =
    LazyLock::new(|| Script::new("allow-oom", &[include_str!("lua/set_up.lua")]));
