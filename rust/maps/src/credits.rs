//! The credits for a map's data, which its packs show.

use imagemap_base::files::{Source, confined_entries};
use imagemap_base::message::plain;
use imagemap_fetch::{CREDITS, Product};
use imagemap_formats::osm;
use imagemap_input::Input;
use imagemap_scenery::legend::Legend;
use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

const MOST_BYTES: u64 = 8 << 10;

pub fn files(source: &Source, folders: &[PathBuf]) -> impl Iterator<Item = Source> + use<> {
    let path = &source.path;
    let beside = confined_entries(if path.is_dir() { path } else { path.parent().unwrap_or(path) }, folders);
    beside.into_iter().filter(|source| source.name.eq_ignore_ascii_case(CREDITS))
}

pub fn of(input: &Input, legend: &Legend, folders: &[PathBuf]) -> Vec<String> {
    let mut lines = of_land(input, legend, folders);
    if input.osm.is_some() && !lines.iter().any(|line| line == osm::CREDIT) {
        lines.push(osm::CREDIT.into());
    }
    lines
}

/// The lines of a `credits.txt` that lies with the file, or else what its land cover is known to ask for.
fn of_land(input: &Input, legend: &Legend, folders: &[PathBuf]) -> Vec<String> {
    let mut bytes = Vec::new();
    for source in files(&input.source, folders) {
        let _ = File::open(&source.path).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes));
    }
    let written: Vec<_> = encoding_rs::UTF_8.decode(&bytes).0.lines().map(plain).collect();
    let known = match legend.name.as_str() {
        _ if input.cover.is_none() || !written.is_empty() => return written,
        "nlcd" | "nlcd1992" => {
            "Land cover: U.S. Geological Survey, National Land Cover Database. Public domain."
        }
        "worldcover" => Product::WorldCover.credit(),
        "corine" => "Land cover: © European Union, Copernicus Land Monitoring Service, CORINE Land Cover.",
        _ => return written,
    };
    vec![known.into()]
}
