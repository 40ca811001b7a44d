//! Headless Chromium, driven through chromedriver as a user would drive it.

use super::wire;
use imagemap_tests::harness::needed;
use imagemap_tools::program;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;

pub const TAB: &str = "\u{e004}";
pub const ENTER: &str = "\u{e007}";
pub const RIGHT: &str = "\u{e014}";

const PATIENCE: Duration = Duration::from_secs(180);

pub struct Browser {
    driver: Child,
    port: u16,
    session: String,
    home: TempDir,
}

#[track_caller]
pub fn eventually<T>(what: impl Fn() -> String, mut look: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(started.elapsed() < PATIENCE, "This never came: {}", what());
        std::thread::sleep(Duration::from_millis(40));
    }
}

/// It asks the system for a free port on IPv6, and then wants the same one on IPv4, where another test may be using it.
fn start_chromedriver(home: &Path) -> (Child, u16) {
    let mut command = Command::new(needed(program("chromedriver"), "ChromeDriver"));
    command.arg("--port=0").env("LC_ALL", "C.UTF-8").env("HOME", home).env("TMPDIR", home);
    loop {
        let (mut driver, mut said) =
            (command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap(), String::new());
        let lines = BufReader::new(driver.stdout.as_mut().unwrap()).lines().map_while(Result::ok);
        let port = lines
            .inspect(|line| said += line)
            .find_map(|line| line.split_once("successfully on port ")?.1.trim_end_matches('.').parse().ok());
        if let Some(port) = port {
            return (driver, port);
        }
        driver.wait().unwrap();
        assert!(said.contains("IPv4 port not available"), "{said}");
    }
}

impl Browser {
    /// With the window of a small laptop. It can reach nothing but 127.0.0.1.
    pub fn start() -> Browser {
        let (chromium, home) = (needed(program("chromium"), "Chromium"), TempDir::new().unwrap());
        let (driver, port) = start_chromedriver(home.path());
        let mut flags = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--disable-component-update",
            "--disable-dev-shm-usage",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ];
        flags.extend((home.path().metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
        let options = json!({"binary": chromium, "args": flags});
        let wanted = json!({"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "SEVERE"}});
        let mut browser = Browser { driver, port, session: String::new(), home };
        let session = browser.call("POST", "", json!({"capabilities": {"alwaysMatch": wanted}}));
        browser.session = format!("/{}", session["sessionId"].as_str().unwrap());
        browser.resize(1280, 600);
        browser
    }

    #[track_caller]
    fn call(&self, method: &str, path: &str, body: Value) -> Value {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        let reply =
            wire::ask(self.port, &format!("{method} /session{}{path}", self.session), "", body.as_bytes());
        assert_eq!(reply.status, 200, "{path} {body}: {}", reply.body);
        serde_json::from_str::<Value>(&reply.body).unwrap()["value"].take()
    }

    pub fn devtools(&self, command: &str, details: Value) {
        self.call("POST", "/goog/cdp/execute", json!({"cmd": command, "params": details}));
    }

    pub fn resize(&self, width: u32, height: u32) {
        let metrics = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.devtools("Emulation.setDeviceMetricsOverride", metrics);
    }

    pub fn go(&self, address: &str) {
        self.call("POST", "/url", json!({"url": address}));
    }

    pub fn reload(&self) {
        self.call("POST", "/refresh", json!({}));
        self.wait_until("!$('#main').hidden");
    }

    /// `$` finds an element.
    #[track_caller]
    pub fn value(&self, expression: &str) -> Value {
        let script = format!("const $ = (selector) => document.querySelector(selector); return {expression}");
        self.call("POST", "/execute/sync", json!({"script": script, "args": []}))
    }

    #[track_caller]
    pub fn wait_until(&self, condition: &str) {
        let what = || format!("{condition}\nThe page says:\n{}", self.text("body"));
        eventually(what, || (self.value(&format!("Boolean({condition})")) == true).then_some(()));
    }

    /// Until the program has done all that it has been asked, but for making a world.
    #[track_caller]
    pub fn settle(&self) {
        self.wait_until(
            "document.body.ariaBusy === 'false' && [...document.images].every((own) => own.complete)",
        );
    }

    /// Empty if it cannot be seen.
    pub fn text(&self, selector: &str) -> String {
        let text =
            self.value(&format!("$({selector:?})?.checkVisibility() ? $({selector:?}).innerText : ''"));
        text.as_str().unwrap().into()
    }

    #[track_caller]
    pub fn wait_for(&self, selector: &str, part: &str) {
        let what = || format!("{part:?} in {selector}\nThe page says:\n{}", self.text("body"));
        eventually(what, || self.text(selector).contains(part).then_some(()));
    }

    #[track_caller]
    fn element(&self, selector: &str) -> String {
        let found = self.call("POST", "/element", json!({"using": "css selector", "value": selector}));
        format!("/element/{}", found.as_object().unwrap().values().next().unwrap().as_str().unwrap())
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.wait_until(&format!(
            "$({selector:?})?.closest('select, :not(option)').checkVisibility() && !$({selector:?}).disabled"
        ));
        self.call("POST", &format!("{}/click", self.element(selector)), json!({}));
    }

    /// In place of what is there. For a file chooser, the text is paths on lines.
    #[track_caller]
    pub fn write(&self, selector: &str, text: &str) {
        let cleared = if selector == "#chooser" { "" } else { "\u{e009}a\u{e000}\u{e003}" };
        self.call(
            "POST",
            &format!("{}/value", self.element(selector)),
            json!({"text": format!("{cleared}{text}")}),
        );
    }

    pub fn press(&self, key: &str) {
        let actions = ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}));
        self.call(
            "POST",
            "/actions",
            json!({"actions": [{"type": "key", "id": "keys", "actions": actions}]}),
        );
    }

