//! What a file holds. Its name, palette and type say so first, and its numbers only where those are silent.

use super::census::Tally;
use imagemap_base::message::Result;
use imagemap_formats::raster::Grid;

const HEIGHTS: &str =
    "elevation elev dem dtm dsm dgm mnt mdt ned height heights srtm srtmgl hgt lidar ahn dep";
const COVERS: &str = "landcover cover nlcd lndcov lulc lc worldcover corine clc landuse";
const BY_PRODUCTS: &str = "hillshade shade hs aspect slope mask msk stk num hem wbm edm flm ql preview auxfiles \
    source intensity roughness viewshed ndvi";
/// Words in the names of layers that come with land cover, and are named much like it.
const OTHER_THEMES: &str = "canopy tcc impervious imperviousness fctimp impdsc lndchg lndcnf spcchg";

/// How sure it is that a file has heights, the least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    Cover,
    /// Its numbers are all those of a legend, as low ground's may be too.
    Codes,
    /// A hillshade or a mask would look the same.
    Doubtful,
    NamedBytes,
    Measured,
    Named,
}

fn has_word(name: &str, words: &str) -> bool {
    let is_listed = |word: &str| words.split_whitespace().any(|listed| listed == word);
    name.to_lowercase().split(|letter: char| !letter.is_alphabetic()).any(is_listed)
}

pub fn file_name(grid: &Grid) -> &str {
    grid.name.rsplit('/').next().unwrap_or_default()
}

/// Whether it is named as heights, and as cover. Its folders in an archive count if its own name says nothing.
fn named(grid: &Grid) -> (bool, bool) {
    let by = |name| (has_word(name, HEIGHTS), has_word(name, COVERS));
    Some(by(file_name(grid))).filter(|&found| found != (false, false)).unwrap_or_else(|| by(&grid.name))
}

fn has_colours(grid: &Grid) -> bool {
    grid.palette.iter().flatten().any(|[red, green, blue]| red != green || green != blue)
}

pub fn is_by_product(grid: &Grid) -> bool {
    has_word(&grid.name, BY_PRODUCTS) || has_word(&grid.name, OTHER_THEMES)
}

pub fn to_heights(grid: &Grid) -> Result<Claim> {
    let (as_heights, as_cover) = named(grid);
    match (as_heights, as_cover, grid.is_bytes) {
        (true, false, false) => return Ok(Claim::Named),
        (false, true, true) => return Ok(Claim::Cover),
        _ => {}
    }
    let tally = Tally::of(grid)?;
    Ok(match tally.is_all_classes() {
        true if has_colours(grid) => Claim::Cover,
        _ if as_heights && !as_cover => Claim::NamedBytes,
        true if as_cover && !as_heights || tally.is_surely_cover(grid) => Claim::Cover,
        true if grid.is_bytes || tally.jumps() => Claim::Codes,
        false if !grid.is_bytes => Claim::Measured,
        _ => Claim::Doubtful,
    })
}

/// How sure it is that a file has land cover, from 0 for not at all.
pub fn to_cover(grid: &Grid) -> Result<u8> {
    let (as_heights, as_cover) = named(grid);
    if as_heights && !as_cover || has_word(file_name(grid), OTHER_THEMES) {
        return Ok(0);
    }
    let tally = Tally::of(grid)?;
    Ok(match tally.is_mostly_classes() {
        true if as_cover || has_colours(grid) => 3,
        // It may have codes of the user's own.
        false if as_cover && !tally.is_measure() => 2,
        is_classes => is_classes.into(),
    })
}
