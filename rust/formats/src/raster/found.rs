//! Decides which of the files in a folder or an archive count.

use super::Grid;
use imagemap_base::message::{Message, Result};
use std::collections::HashSet;

/// In cells. An example in a readme has fewer.
const SMALLEST_TILE: usize = 50;
/// In cells. With fewer, and a spacing of its own, a table is a list of samples.
const SMALLEST_LAYER: usize = 1000;

/// The grids that were found, and why the other files were rejected.
#[derive(Default)]
pub struct Found {
    pub grids: Vec<Grid>,
    /// Grids from X Y Z text. A list of tiles can look like one.
    pub tables: Vec<Grid>,
    /// These may be previews, so they count only where there is nothing else.
    pub pictures: Vec<Grid>,
    /// The names of text files that have many points and give no grid, with the causes.
    pub spoilt_tables: Vec<(String, Message)>,
    pub refusals: Vec<Message>,
    /// Why a text file is no grid, when it is more likely a readme.
    pub remarks: Vec<Message>,
}

/// A file name's stem and extension, without its folders.
fn parts_of(name: &str) -> (String, String) {
    let name = name.rsplit('/').next().unwrap_or_default().to_lowercase();
    name.rsplit_once('.').map_or((name.clone(), String::new()), |parts| (parts.0.into(), parts.1.into()))
}

/// Whether a table only lists tiles: it then has a point for each tile, or is in other units than they are.
fn is_index_of(table: &Grid, tile: &Grid) -> bool {
    let ([west, south, east, north], table_bounds) = (tile.bounds(), table.bounds());
    let (side, distance) =
        ((east - west).max(north - south), (table_bounds[0] - west).hypot(table_bounds[1] - south));
    table.placement.pixel_width >= 0.9 * side && tile.whole().area() >= SMALLEST_TILE
        || distance > 1000.0 * side && table.whole().area() < tile.whole().area()
}

fn has_spacing_of(table: &Grid, other: &Grid) -> bool {
    (table.placement.pixel_width / other.placement.pixel_width - 1.0).abs() < 0.01
}

fn adjoins(table: &Grid, tile: &Grid) -> bool {
    let ([west, south, east, north], table_bounds, cell) =
        (tile.bounds(), table.bounds(), tile.placement.pixel_width);
    table_bounds[0] < east + cell
        && table_bounds[2] > west - cell
        && table_bounds[1] < north + cell
        && table_bounds[3] > south - cell
}

impl Found {
    /// Whether a text file only happens to have points on a grid, beside the real data.
    fn is_document(&self, table: &Grid) -> bool {
        let cells = |grid: &Grid| grid.whole().area();
        if cells(table) < SMALLEST_TILE {
            let mut tiles = self.tables.iter().filter(|tile| cells(tile) >= SMALLEST_TILE).peekable();
            let has_company = tiles.peek().is_some() || !self.grids.is_empty() || !self.pictures.is_empty();
            // At a border, a tile may be a sliver.
            return has_company && !tiles.any(|tile| has_spacing_of(table, tile) && adjoins(table, tile));
        }
        let heights = self.tables.iter().chain(&self.grids).filter(|grid| !grid.is_bytes);
        let others = heights.filter(|grid| !std::ptr::eq(table, *grid));
        others.max_by_key(|grid| cells(grid)).is_some_and(|main| {
            is_index_of(table, main)
                || cells(table) < cells(main).min(SMALLEST_LAYER) && !has_spacing_of(table, main)
        })
    }

    /// Empty only if there is nothing to say about any file.
    pub fn into_grids(self) -> Result<Vec<Grid>> {
        // A download may have the same tile in two formats.
        let stems: HashSet<_> = self.grids.iter().map(|grid| parts_of(&grid.name).0).collect();
        let is_spare = |table: &Grid| {
            let (stem, extension) = parts_of(&table.name);
            stems.contains(&stem) || extension != "xyz" && self.is_document(table)
        };
        let spares: Vec<_> = self.tables.iter().map(is_spare).collect();
        let Found { mut grids, tables, pictures, spoilt_tables, refusals, remarks } = self;
        let tables: Vec<_> =
            tables.into_iter().zip(spares).filter(|pair| !pair.1).map(|pair| pair.0).collect();
        // Among others of its kind it is a tile, and beside heights in another format it is a survey's points.
        let is_tile = |name: &str| match parts_of(name).1 {
            extension if extension == "xyz" => {
                !tables.is_empty() || !grids.is_empty() && grids.iter().all(|grid| grid.is_bytes)
            }
            extension => tables.iter().any(|table| parts_of(&table.name).1 == extension),
        };
        if let Some((_, cause)) = spoilt_tables.iter().find(|table| is_tile(&table.0)) {
            return Err(cause.clone());
        }
        grids.extend(tables);
        let mut causes = spoilt_tables.into_iter().map(|table| table.1).chain(refusals).chain(remarks);
        match (if grids.is_empty() { pictures } else { grids }, causes.next()) {
            (grids, Some(refusal)) if grids.is_empty() => Err(refusal),
            (grids, _) => Ok(grids),
        }
    }
}
