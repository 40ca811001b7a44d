//! The program as the mod's helper. `mod/library/program.lua` is the other end.
//!
//! Lua can open a pipe to a program only one way. So answers go to standard output, and calls come through a FIFO.
//! Each is four bytes of length, low byte first, and then that many bytes.

use crate::Result;
use imagemap_core::Endpoint;
use std::ffi::CString;
use std::fs::{File, Permissions};
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::parent_id;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// Lua sends a long call in pieces that any FIFO has room for, and waits for a byte after each but the last.
/// It would otherwise wait for ever to write to a helper that has died.
const PIECE: usize = 8000;

/// Lua's reads have no timeout, so the helper ends itself when it is overdue, or when the server has gone.
struct Watchdog {
    due: Arc<Mutex<Option<Instant>>>,
    patience: Duration,
}

impl Watchdog {
    fn start(patience: Duration, litter: PathBuf) -> Watchdog {
        let (due, server) = (Arc::new(Mutex::new(None::<Instant>)), parent_id());
        let shared = due.clone();
        std::thread::spawn(move || {
            while parent_id() == server
                && shared.lock().is_ok_and(|due| due.is_none_or(|due| Instant::now() < due))
            {
                std::thread::sleep(Duration::from_millis(100));
            }
            let _ = std::fs::remove_dir_all(litter);
            std::process::exit(3);
        });
        Watchdog { due, patience }
    }

    fn within_deadline<T>(&self, work: impl FnOnce() -> T) -> T {
        let set = |due| *self.due.lock().expect("no holder panics") = due;
        set(Some(Instant::now() + self.patience));
        let outcome = work();
        set(None);
        outcome
    }
}

fn send(answers: &mut File, bytes: &[u8]) -> io::Result<()> {
    let length = u32::try_from(bytes.len()).map_err(io::Error::other)?;
    answers.write_all(&[&length.to_le_bytes(), bytes].concat())
}

fn receive(calls: &mut impl Read, answers: &mut File, length: usize) -> io::Result<Vec<u8>> {
    let mut call = vec![0; length];
    for (number, piece) in call.chunks_mut(PIECE).enumerate() {
        if number > 0 {
            answers.write_all(&[0])?;
        }
        calls.read_exact(piece)?;
    }
    Ok(call)
}

fn make_fifo(path: &Path) -> io::Result<()> {
    let path = CString::new(path.as_os_str().as_bytes())?;
    // SAFETY: the path is a C string that outlives the call.
    match unsafe { libc::mkfifo(path.as_ptr(), 0o600) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

pub fn run(world: &Path, samples: &Path, patience: Duration) -> Result<()> {
    // Ctrl-C reaches the server too, which needs its helper to shut down cleanly.
    for signal in [libc::SIGINT, libc::SIGHUP] {
        // SAFETY: this sets no handler.
        unsafe { libc::signal(signal, libc::SIG_IGN) };
    }
    // Standard output itself would write at every byte that looks like the end of a line.
    let mut answers = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let private =
        tempfile::Builder::new().prefix("imagemap-").permissions(Permissions::from_mode(0o700)).tempdir()?;
    let (fifo, watchdog) = (private.path().join("calls"), Watchdog::start(patience, private.path().into()));
    make_fifo(&fifo)?;
    let mut calls = BufReader::new(watchdog.within_deadline(|| {
        let interface = include_bytes!("../../../mod/interface.lua");
        for part in [env!("CARGO_PKG_VERSION").as_bytes(), interface, fifo.as_os_str().as_bytes()] {
            send(&mut answers, part)?;
        }
        File::open(&fifo)
    })?);
    // With its name gone, nobody else can open it.
    private.close()?;

    let (mut endpoint, mut length) = (Endpoint::new(world, samples, Some(imagemap_rules::open)), [0; 4]);
    loop {
        match calls.read_exact(&mut length) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(()),
            other => other?,
        }
        watchdog.within_deadline(|| {
            let call = receive(&mut calls, &mut answers, u32::from_le_bytes(length) as usize)?;
            send(&mut answers, &endpoint.call(&call))
        })?;
    }
}