    /// From so many pixels beside the middle of an element, by so many.
    pub fn drag(&self, selector: &str, from: [i32; 2], by: [i32; 2]) {
        let area = self.value(&format!("$({selector:?}).getBoundingClientRect().toJSON()"));
        let middle = [("x", "width"), ("y", "height")]
            .map(|(start, side)| (area[start].as_f64().unwrap() + area[side].as_f64().unwrap() / 2.0) as i32);
        let to = |halves: i32| {
            let [x, y] = [0, 1].map(|axis| middle[axis] + from[axis] + by[axis] * halves / 2);
            json!({"type": "pointerMove", "x": x, "y": y})
        };
        let button = |kind: &str| json!({"type": kind, "button": 0});
        let actions = [to(0), button("pointerDown"), to(1), to(2), button("pointerUp")];
        self.call(
            "POST",
            "/actions",
            json!({"actions": [{"type": "pointer", "id": "mouse", "actions": actions}]}),
        );
    }

    /// As from a file manager.
    pub fn drop_files(&self, files: &[&Path]) {
        for kind in ["dragEnter", "dragOver", "drop"] {
            let data = json!({"items": [], "files": files, "dragOperationsMask": 1});
            self.devtools("Input.dispatchDragEvent", json!({"type": kind, "x": 300, "y": 300, "data": data}));
        }
    }

    pub fn downloaded(&self, name: &str) -> PathBuf {
        let folder = self.home.path().join("Downloads");
        let what = || format!("{name}, among {:?}", folder.read_dir().map(Vec::from_iter));
        eventually(what, || Some(folder.join(name)).filter(|path| path.exists()))
    }

    /// Saves a screenshot, if `IMAGEMAP_SCREENSHOTS` names a folder for them.
    pub fn show(&self, state: &str) {
        let Some(folder) = std::env::var_os("IMAGEMAP_SCREENSHOTS") else { return };
        std::thread::sleep(Duration::from_millis(700));
        let file = std::fs::File::create(Path::new(&folder).join(format!("{state}.png"))).unwrap();
        let mut decoder =
            Command::new("base64").arg("-d").stdin(Stdio::piped()).stdout(file).spawn().unwrap();
        let text = self.call("GET", "/screenshot", Value::Null);
        decoder.stdin.take().unwrap().write_all(text.as_str().unwrap().as_bytes()).unwrap();
        decoder.wait().unwrap();
    }

    #[track_caller]
    pub fn assert_no_script_has_failed(&self) {
        let log = self.call("POST", "/se/log", json!({"type": "browser"})).to_string();
        assert!(!log.contains("Uncaught") && !log.contains("Content Security Policy"), "{log}");
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        wire::ask(self.port, &format!("DELETE /session{}", self.session), "", b"");
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
