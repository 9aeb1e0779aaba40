//! SIGTERM and SIGINT. A container's first process, PID 1, ignores any signal that it has no
//! handler for, so `docker stop` and Ctrl-C would not stop a command.

use std::{
    io,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicBool, Ordering},
    },
};

use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag::register_conditional_shutdown,
};

static EXITS_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));

/// Exits with the status that a shell gives a process that the signal killed.
pub fn exit_at_once() -> io::Result<()> {
    register_conditional_shutdown(SIGTERM, 128 + SIGTERM, EXITS_AT_ONCE.clone())?;
    // Elsewhere SIGINT is left to kill, since only then does Ctrl-C stop a script that runs us.
    if std::process::id() == 1 {
        register_conditional_shutdown(SIGINT, 128 + SIGINT, EXITS_AT_ONCE.clone())?;
    }
    Ok(())
}

/// For a server, once it listens for the signals itself.
pub fn leave_to_server() {
    EXITS_AT_ONCE.store(false, Ordering::SeqCst);
}
