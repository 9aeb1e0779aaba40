//! Makes Ctrl-Z wait for the open transactions. A process that stopped inside one would keep the
//! file's locks from the server beside it.

use std::io;

use parking_lot::{RwLock, RwLockReadGuard};

static TRANSACTIONS: RwLock<()> = RwLock::new(());

/// The process is not suspended while this is held. A thread must not hold two.
pub fn put_off() -> RwLockReadGuard<'static, ()> {
    TRANSACTIONS.read()
}

#[cfg(unix)]
pub fn take_over_signal() -> io::Result<()> {
    use signal_hook::{consts::SIGTSTP, iterator::Signals, low_level::emulate_default_handler};

    static IS_TAKEN: parking_lot::Mutex<bool> = parking_lot::Mutex::new(false);
    let mut is_taken = IS_TAKEN.lock();
    if !*is_taken {
        let mut signals = Signals::new([SIGTSTP])?;
        std::thread::Builder::new().name("suspend".into()).spawn(move || {
            for signal in &mut signals {
                let _none_open = TRANSACTIONS.write();
                // It returns when the process is continued, and fails only for an unknown signal.
                let _ = emulate_default_handler(signal);
            }
        })?;
        *is_taken = true;
    }
    Ok(())
}

#[cfg(not(unix))]
pub fn take_over_signal() -> io::Result<()> {
    Ok(())
}
