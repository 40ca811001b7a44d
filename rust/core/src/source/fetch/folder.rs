//! The folder that a fetch leaves.

use super::{COVER, ELEVATION, FetchRequest, TOWN};
use crate::base::files::unwritable;
use crate::base::message::{Result, message};
use crate::model::request::options;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

pub const CREDITS: &str = "credits.txt";
/// Marks the folder as a fetch's own.
const RECORD: &str = "fetched.json";

const CROP: [&str; 3] = ["around", "km", "bbox"];
const SCALE: [&str; 2] = ["scale", "size"];

#[derive(Serialize, Deserialize)]
struct Record {
    options: Vec<(String, String)>,
    /// Of the cover, if any came.
    legend: Option<String>,
    #[serde(default)]
    has_town: bool,
}

fn is_kept(key: &str) -> bool {
    options::named(key).is_ok_and(|option| option.is_kept_by_fetch)
}

/// Refuses a folder in which a fetch would overwrite anything but an earlier fetch.
pub fn check_folder(folder: &Path) -> Result<()> {
    let has = |name: &str| folder.join(name).symlink_metadata().is_ok();
    let is_other = folder.symlink_metadata().is_ok_and(|own| !own.is_dir());
    if is_other || !has(RECORD) && [ELEVATION, COVER, TOWN, CREDITS].into_iter().any(has) {
        return Err(message!(
            "@1 holds files of your own, which would be overwritten. Choose another name.",
            folder.display()
        ));
    }
    Ok(())
}

/// For a folder that a fetch has left: the options that it was fetched with, where the `given` ones say nothing.
pub fn options_of(folder: &Path, typed: &str, given: &[(String, String)]) -> Option<Vec<(String, String)>> {
    let path =
        Some(folder.join(RECORD)).filter(|path| path.symlink_metadata().is_ok_and(|own| own.is_file()))?;
    let record: Record =
        serde_json::from_reader(io::BufReader::new(File::open(path).ok()?.take(1 << 16))).ok()?;
    let has = |key: &str| given.iter().any(|pair| pair.0 == key);
    let is_open = |key: &str| {
        !has(key)
            && ![&CROP[..], &SCALE]
                .iter()
                .any(|group| group.contains(&key) && group.iter().any(|key| has(key)))
    };
    let cover = |legend| [("cover".into(), format!("{typed}/{COVER}")), ("legend".into(), legend)];
    let options = record.options.into_iter().filter(|pair| is_kept(&pair.0));
    Some(
        options
            .chain(record.legend.filter(|_| !has("cover")).into_iter().flat_map(cover))
            .chain(record.has_town.then(|| ("osm".into(), format!("{typed}/{TOWN}"))))
            .filter(|pair| is_open(&pair.0))
            .collect(),
    )
}

/// Moves the files from `work`. Each is whole under its own name, or not there.
pub fn save(
    work: &Path,
    folder: &Path,
    order: &FetchRequest,
    legend: Option<&str>,
    credits: &[String],
) -> Result<()> {
    check_folder(folder)?;
    let options = order.options.iter().filter(|pair| is_kept(&pair.0)).cloned().collect();
    let record = Record { options, legend: legend.map(Into::into), has_town: order.wants_town };
    let save = || -> io::Result<()> {
        fs::write(work.join(RECORD), serde_json::to_vec_pretty(&record)?)?;
        fs::write(
            work.join(CREDITS),
            credits.iter().map(|credit| format!("{credit}\n")).collect::<String>(),
        )?;
        fs::create_dir_all(folder)?;
        let copy = |name| {
            let mut copy = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
            io::copy(&mut File::open(work.join(name))?, &mut copy)?;
            copy.as_file().sync_all().map(|()| (name, copy))
        };
        let names = [RECORD, CREDITS].into_iter().chain(legend.map(|_| COVER));
        let names = names.chain(order.wants_town.then_some(TOWN)).chain([ELEVATION]);
        let copies = names.map(copy).collect::<io::Result<Vec<_>>>()?;
        // Without its elevation, a folder that is cut off here cannot be loaded with another place's cover.
        let _ = fs::remove_file(folder.join(ELEVATION));
        copies.into_iter().try_for_each(|(name, copy)| {
            copy.persist(folder.join(name)).map(drop).map_err(|failure| failure.error)
        })
    };
    save().map_err(|error| unwritable(folder, error))
}
