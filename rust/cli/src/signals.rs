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

/// Windows ends a program whose window is closed as soon as this returns.
#[cfg(windows)]
unsafe extern "system" fn on_closing(event: u32) -> i32 {
    let is_due = event == windows_sys::Win32::System::Console::CTRL_CLOSE_EVENT && !IS_IDLE.load(SeqCst);
    if is_due {
        CAUGHT.store(SIGTERM as usize, SeqCst);
        std::thread::sleep(std::time::Duration::from_secs(4));
    }
    is_due.into()
}

pub fn listen() -> io::Result<()> {
    for signal in hangup().into_iter().chain([SIGINT, SIGTERM]) {
        flag::register_usize(signal, CAUGHT.clone(), signal as usize)?;
        flag::register_conditional_default(signal, IS_IDLE.clone())?;
    }
    // SAFETY: the handler is a plain function, which uses only atomics.
    #[cfg(windows)]
    unsafe {
        windows_sys::Win32::System::Console::SetConsoleCtrlHandler(Some(on_closing), 1)
    };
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
