//! Lua can open a pipe to a program only one way. So answers go to standard output, and calls come through a FIFO.

use super::{Pipes, Watchdog, greet};
use std::ffi::CString;
use std::fs::{File, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::parent_id;
use std::path::Path;
use std::time::Duration;

fn make_fifo(path: &Path) -> io::Result<()> {
    let path = CString::new(path.as_os_str().as_bytes())?;
    // SAFETY: the path is a C string that outlives the call.
    match unsafe { libc::mkfifo(path.as_ptr(), 0o600) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

pub fn connect(patience: Duration) -> io::Result<Option<Pipes>> {
    // Ctrl-C reaches the server too, which needs its helper to shut down cleanly.
    for signal in [libc::SIGINT, libc::SIGHUP] {
        // SAFETY: this sets no handler.
        unsafe { libc::signal(signal, libc::SIG_IGN) };
    }
    // Standard output itself would write at every byte that looks like the end of a line.
    let mut answers = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let private =
        tempfile::Builder::new().prefix("imagemap-").permissions(Permissions::from_mode(0o700)).tempdir()?;
    let (fifo, litter, server) = (private.path().join("calls"), private.path().to_owned(), parent_id());
    // Another program that the server has started may keep the FIFO open.
    let watchdog =
        Watchdog::start(patience, move || parent_id() != server, || drop(std::fs::remove_dir_all(litter)));
    make_fifo(&fifo)?;
    let calls = watchdog.within_deadline(|| {
        greet(&mut answers, fifo.as_os_str().as_bytes(), b"")?;
        File::open(&fifo)
    })?;
    // With its name gone, nobody else can open it.
    private.close()?;
    Ok(Some(Pipes { calls, answers, watchdog }))
}
