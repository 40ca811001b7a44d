//! The program with its page open, in a home folder of its own.

use super::backdrop::Backdrop;
use super::browser::{Browser, eventually};
use super::wire::{self, Reply};
use imagemap_tests::services::Services;
use serde_json::Value;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use tempfile::TempDir;

pub struct Program {
    pub home: TempDir,
    pub services: Services,
    pub backdrop: Backdrop,
    pub process: Child,
    pub port: u16,
    /// With a slash at each end.
    pub secret: String,
}

pub fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<String> = entries.map(|entry| entry.file_name().to_string_lossy().into()).collect();
    names.sort();
    names
}

impl Program {
    pub fn start() -> Program {
        Program::start_with(imagemap_tools::cli(), |command, _, flags| {
            _ = command.args(["open", "--no-browser"]).args(flags)
        })
    }

    /// `prepare` is given the home folder, and the flags that keep the program to 127.0.0.1.
    pub fn start_with(
        mut command: Command,
        prepare: impl FnOnce(&mut Command, &Path, Vec<String>),
    ) -> Program {
        let (home, services, backdrop) = (TempDir::new().unwrap(), Services::start(), Backdrop::start());
        let mut flags = services.flags().to_vec();
        flags.push(format!("--tiles-url={}/tiles/{{z}}/{{x}}/{{y}}.png", backdrop.address));
        flags.push(format!("--leaflet-url={}/leaflet", backdrop.address));
        fs::create_dir(home.path().join("tmp")).unwrap();
        command
            .current_dir(&home)
            .env_clear()
            .env("HOME", home.path())
            .env("TMPDIR", home.path().join("tmp"));
        prepare(&mut command, home.path(), flags);
        let mut process = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let address = line.split_once("http://127.0.0.1:").unwrap().1.trim();
        let (port, secret) = address.split_at(address.find('/').unwrap());
        Program { home, services, backdrop, process, port: port.parse().unwrap(), secret: secret.into() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn worlds(&self) -> Vec<String> {
        names_in(&self.path(".minetest/worlds"))
    }

    pub fn open_in(&self, browser: &Browser) {
        browser.go(&format!("http://127.0.0.1:{}{}", self.port, self.secret));
        browser.settle();
    }

    /// Presses Create world, and cancels it at that step.
    #[track_caller]
    pub fn assert_can_cancel_after_a_reload(&self, browser: &Browser, step: &str) {
        browser.click("#create");
        browser.wait_for("#step", step);
        browser.reload();
        browser.wait_for("#step", step);
        browser.show(&step.to_lowercase());
        browser.click("#cancel");
        browser.wait_for("#cancelled", "Nothing was made");
        assert_eq!(self.worlds(), [""; 0]);
    }

    pub fn ask(&self, method: &str, path: &str, body: &[u8]) -> Reply {
        wire::ask(self.port, &format!("{method} {}{path}", self.secret), "", body)
    }

    pub fn act(&self, action: Value) -> Reply {
        self.ask("POST", "action", action.to_string().as_bytes())
    }

    /// As an open page would, for as long as the iterator lives.
    pub fn states(&self) -> impl Iterator<Item = Value> + use<> {
        let lines = wire::open(self.port, &format!("GET {}states", self.secret), "", b"").lines();
        lines.map_while(Result::ok).filter_map(|line| serde_json::from_str(line.strip_prefix("data: ")?).ok())
    }

    pub fn wait_for_its_end(&mut self) -> ExitStatus {
        eventually(|| "the program's end".into(), || self.process.try_wait().unwrap())
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
