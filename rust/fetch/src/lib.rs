//! Downloads a place's elevation, land cover and town from the public services.

#![deny(unsafe_code)]

mod attribution;
mod cache;
mod check;
mod cover;
mod elevation;
mod fine;
mod folder;
mod geotiff;
mod http;
mod lattice;
mod mac;
mod mercator;
mod nlcd;
mod overpass;
mod query;
mod request;
mod search;
mod services;
mod survey;
mod tiles;

pub use cache::prune;
pub use check::{Finding, check};
pub use folder::{CREDITS, check_folder, options_of};
pub use request::{FetchRequest, usual_km};
pub use search::{FoundPlace, search};
pub use services::{Product, Services};

use cache::Downloads;
use imagemap_base::background::Background;
use imagemap_base::files::Source;
use imagemap_base::message::{Message, Result, message};
use imagemap_base::progress::Progress;
use imagemap_formats::osm;
use std::path::PathBuf;

pub const ELEVATION: &str = "elevation.tif";
pub const COVER: &str = "landcover.tif";
pub const TOWN: &str = "osm.json";

/// A place that has been saved.
#[derive(Debug)]
#[non_exhaustive]
pub struct Fetched {
    /// It loads by itself.
    pub folder: PathBuf,
    /// The options of `load` for what was fetched, with the crop and the name.
    pub options: Vec<(String, String)>,
    /// What the user should know.
    pub notes: Vec<Message>,
    /// Why it has no land cover, if another try may bring some. It is among the notes too.
    pub cover_failure: Option<Message>,
}

/// Where a fetch writes.
pub struct Places {
    pub folder: PathBuf,
    pub cache: PathBuf,
    pub scratch: PathBuf,
}

/// With no `folder`, it writes one with the map's name in the current folder.
pub fn start(
    order: FetchRequest,
    services: Services,
    folder: Option<PathBuf>,
    cache: PathBuf,
) -> Result<Background<Fetched>> {
    folder.as_deref().map(check_folder).transpose()?;
    Background::start(move |progress| {
        let order = order.located(&services, progress)?;
        let folder = folder.unwrap_or_else(|| order.folder_name().into());
        run(&order, &services, &Places { folder, cache, scratch: std::env::temp_dir() }, progress)
    })
}

/// For an order that has been located. Nothing reaches the folder until all of it is there.
pub fn run(
    order: &FetchRequest,
    services: &Services,
    places: &Places,
    progress: &Progress,
) -> Result<Fetched> {
    folder::check_files(&places.folder)?;
    let work = progress.temporaries.folder_in(&places.scratch)?;
    let downloads = Downloads::new(&places.cache, services, progress)?;
    progress.set_downloading(true);
    progress.begin(0.0..0.75);
    let download_town = || overpass::download(order.area, services, &work.path().join(TOWN), progress);
    // Streets that nobody has asked for come first, since without them the map has another size and scale.
    let is_town_first = order.without_town.is_some();
    let (order, lack_of_town) = match order.without_town.as_deref().map(|plain| (plain, download_town())) {
        Some((plain, Err(cause))) => (plain, Some(went_on_without_town(cause))),
        Some((plain, Ok(()))) if !has_anything(work.path().join(TOWN), progress) => (
            plain,
            Some(message!("OpenStreetMap has nothing there, so the map has no real streets or buildings.")),
        ),
        _ => (order, None),
    };
    progress.check()?;
    let mut gathered = elevation::gather(order, &downloads, &work.path().join(ELEVATION))?;
    progress.begin(0.75..1.0);
    let cover = order
        .wants_cover()
        .then(|| cover::gather(order, &downloads, &work.path().join(COVER)))
        .transpose()?;
    let (legend, cover_failure) = match &cover {
        Some((cover::Outcome::Found(legend), _)) => (Some(*legend), None),
        Some((cover::Outcome::Failed(failure), _)) => (None, Some(failure.clone())),
        _ => (None, None),
    };
    if let Some((_, cover)) = cover {
        gathered.credits.extend(cover.credits);
        gathered.notes.extend(cover.notes);
    }
    if order.wants_town {
        if !is_town_first {
            download_town().map_err(no_town)?;
        }
        gathered.credits.push(osm::CREDIT.into());
    }
    progress.check()?;
    progress
        .temporaries
        .unbroken(|| folder::save(work.path(), &places.folder, order, legend, &gathered.credits))?;
    let megabytes = format!("{:.1}", progress.downloaded().unwrap_or(0) as f64 / 1e6);
    progress.set_downloading(false);
    let saved = message!(
        "Downloaded @1 MB. The files are in @2, with the credits that their sources ask for.",
        megabytes,
        places.folder.display()
    );
    let notes =
        order.notes.iter().cloned().chain(lack_of_town).chain([saved]).chain(gathered.notes).collect();
    Ok(Fetched { folder: places.folder.clone(), options: order.options.clone(), notes, cover_failure })
}

fn has_anything(town: PathBuf, progress: &Progress) -> bool {
    osm::extent(&Source { name: TOWN.into(), path: town }, progress).is_ok()
}

fn no_town(cause: Message) -> Message {
    message!(
        "The streets and buildings could not be fetched from Overpass: @1. Try again in a few minutes, or with a smaller km=.",
        cause
    )
}

fn went_on_without_town(cause: Message) -> Message {
    message!(
        "The real streets and buildings could not be fetched from Overpass: @1. So the map goes without them, and any that it has are invented. Fetch it again in a few minutes.",
        cause
    )
}

/// Of one file.
#[derive(Default)]
struct Gathered {
    credits: Vec<String>,
    notes: Vec<Message>,
}
