//! Asks Overpass for all that a town is built from.

use super::Services;
use super::http::{Http, Trouble};
use imagemap_base::message::{Message, Result, message};
use imagemap_base::progress::Progress;
use imagemap_formats::osm::{self, Fault};
use imagemap_model::earth::{Bounds, unwrapped};
use reqwest::blocking::Response;
use std::fs::File;
use std::path::Path;
use std::sync::{Mutex, TryLockError};
use std::time::Duration;

/// How long Overpass may queue a request before it starts on it.
const QUEUE: Duration = Duration::from_secs(15);
const QUERY: Duration = Duration::from_secs(90);
/// The pause that Overpass's operators ask for after a 429.
const REST: Duration = Duration::from_secs(30);
const MOST_BYTES: u64 = 500_000_000;

/// Overpass allows one request at a time, and a cancelled one may still be waiting for its answer.
static TURN: Mutex<()> = Mutex::new(());

fn query(area: Bounds) -> String {
    let areas =
        "building building:part landuse natural leisure amenity waterway highway man_made aeroway tourism";
    let (mut wanted, every) = (String::new(), |kind, keys: &str| {
        String::from_iter(keys.split(' ').map(|key| format!("{kind}[\"{key}\"];")))
    });
    wanted += &every("way", &format!("{areas} railway barrier historic"));
    wanted += &every("rel[type=multipolygon]", areas);
    wanted += "node[natural=tree];node[name];";
    // The box is for each statement above. The recursion goes beyond it, so that no outline is cut open.
    let [west, east] = [area.west, area.east].map(|lon| unwrapped(lon, 0.0));
    format!(
        "[out:json][timeout:{}][bbox:{:.6},{west:.6},{:.6},{east:.6}];({wanted});(._;>;);out body qt;",
        QUERY.as_secs(),
        area.south,
        area.north
    )
}

fn failure(cause: Message) -> Message {
    message!(
        "The streets and buildings could not be fetched from Overpass: @1. Try again in a few minutes, or with a smaller km=.",
        cause
    )
}

/// Downloads a complete reply to `path`.
pub fn download(area: Bounds, services: &Services, path: &Path, progress: &Progress) -> Result<()> {
    let _turn = loop {
        match TURN.try_lock() {
            Ok(turn) => break turn,
            Err(TryLockError::Poisoned(turn)) => break turn.into_inner(),
            Err(TryLockError::WouldBlock) => {
                progress.check().map(|()| std::thread::sleep(Duration::from_millis(50)))?
            }
        }
    };
    let http = Http::waiting(services.patience() + QUEUE + QUERY, progress)?.resting(REST);
    let take = |response: Response| {
        let unkept =
            |error: std::io::Error| Trouble::Lasting(message!("the download cannot be kept: @1", error));
        if http.receive(response, MOST_BYTES, &mut File::create(path).map_err(unkept)?)? == MOST_BYTES {
            return Err(Trouble::Lasting(message!("its reply is over 500 MB")));
        }
        osm::verify(path).map_err(|fault| match fault {
            Fault::CutShort(remark) => Trouble::Lasting(message!("its reply is cut short (@1)", remark)),
            Fault::Damaged(_) => Trouble::Passing(message!("it sends less than it should"), None),
            Fault::Foreign | Fault::TooLarge | Fault::Oversized => {
                Trouble::Passing(message!("it sends no map data"), None)
            }
        })
    };
    let address = services.overpass_address(&query(area)).map_err(failure)?;
    let reply = http.get(&address, None, take).map_err(|trouble| failure(trouble.cause()))?;
    reply.ok_or_else(|| failure(message!("there is no such service at its address")))
}
