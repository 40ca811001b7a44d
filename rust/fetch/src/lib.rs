//! Downloads a place's elevation, land cover and town from the public services.

#![deny(unsafe_code)]

mod cache;
mod check;
mod cover;
mod elevation;
mod folder;
mod geotiff;
mod http;
mod lattice;
mod mac;
mod nlcd;
mod overpass;
mod request;
mod search;
mod services;
mod tiles;

pub use cache::prune;
pub use check::{Finding, check};
pub use folder::{CREDITS, check_folder, options_of};
pub use request::{FetchRequest, usual_km};
pub use search::{FoundPlace, search};
pub use services::{Product, Services};

use cache::Downloads;
use imagemap_base::background::Background;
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

pub fn start(order: FetchRequest, services: Services, places: Places) -> Result<Background<Fetched>> {
    check_folder(&places.folder)?;
    Background::start(move |progress| run(&order.located(&services, progress)?, &services, &places, progress))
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
        overpass::download(order.area, services, &work.path().join(TOWN), progress)?;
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
    let notes = order.notes.iter().cloned().chain([saved]).chain(gathered.notes).collect();
    Ok(Fetched { folder: places.folder.clone(), notes, cover_failure })
}

/// Of one file.
#[derive(Default)]
struct Gathered {
    credits: Vec<String>,
    notes: Vec<Message>,
}
