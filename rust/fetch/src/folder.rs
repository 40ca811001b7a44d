//! The folder that a fetch leaves.

use super::{COVER, ELEVATION, FetchRequest, TOWN};
use imagemap_base::files::unwritable;
use imagemap_base::message::{Message, Result, message};
use imagemap_base::receipt::checksum;
use imagemap_model::earth::{LatLon, unwrapped};
use imagemap_model::request::{Request, options};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

pub const CREDITS: &str = "credits.txt";
/// The file that marks a folder as made by a fetch.
const RECORD: &str = "fetched.json";

const DOWNLOADS: [&str; 4] = [ELEVATION, COVER, TOWN, CREDITS];
const MOST_RECORD_BYTES: u64 = 1 << 16;

const CROP: [&str; 3] = ["around", "km", "bbox"];
const SCALE: [&str; 2] = ["scale", "size"];

#[derive(Serialize, Deserialize)]
struct Record {
    options: Vec<(String, String)>,
    /// The land cover's legend, if any cover was downloaded.
    legend: Option<String>,
    #[serde(default)]
    has_town: bool,
    /// The checksums of the files that this fetch wrote, and of those that an earlier one left.
    checksums: Option<BTreeSet<String>>,
}

impl Record {
    fn read(folder: &Path) -> Option<Record> {
        let path = Some(folder.join(RECORD))
            .filter(|path| path.symlink_metadata().is_ok_and(|metadata| metadata.is_file()))?;
        serde_json::from_reader(io::BufReader::new(File::open(path).ok()?.take(MOST_RECORD_BYTES))).ok()
    }

    /// Of the area that was fetched, as `around` takes it.
    fn middle(&self) -> Option<String> {
        let value = |key: &str| self.options.iter().find(|pair| pair.0 == key).map(|pair| &pair.1);
        value("around").cloned().or_else(|| {
            let mut request = Request::default();
            request.set("bbox", value("bbox")?, None).ok()?;
            let LatLon { lat, lon } = request.crop().ok()??.bounds().middle();
            Some(format!("{lat:.7}, {:.7}", unwrapped(lon, 0.0)))
        })
    }
}

/// The checksums of the downloads in a folder. A link gets an empty one.
fn checksums(folder: &Path) -> io::Result<BTreeSet<String>> {
    let of = |name| {
        let path = folder.join(name);
        let is_file = path.symlink_metadata().ok()?.is_file();
        Some(if is_file { File::open(path).and_then(checksum) } else { Ok(String::new()) })
    };
    DOWNLOADS.into_iter().filter_map(of).collect()
}

fn is_the_users(folder: &Path) -> Message {
    message!("@1 holds files of your own, which would be overwritten. Choose another name.", folder.display())
}

fn is_kept(key: &str) -> bool {
    options::named(key).is_ok_and(|option| option.is_kept_by_fetch)
}

/// Refuses a folder in which a fetch would overwrite anything but an earlier fetch.
pub fn check_folder(folder: &Path) -> Result<()> {
    let has = |name: &str| folder.join(name).symlink_metadata().is_ok();
    let is_other = folder.symlink_metadata().is_ok_and(|metadata| !metadata.is_dir());
    if is_other || !has(RECORD) && DOWNLOADS.into_iter().any(has) {
        Err(is_the_users(folder))
    } else {
        Ok(())
    }
}

/// As `check_folder`, and also refuses one whose files the user has changed, which takes reading them.
pub fn check_files(folder: &Path) -> Result<()> {
    check_folder(folder)?;
    let Some(written) = Record::read(folder).and_then(|record| record.checksums) else { return Ok(()) };
    let present = checksums(folder).map_err(|error| unwritable(folder, error))?;
    if present.is_subset(&written) { Ok(()) } else { Err(is_the_users(folder)) }
}

/// The options that a fetched folder remembers, overridden by the `given` ones. `km` alone keeps its middle.
pub fn options_of(folder: &Path, typed: &str, given: &[(String, String)]) -> Option<Vec<(String, String)>> {
    let record = Record::read(folder)?;
    let has = |key: &str| given.iter().any(|pair| pair.0 == key);
    let is_open = |key: &str| {
        !has(key)
            && ![&CROP[..], &SCALE]
                .iter()
                .any(|group| group.contains(&key) && group.iter().any(|key| has(key)))
    };
    let cover = |legend| [("cover".into(), format!("{typed}/{COVER}")), ("legend".into(), legend)];
    let middle = record.middle().filter(|_| has("km") && !has("around") && !has("bbox"));
    let options = record.options.into_iter().filter(|pair| is_kept(&pair.0));
    Some(
        options
            .chain(record.legend.filter(|_| !has("cover")).into_iter().flat_map(cover))
            .chain(record.has_town.then(|| ("osm".into(), format!("{typed}/{TOWN}"))))
            .filter(|pair| is_open(&pair.0))
            .chain(middle.map(|middle| ("around".into(), middle)))
            .collect(),
    )
}

/// Moves the files from `work`, each one atomically.
pub fn save(
    work: &Path,
    folder: &Path,
    order: &FetchRequest,
    legend: Option<&str>,
    credits: &[String],
) -> Result<()> {
    check_files(folder)?;
    let options = order.options.iter().filter(|pair| is_kept(&pair.0)).cloned().collect();
    let save = || -> io::Result<()> {
        fs::write(
            work.join(CREDITS),
            credits.iter().map(|credit| format!("{credit}\n")).collect::<String>(),
        )?;
        let checksums = Some(&checksums(work)? | &checksums(folder)?);
        let record =
            Record { options, legend: legend.map(Into::into), has_town: order.wants_town, checksums };
        fs::write(work.join(RECORD), serde_json::to_vec_pretty(&record)?)?;
        fs::create_dir_all(folder)?;
        let copy = |name| {
            let mut copy = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
            io::copy(&mut File::open(work.join(name))?, &mut copy)?;
            copy.as_file().sync_all().map(|()| (name, copy))
        };
        let names = [RECORD, CREDITS].into_iter().chain(legend.map(|_| COVER));
        let names = names.chain(order.wants_town.then_some(TOWN)).chain([ELEVATION]);
        let copies = names.map(copy).collect::<io::Result<Vec<_>>>()?;
        // Remove the elevation first, so that an interrupted save cannot pair it with another place's cover.
        let _ = fs::remove_file(folder.join(ELEVATION));
        copies.into_iter().try_for_each(|(name, copy)| {
            copy.persist(folder.join(name)).map(drop).map_err(|failure| failure.error)
        })
    };
    save().map_err(|error| unwritable(folder, error))
}
