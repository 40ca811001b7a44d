//! The folder that a fetch leaves.

use super::{COVER, ELEVATION, Wish};
use crate::message::{Result, message};
use crate::store::unwritable;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

pub const CREDITS: &str = "credits.txt";
/// Marks the folder as a fetch's own.
const RECORD: &str = "fetched.json";

/// The files reach a little beyond what was asked for.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    crop: Vec<(String, String)>,
    legend: Option<String>,
}

/// Refuses a folder in which a fetch would overwrite anything but an earlier fetch.
pub fn check_folder(folder: &Path) -> Result<()> {
    let has = |name: &str| folder.join(name).symlink_metadata().is_ok();
    let is_other = folder.symlink_metadata().is_ok_and(|own| !own.is_dir());
    if is_other || !has(RECORD) && [ELEVATION, COVER, CREDITS].into_iter().any(has) {
        return Err(message!(
            "@1 holds files of your own, which would be overwritten. Choose another name.",
            folder.display()
        ));
    }
    Ok(())
}

/// For a folder that a fetch has left: the options that load it as it was asked for.
pub fn options_of(folder: &Path, typed: &str) -> Option<[Vec<(String, String)>; 2]> {
    let path =
        Some(folder.join(RECORD)).filter(|path| path.symlink_metadata().is_ok_and(|own| own.is_file()))?;
    let record: Record =
        serde_json::from_reader(io::BufReader::new(File::open(path).ok()?.take(1 << 16))).ok()?;
    let cover = |legend| vec![("cover".into(), format!("{typed}/{COVER}")), ("legend".into(), legend)];
    Some([record.crop, record.legend.map_or(Vec::new(), cover)])
}

/// Moves the files from `work`. Each is whole under its own name, or not there.
pub fn save(work: &Path, folder: &Path, wish: &Wish, legend: Option<&str>, credits: &[String]) -> Result<()> {
    check_folder(folder)?;
    let crop = wish.options.iter().filter(|pair| ["around", "km", "bbox"].contains(&pair.0.as_str()));
    let record = Record { crop: crop.cloned().collect(), legend: legend.map(Into::into) };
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
        let names = [RECORD, CREDITS].into_iter().chain(legend.map(|_| COVER)).chain([ELEVATION]);
        let copies = names.map(copy).collect::<io::Result<Vec<_>>>()?;
        // Without its elevation, a folder that is cut off here cannot be loaded with another place's cover.
        [ELEVATION, COVER].iter().for_each(|name| _ = fs::remove_file(folder.join(name)));
        copies.into_iter().try_for_each(|(name, copy)| {
            copy.persist(folder.join(name)).map(drop).map_err(|failure| failure.error)
        })
    };
    save().map_err(|error| unwritable(folder, error))
}
