//! The Lua scripts. They compare and copy bytes, and know no rule.

use std::sync::LazyLock;

use deadpool_redis::redis::{self, Arg, Cmd, RedisWrite, cmd};

const USUAL_ARGUMENT_BYTES: usize = 32;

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

/// The keys and arguments of a script call, in the order that cells.lua expects.
pub struct Call {
    pub shape: Vec<u8>,
    pub strings: Cmd,
    pub other_keys: Cmd,
    pub arguments: Cmd,
    /// Room in which to build a key.
    pub scratch: Vec<u8>,
}

impl Call {
    pub fn with_room(cells: usize) -> Self {
        Self {
            shape: Vec::with_capacity(3 * cells),
            strings: Cmd::with_capacity(cells + 1, (cells + 1) * USUAL_ARGUMENT_BYTES),
            other_keys: Cmd::new(),
            arguments: Cmd::new(),
            scratch: Vec::with_capacity(2 * USUAL_ARGUMENT_BYTES),
        }
    }

    pub fn into_command(self, script: &Script) -> Cmd {
        let count = |list: &Cmd| list.args_iter().len();
        let mut command = script.command(count(&self.strings) + count(&self.other_keys));
        append(&mut command, &self.strings);
        append(&mut command, &self.other_keys);
        command.arg(&self.shape).arg(count(&self.strings));
        append(&mut command, &self.arguments);
        command
    }
}

fn append(command: &mut Cmd, list: &Cmd) {
    for argument in list.args_iter() {
        if let Arg::Simple(bytes) = argument {
            command.write_arg(bytes);
        }
    }
}

const CELLS: &str = include_str!("lua/cells.lua");
const COMMIT_BODY: &str = include_str!("lua/commit.lua");
const LOG: &str = include_str!("lua/log.lua");

pub static READ: LazyLock<Script> =
    LazyLock::new(|| Script::new("no-writes", &[CELLS, include_str!("lua/read.lua")]));
pub static COMMIT: LazyLock<Script> = LazyLock::new(|| Script::new("", &[CELLS, COMMIT_BODY]));
pub static COMMIT_WHEN_FULL: LazyLock<Script> =
    LazyLock::new(|| Script::new("allow-oom", &[CELLS, COMMIT_BODY]));
pub static READ_LOG: LazyLock<Script> = LazyLock::new(|| Script::new("no-writes", &[LOG]));
pub static MOVE_CURSORS: LazyLock<Script> = LazyLock::new(|| Script::new("allow-oom", &[LOG]));
pub static SWAP: LazyLock<Script> =
    LazyLock::new(|| Script::new("", &[include_str!("lua/swap.lua")]));
