//! The files that the form offers.

use crate::decode::is_table_of_numbers;
use crate::osm;
use imagemap_base::files::{Source, confined_entries};
use imagemap_base::message::plain;
use imagemap_base::names::bare;
use serde::Serialize;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// The most files listed from one folder. More would not fit in a server step, nor on a form.
const MOST_OFFERS: usize = 500;

/// What a file is, going mostly by its name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Picture,
    /// Elevation or land cover. A TIFF may also turn out to be a picture.
    Data,
    Rules,
    /// From OpenStreetMap.
    Streets,
}

/// A file or folder that a user can choose.
#[derive(Debug, Serialize)]
pub struct Offer {
    name: String,
    kind: Kind,
}

/// What is in the folders and their subfolders, by name within each folder.
pub fn offers(folders: &[PathBuf]) -> Vec<Offer> {
    let mut offers = Vec::<Offer>::new();
    for folder in folders {
        let mut found = offers_in(folder, folders, 2);
        found.retain(|offer| offers.iter().all(|known| known.name != offer.name));
        found.sort_by_cached_key(|offer| bare(&offer.name));
        offers.extend(found.into_iter().take(MOST_OFFERS));
    }
    offers
}

/// Whether a text file holds numbers. Most text files beside data are only documentation.
fn has_numbers(source: &Source) -> bool {
    let mut start = Vec::new();
    File::open(&source.path).and_then(|file| file.take(2048).read_to_end(&mut start)).is_ok()
        && is_table_of_numbers(&start)
}

fn offers_in(folder: &Path, allowed: &[PathBuf], levels: usize) -> Vec<Offer> {
    let mut offers = Vec::new();
    let is_typable = |source: &Source| !source.name.starts_with('.') && plain(&source.name) == source.name;
    for source in confined_entries(folder, allowed).into_iter().filter(is_typable).take(MOST_OFFERS) {
        let kind = match source.extension().as_str() {
            _ if source.path.is_dir() && levels > 1 => {
                let inner = offers_in(&source.path, allowed, levels - 1);
                let has_data = inner.iter().any(|offer| offer.kind == Kind::Data);
                offers.extend(
                    inner
                        .into_iter()
                        .map(|offer| Offer { name: format!("{}/{}", source.name, offer.name), ..offer }),
                );
                if has_data { Kind::Data } else { continue }
            }
            _ if osm::is_named_as_one(&source.name) => Kind::Streets,
            // The last three cannot be read, but choosing one gives advice.
            "png" | "jpg" | "jpeg" | "bmp" | "gif" | "webp" | "heic" | "avif" | "pdf" => Kind::Picture,
            "tif" | "tiff" | "zip" | "hgt" | "asc" | "flt" | "bil" | "xyz" | "gz" | "tgz" | "tar" => {
                Kind::Data
            }
            "txt" | "csv" if has_numbers(&source) => Kind::Data,
            "lua" => Kind::Rules,
            _ => continue,
        };
        offers.push(Offer { name: source.name, kind });
    }
    offers
}
