//! Puts a new pack where an earlier one may be, and backs up what the user has changed in that.

use imagemap_base::files::PACK_DATA;
use imagemap_base::receipt::{Receipt, back_up, checksum};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use zip::result::ZipResult;

/// The files that were the same in every pack, before packs had a receipt.
const BEFORE_RECEIPTS: &str = include_str!("before-receipts.sha256");

/// Lists the files of a new pack, and leaves the list among them.
pub fn add_receipt(pack: &Path) -> io::Result<Receipt> {
    let mut receipt = Receipt::default();
    for folder in ["", "locale/", "textures/"] {
        for entry in fs::read_dir(pack.join(folder))? {
            receipt.add(pack, &format!("{folder}{}", entry?.file_name().display()))?;
        }
    }
    fs::write(pack.join(Receipt::NAME), receipt.to_string()).map(|()| receipt)
}

/// Whether they differ only in how the map was made. That line could have a path, which a backup would keep.
fn has_same_credits(folders: [&Path; 2]) -> bool {
    let [old, new] = folders.map(|folder| fs::read_to_string(folder.join("credits.txt")).unwrap_or_default());
    old.lines()
        .next()
        .is_some_and(|made| made.contains("\" was made by imagemap from ") && made.ends_with('.'))
        && old.lines().skip(1).eq(new.lines().skip(1))
}

/// Returns the backups.
pub fn folder(path: &Path, (new, pack): (&Receipt, &Path)) -> io::Result<Vec<PathBuf>> {
    let old = match Receipt::read(path) {
        Some(receipt) => receipt,
        None => {
            let mut receipt = Receipt::parse(BEFORE_RECEIPTS);
            receipt.add(path, PACK_DATA)?;
            if has_same_credits([path, pack]) {
                receipt.add(path, "credits.txt")?;
            }
            receipt
        }
    };
    Ok(old.update(path, (new, pack), |_| true)?.backups)
}

fn is_as_written(path: &Path) -> ZipResult<bool> {
    let mut archive = zip::ZipArchive::new(File::open(path)?)?;
    let (mut receipt, mut files) = (Receipt::default(), Vec::new());
    for number in 0..archive.len() {
        let file = archive.by_index(number)?;
        match String::from_utf8_lossy(file.name_raw()).split_once('/').unwrap_or_default().1.to_owned() {
            name if name == Receipt::NAME => receipt = Receipt::parse(&io::read_to_string(file)?),
            name if file.is_file() => files.push((name, checksum(file)?)),
            _ => {}
        }
    }
    Ok(files.iter().all(|(name, sum)| receipt.has(name, sum)))
}

/// Returns the backup, which is of the whole zip.
pub fn zip(path: &Path, new: &Path) -> io::Result<Option<PathBuf>> {
    let is_changed = path.is_file() && !is_as_written(path).unwrap_or(false);
    let backup = is_changed.then(|| back_up(path)).transpose()?;
    fs::rename(new, path).map(|()| backup)
}
