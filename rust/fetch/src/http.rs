//! One HTTP request, retried after temporary failures.

use super::Services;
use imagemap_base::message::{Message, Result, message};
use imagemap_base::progress::Progress;
use reqwest::StatusCode;
use reqwest::blocking::{Client, Response};
use reqwest::header::{HeaderName, RANGE, RETRY_AFTER};
use std::error::Error;
use std::io::{Read, Write};
use std::ops::Range;
use std::time::{Duration, Instant, SystemTime};

const USER_AGENT: &str = concat!("imagemap/", env!("CARGO_PKG_VERSION"), " (terrain for the game Luanti)");
const TRIES: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(90);

/// Why one attempt has failed.
pub enum Trouble {
    /// A temporary failure, with any delay that the server has asked for.
    Passing(Message, Option<Duration>),
    Lasting(Message),
    /// The server works, but will not give what this request asks for.
    Refused(Message),
}

impl Trouble {
    pub fn cause(self) -> Message {
        let (Trouble::Passing(cause, _) | Trouble::Lasting(cause) | Trouble::Refused(cause)) = self;
        cause
    }
}

pub type Tried<T> = std::result::Result<T, Trouble>;

pub struct Http<'a> {
    client: Client,
    /// The least pause after a 429.
    rest: Duration,
    pub progress: &'a Progress,
}

/// The innermost cause of an error, which is the informative one.
fn cause(error: &(dyn Error + 'static)) -> Message {
    message!("@1", std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error))
}

pub fn header(response: &Response, name: HeaderName) -> Option<&str> {
    response.headers().get(name)?.to_str().ok()
}

fn retry_after(response: &Response) -> Option<Duration> {
    let value = header(response, RETRY_AFTER)?.trim();
    let until_date = || httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).ok();
    value.parse().ok().map(Duration::from_secs).or_else(until_date)
}

impl<'a> Http<'a> {
    pub fn new(services: &Services, progress: &'a Progress) -> Result<Http<'a>> {
        Http::waiting(services.patience(), progress)
    }

    /// `patience` is how long it may go without a byte.
    pub fn waiting(patience: Duration, progress: &'a Progress) -> Result<Http<'a>> {
        let client = Client::builder().user_agent(USER_AGENT).timeout(patience);
        let client =
            if cfg!(target_os = "macos") { super::mac::with_settings_of_a_mac(client) } else { client }
                .build();
        Ok(Http {
            client: client.map_err(|error| message!("Downloads cannot be made here: @1.", cause(&error)))?,
            rest: Duration::ZERO,
            progress,
        })
    }

    pub fn resting(self, rest: Duration) -> Http<'a> {
        Http { rest, ..self }
    }

    /// `None` only if the server says that there is no such file.
    pub fn get<T>(
        &self,
        address: &str,
        bytes: Option<Range<u64>>,
        mut take: impl FnMut(Response) -> Tried<T>,
    ) -> Tried<Option<T>> {
        for attempt in 1.. {
            self.progress.check().map_err(Trouble::Lasting)?;
            let mut request = self.client.get(address);
            if let Some(bytes) = &bytes {
                request = request.header(RANGE, format!("bytes={}-{}", bytes.start, bytes.end - 1));
            }
            let outcome = match request.send() {
                Err(error) if error.is_builder() => {
                    Err(Trouble::Lasting(message!("its address, @1, is not one", address)))
                }
                Err(error) if error.is_timeout() => {
                    Err(Trouble::Passing(message!("it does not answer in time"), None))
                }
                Err(error) => Err(Trouble::Passing(cause(&error), None)),
                Ok(response) => match response.status() {
                    StatusCode::OK | StatusCode::PARTIAL_CONTENT => take(response),
                    StatusCode::NOT_FOUND => return Ok(None),
                    status @ StatusCode::BAD_REQUEST => {
                        Err(Trouble::Refused(message!("it answers @1", status)))
                    }
                    status @ StatusCode::TOO_MANY_REQUESTS => Err(Trouble::Passing(
                        message!("it answers @1", status),
                        retry_after(&response).max(Some(self.rest)),
                    )),
                    status if status.is_server_error() || status == StatusCode::REQUEST_TIMEOUT => {
                        Err(Trouble::Passing(message!("it answers @1", status), retry_after(&response)))
                    }
                    status => Err(Trouble::Lasting(message!("it answers @1", status))),
                },
            };
            match outcome {
                Ok(taken) => return Ok(Some(taken)),
                Err(Trouble::Passing(_, Some(asked))) if asked > LONGEST_PAUSE => {
                    return Err(Trouble::Lasting(message!(
                        "it is busy, and asks to be left alone for @1 minutes",
                        asked.as_secs().div_ceil(60)
                    )));
                }
                Err(Trouble::Passing(_, asked)) if attempt < TRIES => {
                    self.pause((FIRST_PAUSE * (1 << (attempt - 1))).max(asked.unwrap_or_default()))?
                }
                Err(trouble) => return Err(trouble),
            }
        }
        unreachable!("the last try returns")
    }

    fn pause(&self, time: Duration) -> Tried<()> {
        let started = Instant::now();
        while started.elapsed() < time {
            self.progress.check().map_err(Trouble::Lasting)?;
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok(())
    }

    /// Copies a body, up to a limit, and returns its length.
    pub fn receive(&self, body: impl Read, most: u64, into: &mut impl Write) -> Tried<u64> {
        let (mut body, mut buffer, mut length) = (body.take(most), vec![0; 1 << 16], 0);
        loop {
            self.progress.check().map_err(Trouble::Lasting)?;
            let count = body.read(&mut buffer).map_err(|error| {
                Trouble::Passing(message!("the connection broke off: @1", cause(&error)), None)
            })?;
            if count == 0 {
                return Ok(length);
            }
            into.write_all(&buffer[..count])
                .map_err(|error| Trouble::Lasting(message!("the download cannot be kept: @1", error)))?;
            self.progress.add_download(count as u64);
            length += count as u64;
        }
    }
}
