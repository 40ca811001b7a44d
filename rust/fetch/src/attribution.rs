//! The credits for Mapterhorn's ground. It is made from many surveys, and each asks for its own.

use super::Gathered;
use super::cache::Downloads;
use super::mercator::Tile;
use super::services::{Product, address_of_tile};
use super::tiles::failure;
use imagemap_base::message::{Result, message, plain};
use imagemap_model::earth::Bounds;
use prost::Message;
use serde_json::Value;
use std::collections::HashSet;
use std::io::Read;

pub const SOURCES: &str = "Mapterhorn's list of sources";
pub const OUTLINES: &str = "Mapterhorn's coverage";

const CREDIT: &str =
    "Elevation: © Mapterhorn. Its sources and their licences are at https://mapterhorn.com/attribution";
/// The source that it has wherever there is no other.
const GLO_30: &str = "glo30";
/// A tile is a few kilometres wide, so a survey that ends nearby may be credited too.
const OUTLINE_ZOOM: u8 = 12;
const MOST_OUTLINE_BYTES: u64 = 16 << 20;
/// These two keep the credits short enough for a pack to show them all.
const MOST_SOURCES: usize = 12;
const LONGEST_FIELD: usize = 120;

/// A Mapbox vector tile, with only the texts that its features have. Those are the names of sources.
#[derive(Message)]
struct VectorTile {
    #[prost(message, repeated, tag = 3)]
    layers: Vec<Layer>,
}

#[derive(Message)]
struct Layer {
    #[prost(message, repeated, tag = 4)]
    values: Vec<Text>,
}

#[derive(Message)]
struct Text {
    #[prost(string, tag = 1)]
    text: String,
}

fn names_in(bytes: &[u8]) -> Option<Vec<String>> {
    let mut unpacked = Vec::new();
    let is_packed = bytes.starts_with(&[0x1f, 0x8b]);
    if is_packed {
        flate2::bufread::GzDecoder::new(bytes).take(MOST_OUTLINE_BYTES).read_to_end(&mut unpacked).ok()?;
    }
    let tile = VectorTile::decode(if is_packed { &unpacked } else { bytes }).ok()?;
    Some(tile.layers.into_iter().flat_map(|layer| layer.values).map(|value| value.text).collect())
}

/// The names of the sources that have data in or near an area.
pub fn names_at(base: &str, area: Bounds, downloads: &Downloads) -> Result<HashSet<String>> {
    let mut names = HashSet::new();
    for tile in Tile::over(area, OUTLINE_ZOOM) {
        let found = downloads.small(&address_of_tile(base, tile, "mvt"), names_in);
        names.extend(found.map_err(|cause| failure(OUTLINES, cause))?.into_iter().flatten());
    }
    Ok(names)
}

pub fn sources(address: &str, downloads: &Downloads) -> Result<Vec<Value>> {
    let list = downloads.small(address, |bytes| serde_json::from_slice(bytes).ok());
    list.and_then(|list| list.ok_or_else(|| message!("there is no such service at its address")))
        .map_err(|cause| failure(SOURCES, cause))
}

fn credit_of(source: &Value) -> Option<String> {
    let field = |key: &str| {
        let text = source[key].as_str()?.trim().trim_end_matches('.');
        Some(plain(&String::from_iter(text.chars().take(LONGEST_FIELD)))).filter(|text| !text.is_empty())
    };
    let parts = Vec::from_iter(["name", "producer", "license"].into_iter().filter_map(field));
    (!parts.is_empty()).then(|| format!("Elevation, through Mapterhorn: {}.", parts.join(". ")))
}

/// Mapterhorn's own credit leads to all the others, so the ground is of use even if they cannot be had.
pub fn gather(area: Bounds, downloads: &Downloads) -> Result<Gathered> {
    let services = downloads.services;
    let list = services.mapterhorn_sources().map(|address| sources(address, downloads)).transpose();
    let outlines = services.mapterhorn_outlines().filter(|_| matches!(list, Ok(Some(_))));
    let names = outlines.map(|base| names_at(base, area, downloads)).transpose();
    downloads.http.progress.check()?;
    let trouble = list.as_ref().err().or(names.as_ref().err()).cloned();
    let (list, names) = (list.ok().flatten().unwrap_or_default(), names.ok().flatten().unwrap_or_default());
    // If nothing says which are here, any may be.
    let is_here = |name: &str| names.is_empty() || names.contains(name);
    let surveys = list.iter().filter(|source| {
        let name = source["source"].as_str().unwrap_or_default();
        name != GLO_30 && is_here(name)
    });
    let surveys = Vec::from_iter(surveys.filter_map(credit_of));

    let mut gathered = Gathered { credits: vec![CREDIT.into()], notes: Vec::new() };
    if list.is_empty() || surveys.len() > MOST_SOURCES {
        gathered.notes.extend(trouble);
        gathered.notes.push(message!(
            "The credits lack the survey that the elevation is from. Before you publish the map, look it up at mapterhorn.com/attribution."
        ));
    } else {
        gathered.credits.extend(surveys);
    }
    gathered.credits.extend(is_here(GLO_30).then(|| Product::Copernicus.credit().into()));
    Ok(gathered)
}
