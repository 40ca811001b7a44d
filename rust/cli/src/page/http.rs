//! Has hyper call a plain, blocking function for each request.

use http_body_util::BodyExt;
use hyper::body::{Body, Bytes, Frame, Incoming};
use hyper::header::{CONTENT_LENGTH, CONTENT_TYPE};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use std::convert::Infallible;
use std::fs::File;
use std::io::{self, Read};
use std::net::TcpListener;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;
use tokio::runtime::{Builder, Handle};
use tokio::sync::mpsc::{self, Receiver, Sender};

const PIECE_BYTES: u64 = 1 << 18;

pub type Request = hyper::Request<Sent>;
pub type Response = hyper::Response<Pieces>;

/// A request's body, which is read as it comes.
pub struct Sent {
    pub from_port: u16,
    rest: Incoming,
    piece: Bytes,
}

impl Read for Sent {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.piece.is_empty() {
            let Some(frame) = Handle::current().block_on(self.rest.frame()) else { return Ok(0) };
            self.piece = frame.map_err(io::Error::other)?.into_data().unwrap_or_default();
        }
        (&self.piece.split_to(self.piece.len().min(buffer.len()))[..]).read(buffer)
    }
}

/// A response's body, which ends when its sender is dropped.
pub struct Pieces(Receiver<Bytes>);

impl Body for Pieces {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        self.0.poll_recv(context).map(|piece| piece.map(|piece| Ok(Frame::data(piece))))
    }
}

/// The sender is closed when the browser has gone.
pub fn stream(kind: &'static str) -> (Sender<Bytes>, Response) {
    let (sender, receiver) = mpsc::channel(2);
    let mut response = Response::new(Pieces(receiver));
    response.headers_mut().insert(CONTENT_TYPE, kind.parse().expect("it is plain text"));
    (sender, response)
}

pub fn whole(kind: &'static str, bytes: impl Into<Bytes>) -> Response {
    let ((sender, mut response), bytes) = (stream(kind), bytes.into());
    response.headers_mut().insert(CONTENT_LENGTH, bytes.len().into());
    sender.try_send(bytes).expect("it is empty and open");
    response
}

pub fn file(kind: &'static str, file: File) -> io::Result<Response> {
    let (sender, mut response) = stream(kind);
    response.headers_mut().insert(CONTENT_LENGTH, file.metadata()?.len().into());
    let next = move || {
        let mut piece = Vec::new();
        (&file).take(PIECE_BYTES).read_to_end(&mut piece).is_ok_and(|count| count > 0).then_some(piece)
    };
    std::thread::spawn(move || {
        std::iter::from_fn(next).try_for_each(|piece| sender.blocking_send(piece.into()))
    });
    Ok(response)
}

/// On a thread of its own, until the program ends.
pub fn serve(
    listener: TcpListener,
    answer: impl Fn(Request) -> Response + Send + Sync + 'static,
) -> io::Result<()> {
    let (runtime, answer) = (Builder::new_current_thread().enable_all().build()?, Arc::new(answer));
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    let accepting = async move {
        loop {
            let Ok((stream, from)) = listener.accept().await else {
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            let (answer, _) = (answer.clone(), stream.set_nodelay(true));
            let service = service_fn(move |request: hyper::Request<Incoming>| {
                let request = request.map(|rest| Sent { from_port: from.port(), rest, piece: Bytes::new() });
                let answer = answer.clone();
                tokio::task::spawn_blocking(move || answer(request))
            });
            tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
        }
    };
    std::thread::Builder::new().spawn(move || runtime.block_on(accepting)).map(drop)
}
