//! Downloads hold several layers of the same ground: hillshades, masks, other years. This picks one.

use crate::message::{Message, Result, message};
use crate::raster::Grid;

const BY_PRODUCTS: [&str; 17] = [
    "hillshade",
    "shade",
    "hs",
    "aspect",
    "slope",
    "mask",
    "msk",
    "stk",
    "num",
    "hem",
    "wbm",
    "edm",
    "flm",
    "ql",
    "preview",
    "auxfiles",
    "source",
];
const HEIGHTS: [&str; 7] = ["elevation", "dem", "dtm", "dsm", "ned", "height", "heights"];

fn is_named(grid: &Grid, words: &[&str]) -> bool {
    grid.name.to_lowercase().split(|letter: char| !letter.is_alphabetic()).any(|word| words.contains(&word))
}

fn file_name(grid: &Grid) -> String {
    grid.name.rsplit('/').next().unwrap_or_default().to_lowercase()
}

/// The grids in groups that have the same extent, each in the order of their names.
fn by_ground(grids: Vec<Grid>) -> Vec<Vec<Grid>> {
    let mut groups: Vec<([f64; 4], Vec<Grid>)> = Vec::new();
    for grid in grids {
        let own @ [west, south, east, north] = grid.bounds();
        let slack = (east - west).min(north - south) / 20.0;
        let is_same =
            |other: &[f64; 4]| own.iter().zip(other).all(|(own, other)| (own - other).abs() <= slack);
        match groups.iter_mut().find(|group| is_same(&group.0) && group.1[0].crs == grid.crs) {
            // A tile may lie beside the zip that it came from.
            Some(group) if group.1.iter().any(|other| file_name(other) == file_name(&grid)) => {}
            Some(group) => group.1.push(grid),
            None => groups.push((own, vec![grid])),
        }
    }
    groups.into_iter().map(|group| group.1).collect()
}

pub fn choose_elevation(mut grids: Vec<Grid>, name: &str) -> Result<Vec<Grid>> {
    // A tile of the North Slope is no by-product, so a name counts only where another file has that ground.
    let others: Vec<_> =
        grids.iter().filter(|grid| !is_named(grid, &BY_PRODUCTS)).map(Grid::bounds).collect();
    grids.retain(|grid| {
        let [west, south, east, north] = grid.bounds();
        let shared = |other: &[f64; 4]| {
            (east.min(other[2]) - west.max(other[0])).max(0.0)
                * (north.min(other[3]) - south.max(other[1])).max(0.0)
        };
        !is_named(grid, &BY_PRODUCTS)
            || others.iter().map(shared).sum::<f64>() < (east - west) * (north - south) / 4.0
    });
    let choose = |mut rivals: Vec<Grid>| {
        if rivals.iter().any(|grid| is_named(grid, &HEIGHTS)) {
            rivals.retain(|grid| is_named(grid, &HEIGHTS));
        }
        match &rivals[..] {
            [one, other, ..] => Err(message!(
                "@1 has several files of the same ground, such as @2 and @3. Load the one with the heights by itself, unpacked if it is in a zip.",
                name,
                one.name,
                other.name
            )),
            _ => Ok(rivals.remove(0)),
        }
    };
    by_ground(grids).into_iter().map(choose).collect()
}

/// The last by name, which of several years is the latest.
pub fn choose_cover(grids: Vec<Grid>, notes: &mut Vec<Message>) -> Vec<Grid> {
    let groups = by_ground(grids);
    if let Some([.., other, chosen]) = groups.iter().map(Vec::as_slice).find(|group| group.len() > 1) {
        notes.push(message!(
            "The land cover is @1, and not @2, which has the same ground.",
            chosen.name,
            other.name
        ));
    }
    groups.into_iter().filter_map(|mut group| group.pop()).collect()
}
