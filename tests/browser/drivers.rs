//! Starts the program that drives a browser. Neither browser can reach anything but 127.0.0.1.

use imagemap_tests::harness::needed;
use imagemap_tools::program;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

pub struct Driver {
    pub process: Child,
    pub port: u16,
    /// To ask of it for a session.
    pub capabilities: Value,
}

/// Fails with what it has said, if it ends before it has named its port.
fn spawn(name: &str, flags: &[&str], before_port: &str, home: &Path) -> Result<(Child, u16), String> {
    let mut command = Command::new(needed(program(name), name));
    command.args(flags).env("LC_ALL", "C.UTF-8").env("HOME", home).env("TMPDIR", home);
    let (mut driver, mut said) =
        (command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap(), String::new());
    let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
    let port = lines
        .by_ref()
        .inspect(|line| said += line)
        .find_map(|line| line.split_once(before_port)?.1.trim_end_matches('.').parse().ok());
    // A full pipe would stop it.
    std::thread::spawn(|| lines.count());
    if port.is_none() {
        driver.wait().unwrap();
    }
    port.map(|port| (driver, port)).ok_or(said)
}

pub fn chromium(home: &Path) -> Driver {
    let mut flags = vec![
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--disable-component-update",
        "--disable-dev-shm-usage",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ];
    flags.extend((home.metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
    let options = json!({"binary": needed(program("chromium"), "Chromium"), "args": flags});
    let capabilities = json!({"goog:chromeOptions": options});
    loop {
        match spawn("chromedriver", &["--port=0"], "successfully on port ", home) {
            Ok((process, port)) => return Driver { process, port, capabilities },
            // It asks the system for a free port on IPv6, and then wants the same one on IPv4, where another test may be using it.
            Err(said) => assert!(said.contains("IPv4 port not available"), "{said}"),
        }
    }
}

pub fn firefox(home: &Path) -> Driver {
    let binary = needed(program("firefox-esr"), "Firefox");
    let preferences = json!({
        "network.dns.disabled": true,
        "network.proxy.type": 0,
        "network.captive-portal-service.enabled": false,
        "network.connectivity-service.enabled": false,
        "browser.download.folderList": 2,
        "browser.download.dir": home.join("Downloads"),
        "browser.download.alwaysOpenPanel": false,
    });
    let capabilities =
        json!({"moz:firefoxOptions": {"binary": binary, "args": ["-headless"], "prefs": preferences}});
    let (process, port) =
        spawn("geckodriver", &["--port=0", "--websocket-port=0"], "Listening on 127.0.0.1:", home).unwrap();
    Driver { process, port, capabilities }
}
