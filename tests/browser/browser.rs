//! A headless browser, driven through WebDriver as a user would drive it.

use super::drivers::{self, Driver};
use super::wire;
use serde_json::{Value, json};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;

const BACKSPACE: &str = "\u{e003}";
pub const CONTROL: &str = "\u{e009}";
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

impl Browser {
    /// Chromium, with the window of a small laptop.
    pub fn start() -> Browser {
        let browser = Browser::with(drivers::chromium);
        browser.resize(1280, 600);
        browser
    }

    /// It lacks what needs Chromium's devtools.
    pub fn firefox() -> Browser {
        Browser::with(drivers::firefox)
    }

    fn with(start: fn(&Path) -> Driver) -> Browser {
        let home = TempDir::new().unwrap();
        let Driver { process, port, capabilities } = start(home.path());
        let mut browser = Browser { driver: process, port, session: String::new(), home };
        let session = browser.call("POST", "", json!({"capabilities": {"alwaysMatch": capabilities}}));
        browser.session = format!("/{}", session["sessionId"].as_str().unwrap());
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
        self.note_failures();
    }

    fn note_failures(&self) {
        self.value("['error', 'unhandledrejection', 'securitypolicyviolation'].forEach((kind) =>
            addEventListener(kind, (event) => (window.failure = `${kind}: ${event.message ?? event.reason ?? event.blockedURI}`)))");
    }

    pub fn reload(&self) {
        self.assert_no_script_has_failed();
        self.call("POST", "/refresh", json!({}));
        self.note_failures();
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
            "document.body.ariaBusy === 'false' && [...document.images].every((image) => image.complete)",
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

    #[track_caller]
    pub fn type_into(&self, selector: &str, keys: &str) {
        self.call("POST", &format!("{}/value", self.element(selector)), json!({"text": keys}));
    }

    /// In place of what is there.
    #[track_caller]
    pub fn write(&self, selector: &str, text: &str) {
        self.type_into(selector, &format!("{CONTROL}a"));
        self.type_into(selector, &format!("{BACKSPACE}{text}"));
    }

    /// Turns the wheel over a pixel.
    pub fn scroll(&self, [x, y]: [i32; 2], by: i32) {
        let actions = [json!({"type": "scroll", "x": x, "y": y, "deltaX": 0, "deltaY": by})];
        self.call(
            "POST",
            "/actions",
            json!({"actions": [{"type": "wheel", "id": "wheel", "actions": actions}]}),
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

    pub fn middle_of(&self, selector: &str) -> [i32; 2] {
        let area = self.value(&format!("$({selector:?}).getBoundingClientRect().toJSON()"));
        [("x", "width"), ("y", "height")]
            .map(|(start, side)| (area[start].as_f64().unwrap() + area[side].as_f64().unwrap() / 2.0) as i32)
    }

    /// Presses a `mouse`, `touch` or `pen` at the first pixel, and lets go at the last.
    pub fn trace(&self, pointer: &str, pixels: &[[i32; 2]]) {
        let mut actions =
            Vec::from_iter(pixels.iter().map(|[x, y]| json!({"type": "pointerMove", "x": x, "y": y})));
        actions.insert(1, json!({"type": "pointerDown", "button": 0}));
        actions.push(json!({"type": "pointerUp", "button": 0}));
        self.point(pointer, actions);
    }

    fn point(&self, pointer: &str, actions: Vec<Value>) {
        let source = json!({"type": "pointer", "id": pointer, "parameters": {"pointerType": pointer}, "actions": actions});
        self.call("POST", "/actions", json!({"actions": [source]}));
    }

    /// With so many milliseconds between the two clicks, whatever has come up in the element's place by then.
    pub fn click_twice(&self, selector: &str, pause: u32) {
        let ([x, y], click) = (
            self.middle_of(selector),
            ["pointerDown", "pointerUp"].map(|kind| json!({"type": kind, "button": 0})),
        );
        let [to, pause] =
            [json!({"type": "pointerMove", "x": x, "y": y}), json!({"type": "pause", "duration": pause})];
        self.point("mouse", [&[to][..], &click, &[pause], &click].concat());
    }

    /// From so many pixels beside the middle of an element, by so many.
    pub fn drag(&self, selector: &str, from: [i32; 2], by: [i32; 2]) {
        let middle = self.middle_of(selector);
        self.trace(
            "mouse",
            &[0, 1, 2].map(|halves| [0, 1].map(|axis| middle[axis] + from[axis] + by[axis] * halves / 2)),
        );
    }

    /// As with the file chooser.
    pub fn choose(&self, file: &Path) {
        self.type_into("#chooser", file.canonicalize().unwrap().to_str().unwrap());
    }

    pub fn focused(&self) -> String {
        self.value("document.activeElement.id").as_str().unwrap().into()
    }

    /// As from a file manager.
    pub fn drop_files(&self, files: &[&Path]) {
        for kind in ["dragEnter", "dragOver", "drop"] {
            let data = json!({"items": [], "files": files, "dragOperationsMask": 1});
            self.devtools("Input.dispatchDragEvent", json!({"type": kind, "x": 300, "y": 300, "data": data}));
        }
    }

    /// A zip, once it is whole.
    pub fn downloaded(&self, name: &str) -> PathBuf {
        let folder = self.home.path().join("Downloads");
        let what = || format!("{name}, among {:?}", folder.read_dir().map(Vec::from_iter));
        eventually(what, || {
            Some(folder.join(name))
                .filter(|path| fs::File::open(path).is_ok_and(|file| zip::ZipArchive::new(file).is_ok()))
        })
    }

    /// Saves a screenshot, if `IMAGEMAP_SCREENSHOTS` names a folder for them.
    pub fn show(&self, state: &str) {
        let Some(folder) = std::env::var_os("IMAGEMAP_SCREENSHOTS") else { return };
        std::thread::sleep(Duration::from_millis(700));
        let file = fs::File::create(Path::new(&folder).join(format!("{state}.png"))).unwrap();
        let mut decoder =
            Command::new("base64").arg("-d").stdin(Stdio::piped()).stdout(file).spawn().unwrap();
        let text = self.call("GET", "/screenshot", Value::Null);
        decoder.stdin.take().unwrap().write_all(text.as_str().unwrap().as_bytes()).unwrap();
        decoder.wait().unwrap();
    }

    #[track_caller]
    pub fn assert_no_script_has_failed(&self) {
        assert_eq!(self.value("window.failure"), Value::Null);
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        wire::ask(self.port, &format!("DELETE /session{}", self.session), "", b"");
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
