//! A stand-in for the background map's tiles, and for the site that has Leaflet.

use super::wire::head_of;
use image::{ImageFormat, Rgb, RgbImage};
use imagemap_tests::harness::needed;
use std::fs;
use std::io::{BufReader, Cursor, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, LazyLock, Mutex};

/// npm's copy, fetched once into the build folder.
static LEAFLET: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("leaflet-1.9.4");
    let run = |program: &str, words: &[&str]| {
        Command::new(program).args(words).current_dir(&folder).output().is_ok_and(|own| own.status.success())
    };
    fs::create_dir_all(&folder).unwrap();
    let is_there = folder.join("package/dist/leaflet.js").exists()
        || run("npm", &["pack", "leaflet@1.9.4"]) && run("tar", &["xf", "leaflet-1.9.4.tgz"]);
    is_there.then(|| folder.join("package/dist"))
});

pub fn require_leaflet() {
    needed(LEAFLET.as_ref(), "Leaflet (npm)");
}

#[derive(Default)]
pub struct State {
    /// The head of each.
    pub requests: Vec<String>,
    pub has_other_script: bool,
    pub lacks_tiles: bool,
}

pub struct Backdrop {
    pub address: String,
    pub state: Arc<Mutex<State>>,
}

fn tile() -> Vec<u8> {
    let colour = |x: u32, y: u32| Rgb(if x % 64 < 3 || y % 64 < 3 { [255; 3] } else { [226, 232, 214] });
    let mut png = Cursor::new(Vec::new());
    RgbImage::from_fn(256, 256, colour).write_to(&mut png, ImageFormat::Png).unwrap();
    png.into_inner()
}

fn serve(mut stream: TcpStream, state: &Mutex<State>) {
    let head = head_of(&mut BufReader::new(&stream));
    let mut state = state.lock().unwrap();
    let leaflet = |name: &str| fs::read(LEAFLET.as_ref()?.join(name)).ok();
    let (kind, body) = match head.split(' ').nth(1).unwrap_or_default() {
        "/leaflet/leaflet.js" if state.has_other_script => ("text/javascript", Some(b"window.L = 1".into())),
        "/leaflet/leaflet.js" => ("text/javascript", leaflet("leaflet.js")),
        "/leaflet/leaflet.css" => ("text/css", leaflet("leaflet.css")),
        path => ("image/png", (path.starts_with("/tiles/") && !state.lacks_tiles).then(tile)),
    };
    state.requests.push(head);
    let (status, body) = body.map_or(("404 Not Found", Vec::new()), |body| ("200 OK", body));
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\nAccess-Control-Allow-Origin: *\r\nConnection: close\r\n\r\n",
        body.len()
    );
    let _ = stream.write_all(&[head.as_bytes(), &body].concat());
}

impl Backdrop {
    pub fn start() -> Backdrop {
        let (listener, state) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<State>>::default());
        let backdrop =
            Backdrop { address: format!("http://{}", listener.local_addr().unwrap()), state: state.clone() };
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let state = state.clone();
                std::thread::spawn(move || serve(stream, &state));
            }
        });
        backdrop
    }

    pub fn requests(&self, part: &str) -> Vec<String> {
        self.state.lock().unwrap().requests.iter().filter(|head| head.contains(part)).cloned().collect()
    }
}
