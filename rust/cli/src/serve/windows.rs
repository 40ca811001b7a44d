//! A program that Lua starts has a console window for as long as it runs. So that one only starts the helper, which
//! has no console, and tells Lua the names of the helper's two pipes.

use super::{Pipes, Watchdog, greet};
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};
use std::os::windows::io::{AsRawHandle, FromRawHandle};
use std::os::windows::process::CommandExt;
use std::process::{Command, Stdio};
use std::ptr::null_mut;
use std::time::Duration;
use windows_sys::Win32::Foundation::{ERROR_PIPE_CONNECTED, INVALID_HANDLE_VALUE, LocalFree};
use windows_sys::Win32::Security::Authorization::{
    ConvertStringSecurityDescriptorToSecurityDescriptorW, SDDL_REVISION_1,
};
use windows_sys::Win32::Security::SECURITY_ATTRIBUTES;
use windows_sys::Win32::Storage::FileSystem::{FILE_FLAG_FIRST_PIPE_INSTANCE, PIPE_ACCESS_DUPLEX};
use windows_sys::Win32::System::Pipes::{ConnectNamedPipe, CreateNamedPipeW, PIPE_REJECT_REMOTE_CLIENTS};
use windows_sys::Win32::System::Threading::DETACHED_PROCESS;

/// The helper gets the start of its pipes' names in this.
const STEM: &str = "IMAGEMAP_PIPES";
/// All access for the owner, and none for anyone else.
const ONLY_THE_OWNER: &str = "D:P(A;;GA;;;OW)";
const BUFFER: u32 = 1 << 20;

fn wide(text: &str) -> Vec<u16> {
    text.encode_utf16().chain([0]).collect()
}

fn names(stem: &str) -> [String; 2] {
    ["calls", "answers"].map(|way| format!(r"\\.\pipe\imagemap-{stem}-{way}"))
}

/// It takes one client, and fails if anyone else has a pipe of that name.
fn create_pipe(name: &str) -> io::Result<File> {
    let (name, rights) = (wide(name), wide(ONLY_THE_OWNER));
    let mut attributes =
        SECURITY_ATTRIBUTES { nLength: size_of::<SECURITY_ATTRIBUTES>() as u32, ..Default::default() };
    // SAFETY: both strings end in zero and outlive the calls, the descriptor is freed once, and the handle is new.
    unsafe {
        let descriptor = &mut attributes.lpSecurityDescriptor;
        if ConvertStringSecurityDescriptorToSecurityDescriptorW(
            rights.as_ptr(),
            SDDL_REVISION_1,
            descriptor,
            null_mut(),
        ) == 0
        {
            return Err(io::Error::last_os_error());
        }
        let mode = PIPE_ACCESS_DUPLEX | FILE_FLAG_FIRST_PIPE_INSTANCE;
        let pipe = CreateNamedPipeW(
            name.as_ptr(),
            mode,
            PIPE_REJECT_REMOTE_CLIENTS,
            1,
            BUFFER,
            BUFFER,
            0,
            &attributes,
        );
        let error = io::Error::last_os_error();
        LocalFree(attributes.lpSecurityDescriptor);
        if pipe == INVALID_HANDLE_VALUE { Err(error) } else { Ok(File::from_raw_handle(pipe)) }
    }
}

fn await_client(pipe: &File) -> io::Result<()> {
    // SAFETY: the handle is open, and is not for overlapped use.
    let has_come = unsafe { ConnectNamedPipe(pipe.as_raw_handle(), null_mut()) } != 0;
    let error = io::Error::last_os_error();
    if has_come || error.raw_os_error() == Some(ERROR_PIPE_CONNECTED as i32) { Ok(()) } else { Err(error) }
}

fn launch() -> io::Result<()> {
    let stem = format!("{:016x}", RandomState::new().hash_one(std::process::id()));
    let mut command = Command::new(std::env::current_exe()?);
    command.args(std::env::args_os().skip(1)).env(STEM, &stem).creation_flags(DETACHED_PROCESS);
    let helper = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    helper?.stdout.expect("it is piped").read_exact(&mut [0])?;
    let [calls, answers] = names(&stem);
    greet(&mut io::stdout(), calls.as_bytes(), answers.as_bytes())
}

/// `None` in the program that only starts the helper.
pub fn connect(patience: Duration) -> io::Result<Option<Pipes>> {
    let Ok(stem) = std::env::var(STEM) else { return launch().map(|()| None) };
    let [calls, answers] = names(&stem).map(|name| create_pipe(&name));
    let (calls, answers) = (calls?, answers?);
    // The server's end closes its pipes, however it comes.
    let watchdog = Watchdog::start(patience, || false, || ());
    watchdog.within_deadline(|| {
        io::stdout().write_all(b"\n")?;
        await_client(&calls).and_then(|()| await_client(&answers))
    })?;
    Ok(Some(Pipes { calls, answers, watchdog }))
}
