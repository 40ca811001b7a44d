//! One HTTP request, retried after temporary failures.

use super::Services;
use imagemap_base::message::{Message, Result, message};
use imagemap_base::progress::Progress;
use reqwest::blocking::{Client, Response};
use reqwest::header::{HeaderName, RANGE, RETRY_AFTER};
use reqwest::{StatusCode, Url};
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

fn host_of(address: &str) -> String {
    Url::parse(address).ok().and_then(|url| url.host_str().map(Into::into)).unwrap_or_default()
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

    /// One try. `None` only if the server says that there is no such file.
    pub fn get_once<T>(
        &self,
        address: &str,
        bytes: Option<Range<u64>>,
        take: impl FnOnce(Response) -> Tried<T>,
    ) -> Tried<Option<T>> {
        self.progress.check().map_err(Trouble::Lasting)?;
        let mut request = self.client.get(address);
        if let Some(bytes) = &bytes {
            request = request.header(RANGE, format!("bytes={}-{}", bytes.start, bytes.end - 1));
        }
        let response = request.send().map_err(|error| match () {
            _ if error.is_builder() => Trouble::Lasting(message!("its address, @1, is not one", address)),
            _ if error.is_timeout() => Trouble::Passing(message!("it does not answer in time"), None),
            _ => Trouble::Passing(cause(&error), None),
        })?;
        let answer = message!("it answers @1", response.status());
        let asked = match response.status() {
            StatusCode::OK | StatusCode::PARTIAL_CONTENT | StatusCode::NO_CONTENT => {
                return take(response).map(Some);
            }
            StatusCode::NOT_FOUND => return Ok(None),
            StatusCode::BAD_REQUEST => return Err(Trouble::Refused(answer)),
            StatusCode::TOO_MANY_REQUESTS => retry_after(&response).max(Some(self.rest)),
            status if status.is_server_error() || status == StatusCode::REQUEST_TIMEOUT => {
                retry_after(&response)
            }
            _ => return Err(Trouble::Lasting(answer)),
        };
        Err(match asked {
            Some(asked) if asked > LONGEST_PAUSE => Trouble::Lasting(message!(
                "it is busy, and asks to be left alone for @1 minutes",
                asked.as_secs().div_ceil(60)
            )),
            _ => Trouble::Passing(answer, asked),
        })
    }

    /// As `get_once`, with more tries after a temporary failure.
    pub fn get<T>(
        &self,
        address: &str,
        bytes: Option<Range<u64>>,
        mut take: impl FnMut(Response) -> Tried<T>,
    ) -> Tried<Option<T>> {
        for attempt in 1..TRIES {
            match self.get_once(address, bytes.clone(), &mut take) {
                Err(Trouble::Passing(cause, asked)) => {
                    let time = (FIRST_PAUSE * (1 << (attempt - 1))).max(asked.unwrap_or_default());
                    self.pause(time, &host_of(address), &cause).map_err(Trouble::Lasting)?
                }
                outcome => return outcome,
            }
        }
        self.get_once(address, bytes, take)
    }

    /// Waits before another try, and shows why. It fails only if the work is cancelled.
    pub fn pause(&self, time: Duration, service: &str, cause: &Message) -> Result<()> {
        let started = Instant::now();
        while let Some(left) = time.checked_sub(started.elapsed()).filter(|_| self.progress.check().is_ok()) {
            let seconds = left.as_secs_f64().ceil();
            self.progress.set_waiting(Some(message!("Waiting @1 s for @2 (@3)", seconds, service, cause)));
            std::thread::sleep(Duration::from_millis(20));
        }
        self.progress.set_waiting(None);
        self.progress.check()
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
