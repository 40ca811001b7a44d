//! What each address gives. No request ever names a file on this computer.

use super::gate::{Gate, Verdict};
use super::http::{self, Request, Response};
use super::session::{Action, Session};
use super::street_map::StreetMap;
use super::{picture, uploads};
use crate::{Result, install};
use hyper::StatusCode;
use hyper::body::Bytes;
use hyper::header::*;
use serde_json::json;
use std::io::Read;
use std::sync::{Mutex, MutexGuard, PoisonError};
use tokio::sync::mpsc::Sender;

const TEXT: &str = "text/plain; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const JSON: &str = "application/json";
const PNG: &str = "image/png";

/// The names of as many files as can be dropped take less.
const LONGEST_ACTION: u64 = 8 << 20;
const WIDEST_VIEW: u16 = 2000;

const ASSETS: [(&str, &str, &str); 9] = [
    ("", "text/html; charset=utf-8", include_str!("../../page/index.html")),
    ("page.css", "text/css; charset=utf-8", include_str!("../../page/page.css")),
    ("icon.svg", "image/svg+xml", include_str!("../../page/icon.svg")),
    ("page.js", SCRIPT, include_str!("../../page/page.js")),
    ("program.js", SCRIPT, include_str!("../../page/program.js")),
    ("elements.js", SCRIPT, include_str!("../../page/elements.js")),
    ("files.js", SCRIPT, include_str!("../../page/files.js")),
    ("land.js", SCRIPT, include_str!("../../page/land.js")),
    ("map.js", SCRIPT, include_str!("../../page/map.js")),
];

/// A page that is open, and the last state that it was sent.
struct Viewer {
    sender: Sender<Bytes>,
    seen: Bytes,
}

pub struct Site {
    pub gate: Gate,
    map: StreetMap,
    session: Mutex<Session>,
    viewers: Mutex<Vec<Viewer>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn with_status(status: StatusCode, text: impl Into<String>) -> Response {
    let mut response = http::whole(TEXT, text.into());
    *response.status_mut() = status;
    response
}

fn with_header(mut response: Response, name: HeaderName, value: &str) -> Response {
    response.headers_mut().insert(name, value.parse().expect("it is plain text"));
    response
}

impl Site {
    pub fn new(gate: Gate, map: StreetMap, session: Session) -> Site {
        Site { gate, map, session: Mutex::new(session), viewers: Mutex::default() }
    }

    /// Moves the work on, and tells each page what has changed. Returns whether the program is still needed.
    pub fn tick(&self) -> bool {
        let (state, is_working) = {
            let mut session = locked(&self.session);
            session.tick();
            (Bytes::from(format!("data: {}\n\n", session.state())), session.is_working())
        };
        let mut viewers = locked(&self.viewers);
        viewers.retain(|viewer| !viewer.sender.is_closed());
        for viewer in viewers.iter_mut().filter(|viewer| viewer.seen != state) {
            if viewer.sender.try_send(state.clone()).is_ok() {
                viewer.seen = state.clone();
            }
        }
        is_working || !viewers.is_empty()
    }

    pub fn answer(&self, request: Request) -> Response {
        let path = request.uri().path().to_owned();
        let response = match self.gate.judge(&path, request.headers(), request.body().from_port) {
            Verdict::Admitted(rest) => self
                .route(rest, request)
                .unwrap_or_else(|problem| with_status(StatusCode::BAD_REQUEST, problem.to_string())),
            Verdict::SentOn(path) => with_header(with_status(StatusCode::SEE_OTHER, ""), LOCATION, &path),
            Verdict::Refused => {
                let advice = "This address does not open the page. Start imagemap again, or use the address that it prints.";
                return with_status(StatusCode::FORBIDDEN, advice);
            }
        };
        let headers = [
            (CONTENT_SECURITY_POLICY, self.map.policy.as_str()),
            // The tiles' servers ask who is calling, and must not learn the secret.
            (REFERRER_POLICY, "strict-origin"),
            (X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (CACHE_CONTROL, "no-store"),
        ];
        headers.into_iter().fold(response, |response, (name, value)| with_header(response, name, value))
    }

    fn route(&self, path: &str, request: Request) -> Result<Response> {
        let (method, parts) = (request.method().clone(), Vec::from_iter(path.split('/')));
        let found = match (method.as_str(), &parts[..]) {
            ("GET", ["states"]) => {
                let (sender, response) = http::stream("text/event-stream");
                locked(&self.viewers).push(Viewer { sender, seen: Bytes::new() });
                Some(response)
            }
            ("POST", ["action"]) => {
                let mut text = Vec::new();
                request.into_body().take(LONGEST_ACTION).read_to_end(&mut text)?;
                let action: Action = serde_json::from_slice(&text)?;
                Some(http::whole(JSON, json!(locked(&self.session).act(action)?).to_string()))
            }
            ("PUT", ["file", batch, number]) => {
                let slot = locked(&self.session).uploads.slot(batch.parse()?, number.parse()?)?;
                let received = uploads::receive(&slot, request.into_body());
                let revision = locked(&self.session).take_in(&slot, received);
                Some(http::whole(JSON, json!(revision?).to_string()))
            }
            ("POST", ["install", trust @ ("trusted" | "untrusted")]) => {
                let otherwise = "Install the mod again, and this page changes that setting for you.";
                Some(http::whole(
                    JSON,
                    json!(install::install(None, |_| Ok(*trust == "trusted"), otherwise)?).to_string(),
                ))
            }
            ("GET", ["view", _version, degrees, width]) => {
                let (degrees, width) = (degrees.parse::<u16>()?, width.parse::<u16>()?.min(WIDEST_VIEW));
                let model = locked(&self.session).model();
                model.map(|model| http::whole(PNG, model.view(degrees.into(), width)))
            }
            ("GET", ["picture", _version]) => {
                locked(&self.session).thumbnail().map(|png| http::whole(PNG, png))
            }
            ("GET", ["sample", name]) => picture::sample(name).map(|png| http::whole(PNG, png)),
            ("GET", ["zip"]) => {
                let zip = locked(&self.session).making.zip().map(std::fs::File::open).transpose()?;
                zip.map(|zip| http::file("application/zip", zip)).transpose()?
            }
            ("GET", ["map.json"]) => Some(http::whole(JSON, serde_json::to_string(&self.map)?)),
            ("GET", _) => {
                ASSETS.iter().find(|asset| asset.0 == path).map(|asset| http::whole(asset.1, asset.2))
            }
            _ => None,
        };
        Ok(found.unwrap_or_else(|| with_status(StatusCode::NOT_FOUND, "There is no such thing here.")))
    }
}
