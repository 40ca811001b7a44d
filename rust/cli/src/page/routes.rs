//! What each address gives. No request ever names a file on this computer.

use super::gate::Verdict;
use super::site::Site;
use super::{picture, uploads, wording};
use crate::language::say;
use crate::{Result, install, language};
use axum::body::{Body, Bytes};
use axum::extract::{ConnectInfo, DefaultBodyLimit, Path, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::sse::{Event, Sse};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post, put};
use axum::serve::ListenerExt;
use axum::{Json, Router};
use include_dir::{Dir, include_dir};
use std::convert::Infallible;
use std::fs::File;
use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::WatchStream;
use tokio_util::io::{ReaderStream, StreamReader, SyncIoBridge};

/// The names of as many files as can be dropped take fewer.
const MOST_BYTES_AN_ACTION: usize = 8 << 20;
const MOST_PIXELS_A_VIEW: u16 = 2000;

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/page");

type Shared = State<Arc<Site>>;

/// `None` is "not found".
fn content(kind: &'static str, body: Option<impl Into<Body>>) -> Response {
    let missing = || (StatusCode::NOT_FOUND, "There is no such thing here.").into_response();
    body.map_or_else(missing, |body| ([(header::CONTENT_TYPE, kind)], body.into()).into_response())
}

/// Runs it where it may wait. The page shows the text of a failure.
async fn blocking<T: IntoResponse>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Response {
    let answer =
        || work().map_err(|problem| (StatusCode::BAD_REQUEST, wording::of_error(&*problem))).into_response();
    tokio::task::spawn_blocking(answer).await.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR).into_response()
}

async fn admit(site: Shared, from: ConnectInfo<SocketAddr>, request: Request, next: Next) -> Response {
    let response = match site.gate.judge(request.uri().path(), request.headers(), from.port()) {
        Verdict::Admitted => next.run(request).await,
        Verdict::Redirected => Redirect::to(&site.gate.path()).into_response(),
        Verdict::Refused => {
            let advice = "This address does not open the page. Start imagemap again, or use the address that it prints.";
            return (StatusCode::FORBIDDEN, advice).into_response();
        }
    };
    let headers = [
        (header::CONTENT_SECURITY_POLICY, site.map.policy.as_str()),
        // The tiles' servers ask who is calling, and must not learn the secret.
        (header::REFERRER_POLICY, "strict-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers, response).into_response()
}

async fn asset(name: Option<Path<String>>) -> Response {
    let name = name.map_or("index.html".into(), |name| name.0);
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    content(kind, ASSETS.get_file(name).map(|file| file.contents()))
}

async fn words(headers: HeaderMap) -> impl IntoResponse {
    Json(language::choose(
        headers.get(header::ACCEPT_LANGUAGE).and_then(|value| value.to_str().ok()).unwrap_or_default(),
    ))
}

async fn states(site: Shared) -> impl IntoResponse {
    let states = WatchStream::new(site.subscribe());
    Sse::new(states.map(|state| Ok::<_, Infallible>(Event::default().data(state))))
}

async fn action(site: Shared, body: Bytes) -> Response {
    blocking(move || site.session().act(serde_json::from_slice(&body)?).map(Json)).await
}

async fn upload(site: Shared, Path((batch, number)): Path<(u64, usize)>, body: Body) -> Response {
    let pieces = body.into_data_stream().map(|piece| piece.map_err(io::Error::other));
    blocking(move || {
        let slot = site.session().uploads.slot(batch, number)?;
        let received = uploads::receive(&slot, SyncIoBridge::new(StreamReader::new(pieces)));
        site.session().take_in(&slot, received).map(Json)
    })
    .await
}

async fn install_mod(Path(trust): Path<String>) -> Response {
    let otherwise = say!("Install the mod again, and this page changes that setting for you.");
    blocking(move || install::install(None, |_| Ok(trust == "trusted"), &otherwise).map(Json)).await
}

/// An address has a version in it only so that the browser asks again.
async fn view(site: Shared, Path((_version, degrees, width)): Path<(u64, u16, u16)>) -> Response {
    let (model, width) = (site.session().model(), width.min(MOST_PIXELS_A_VIEW));
    blocking(move || Ok(content("image/png", model.map(|model| model.view(degrees.into(), width))))).await
}

async fn thumbnail(site: Shared) -> Response {
    content("image/png", site.session().picture().map(|tab| tab.picture.thumbnail.png.clone()))
}

async fn tint(site: Shared) -> Response {
    let overlay = site.session().picture().and_then(|tab| tab.overlay.value.clone());
    content("image/png", overlay.map(|overlay| overlay.png.clone()))
}

/// `when_sent` is called unless the browser goes away first.
fn zip_body(file: File, when_sent: impl Fn() + Send + 'static) -> Body {
    let end = tokio_stream::once(()).filter_map(move |()| {
        when_sent();
        None
    });
    Body::from_stream(ReaderStream::new(tokio::fs::File::from(file)).chain(end))
}

async fn zip(site: Shared) -> Response {
    let session = site.session();
    let body = session.making.made().and_then(|made| {
        let was_sent = made.was_sent.clone();
        Some(zip_body(File::open(made.zip()?).ok()?, move || was_sent.store(true, SeqCst)))
    });
    content("application/zip", body)
}

async fn saved_picture(site: Shared) -> Response {
    blocking(move || {
        Ok(content("application/zip", Some(zip_body(File::open(site.session().save_picture()?)?, || ()))))
    })
    .await
}

/// On a thread of its own, until the program ends.
pub fn serve(listener: TcpListener, site: Arc<Site>) -> io::Result<()> {
    let page = Router::new()
        .route("/", get(asset))
        .route("/{name}", get(asset))
        .route("/words.json", get(words))
        .route("/states", get(states))
        .route("/action", post(action).layer(DefaultBodyLimit::max(MOST_BYTES_AN_ACTION)))
        .route("/file/{batch}/{number}", put(upload))
        .route("/install/{trust}", post(install_mod))
        .route("/view/{version}/{degrees}/{width}", get(view))
        .route("/picture/{version}", get(thumbnail))
        .route("/tint/{version}", get(tint))
        .route("/picture.zip", get(saved_picture))
        .route("/sample/{name}", get(async |name: Path<String>| content("image/png", picture::sample(&name))))
        .route("/zip", get(zip))
        .route("/map.json", get(async |site: Shared| Json(&site.map).into_response()));
    let router = Router::new().nest(&site.gate.path(), page).layer(from_fn_with_state(site.clone(), admit));
    let service = router.with_state(site).into_make_service_with_connect_info::<SocketAddr>();

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    let server = axum::serve(listener.tap_io(|stream| _ = stream.set_nodelay(true)), service);
    std::thread::Builder::new().spawn(move || runtime.block_on(server.into_future())).map(drop)
}
