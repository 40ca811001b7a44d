//! Lets work remove its temporary files, before Ctrl-C or another signal ends the program.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};
use std::ffi::c_int;
use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

/// While it is set, a signal ends the program at once.
static IS_IDLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
/// 0 for none.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Under `nohup` it is ignored, and has to stay so.
#[cfg(unix)]
fn hangup() -> Option<c_int> {
    // SAFETY: this sets no handler. If the signal was not ignored, `listen` sets one next.
    let is_ignored = unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) } == libc::SIG_IGN;
    (!is_ignored).then_some(libc::SIGHUP)
}

#[cfg(not(unix))]
fn hangup() -> Option<c_int> {
    None
}

pub fn listen() -> io::Result<()> {
    for signal in hangup().into_iter().chain([SIGINT, SIGTERM]) {
        flag::register_usize(signal, CAUGHT.clone(), signal as usize)?;
        flag::register_conditional_default(signal, IS_IDLE.clone())?;
    }
    Ok(())
}

pub fn has_come() -> bool {
    CAUGHT.load(SeqCst) != 0
}

/// A signal that comes meanwhile ends the program after `work`, as itself, so that a shell's loop stops too.
pub fn deferred<T>(work: impl FnOnce() -> T) -> T {
    IS_IDLE.store(false, SeqCst);
    let outcome = work();
    IS_IDLE.store(true, SeqCst);
    if has_come() {
        let _ = low_level::emulate_default_handler(CAUGHT.load(SeqCst) as c_int);
    }
    outcome
}
