//! Gets a town from Overpass, whose public servers are often too busy.

use super::http::{Http, Tried, Trouble};
use super::query;
use super::services::{Services, with_query};
use imagemap_base::message::{Message, Result, message};
use imagemap_base::progress::Progress;
use imagemap_formats::osm::{self, Fault};
use imagemap_model::earth::Bounds;
use reqwest::blocking::Response;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::Read;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, TryLockError};
use std::time::{Duration, Instant};

pub const OVERPASS: &str = "Overpass";

/// How long Overpass may queue a request before it starts on it.
const QUEUE: Duration = Duration::from_secs(15);
/// The pause that Overpass's operators ask for after a 429.
const REST: Duration = Duration::from_secs(30);
/// Seconds between the rounds, in each of which every server is asked.
const PAUSES: [u64; 4] = [4, 8, 16, 32];
/// No round starts later than this, since a silent server makes each one long.
const LAST_ROUND: Duration = Duration::from_secs(240);
const MOST_BYTES: u64 = 500_000_000;
/// An error page has its cause within this many bytes.
const PAGE_BYTES: u64 = 4096;
/// The bytes by which a claim of memory may vary.
const VARIATIONS: u64 = 1 << 16;

/// Overpass allows one request at a time, and a cancelled one may still be waiting for its answer.
static TURN: Mutex<()> = Mutex::new(());

fn take_turn(progress: &Progress) -> Result<MutexGuard<'static, ()>> {
    let turn = loop {
        match TURN.try_lock() {
            Ok(turn) => break Ok(turn),
            Err(TryLockError::Poisoned(turn)) => break Ok(turn.into_inner()),
            Err(TryLockError::WouldBlock) if progress.check().is_err() => break Err(Message::cancelled()),
            Err(TryLockError::WouldBlock) => {
                progress.set_waiting(Some(message!("Waiting for Overpass to answer an earlier fetch")));
                std::thread::sleep(Duration::from_millis(50));
            }
        }
    };
    progress.set_waiting(None);
    turn
}

/// Overpass sends its errors as web pages, some of them with a status of success.
fn page_says(path: &Path, words: &str) -> bool {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(PAGE_BYTES).read_to_end(&mut start));
    String::from_utf8_lossy(&start).contains(words)
}

/// One town's query, which changes as the servers' answers call for.
struct Asking<'a> {
    http: Http<'a>,
    area: Bounds,
    path: &'a Path,
    memory: u64,
}

impl<'a> Asking<'a> {
    fn new(area: Bounds, services: &Services, path: &'a Path, progress: &'a Progress) -> Result<Asking<'a>> {
        let http = Http::waiting(services.patience() + QUEUE + query::TIME, progress)?.resting(REST);
        Ok(Asking { http, area, path, memory: query::memory_for(area) })
    }

    fn ask(&mut self, server: &str) -> Tried<()> {
        let Asking { http, area, path, memory } = self;
        let address =
            with_query(server, &[("data", &query::text(*area, *memory))]).map_err(Trouble::Lasting)?;
        let take = |response: Response| {
            let unkept =
                |error: std::io::Error| Trouble::Lasting(message!("the download cannot be kept: @1", error));
            if http.receive(response, MOST_BYTES, &mut File::create(&path).map_err(unkept)?)? == MOST_BYTES {
                return Err(Trouble::Lasting(message!("its reply is over 500 MB")));
            }
            osm::verify(path).map_err(|fault| match fault {
                Fault::CutShort(remark) => {
                    let cause = message!("its reply is cut short (@1)", remark);
                    if remark.contains("out of memory") && *memory < query::MOST_MEMORY {
                        *memory = query::MOST_MEMORY;
                        Trouble::Passing(cause, None)
                    } else {
                        Trouble::Lasting(cause)
                    }
                }
                // It takes one text only three times within that query's time, and a whole class sends the same one.
                // Comments and blanks do not count, but a number does.
                _ if page_says(path, "duplicate_query") => {
                    *memory += 1 + RandomState::new().hash_one(()) % VARIATIONS;
                    Trouble::Passing(message!("others have just asked it for the same place"), None)
                }
                Fault::Damaged(_) => Trouble::Passing(message!("it sends less than it should"), None),
                _ => Trouble::Passing(message!("it sends no map data"), None),
            })
        };
        let reply = http.get_once(&address, None, take)?;
        reply.ok_or_else(|| Trouble::Lasting(message!("there is no such service at its address")))
    }
}

/// Asks each server in turn until one answers. A server that has failed for good is not asked again.
fn in_rounds(
    mut servers: Vec<&str>,
    mut ask: impl FnMut(&str) -> Tried<()>,
    mut pause: impl FnMut(Duration, &Message) -> Result<()>,
) -> Result<()> {
    let (started, mut pauses) = (Instant::now(), PAUSES.map(Duration::from_secs).into_iter());
    loop {
        let (mut causes, mut asked_for) = (Vec::new(), Duration::ZERO);
        for server in std::mem::take(&mut servers) {
            let Err(trouble) = ask(server) else { return Ok(()) };
            if let Trouble::Passing(_, asked) = trouble {
                asked_for = asked_for.max(asked.unwrap_or_default());
                servers.push(server);
            }
            causes.push(trouble.cause());
        }
        let cause = causes.swap_remove(0);
        match pauses.next().filter(|_| !servers.is_empty() && started.elapsed() < LAST_ROUND) {
            Some(time) => pause(time.max(asked_for), &cause)?,
            None => return Err(cause),
        }
    }
}

/// Downloads a complete reply to `path`. An error is only the cause, for the caller to put into a sentence.
pub fn download(area: Bounds, services: &Services, path: &Path, progress: &Progress) -> Result<()> {
    let _turn = take_turn(progress)?;
    let (mut asking, waiting) =
        (Asking::new(area, services, path, progress)?, Http::new(services, progress)?);
    in_rounds(
        services.overpass_servers(),
        |server| asking.ask(server),
        |time, cause| waiting.pause(time, OVERPASS, cause),
    )
}

/// As `download`, but with one try of one server.
pub fn try_server(
    server: &str,
    area: Bounds,
    services: &Services,
    path: &Path,
    progress: &Progress,
) -> Result<()> {
    let _turn = take_turn(progress)?;
    Asking::new(area, services, path, progress)?.ask(server).map_err(Trouble::cause)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cell::RefCell;

    /// Each server that was asked, and each pause in seconds, until the fetch failed.
    fn course(answer: impl Fn(&str) -> Trouble) -> String {
        let events = RefCell::new(Vec::new());
        let ask = |server: &str| {
            events.borrow_mut().push(server.to_owned());
            Err(answer(server))
        };
        let pause = |time: Duration, _: &Message| {
            events.borrow_mut().push(time.as_secs().to_string());
            Ok(())
        };
        in_rounds(vec!["a", "b"], ask, pause).unwrap_err();
        events.into_inner().join(" ")
    }

    #[test]
    fn busy_servers_are_asked_in_turn_with_growing_pauses() {
        let cause = || message!("it does not answer in time");
        assert_eq!(course(|_| Trouble::Passing(cause(), None)), "a b 4 a b 8 a b 16 a b 32 a b");
        assert_eq!(course(|_| Trouble::Lasting(cause())), "a b");
        let mixed = |server: &str| match server {
            "a" => Trouble::Lasting(cause()),
            _ => Trouble::Passing(cause(), Some(REST)),
        };
        assert_eq!(course(mixed), "a b 30 b 30 b 30 b 32 b");
    }
}
