//! Builds a real town from OpenStreetMap on the land of a place.
//!
//! The town is planned once, on the columns near its roads and buildings. The nodes are made tile by tile.

mod access;
mod buildings;
mod coast;
mod earthworks;
mod facade;
mod furniture;
mod geometry;
mod ground;
mod kit;
mod land_use;
mod names;
mod profile;
mod purpose;
mod roadworks;
mod roof;
mod rooms;
mod site;
mod surfaces;
mod survey;
mod waters;
mod ways;

pub use kit::Kit;
pub use survey::{Survey, crop_of};

use crate::base::message::Result;
use crate::model::terrain::{Column, TerrainSource, Tile, Window};
use buildings::Buildings;
use facade::Facades;
use furniture::Furniture;
use ground::Ground;
use roadworks::Roadworks;
use rooms::Room;
use site::{BLOCK, Flag, Site};
use surfaces::Surfaces;

/// How the real place becomes nodes.
#[derive(Clone, Copy)]
pub struct Scale {
    /// Metres in a node.
    pub across: f64,
    pub up: f64,
    /// The elevation at sea level.
    pub trim: f64,
    /// Metres in a cell of the elevation.
    pub elevation_cell: f64,
    pub maxdepth: Option<i32>,
}

impl Scale {
    fn y_of(self, metres: f32) -> i32 {
        (((f64::from(metres) - self.trim) / self.up).round() as i32).clamp(-32000, 32000)
    }
}

pub struct Town {
    ground: Ground,
    site: Site,
    surfaces: Surfaces,
    buildings: Buildings,
    rooms: Vec<Room>,
    furniture: Furniture,
    kit: Kit,
}

impl TerrainSource for Town {
    fn size(&self) -> (i32, i32) {
        self.ground.land.size()
    }

    fn columns(&self, window: Window) -> Result<Vec<Column>> {
        let mut columns = vec![Column::default(); window.area()];
        let Some(inside) = window.overlap(self.site.map) else { return Ok(columns) };
        let block = |(column, row)| {
            Window { left: column * BLOCK, top: row * BLOCK, width: BLOCK, height: BLOCK }.overlap(inside)
        };
        let (kept, open): (Vec<_>, Vec<_>) = inside
            .coarsened(BLOCK)
            .cells()
            .filter_map(block)
            .partition(|own| self.site.is_kept((own.left, own.top)));
        if let Some(open) = open.into_iter().reduce(Window::joined) {
            for (row, line) in (open.top..).zip(self.ground.columns(open)?.chunks(open.width as usize)) {
                columns[window.index(open.left, row)..][..line.len()].copy_from_slice(line);
            }
        }
        for (column, row) in kept.into_iter().flat_map(Window::cells) {
            columns[window.index(column, row)] =
                self.site.id((column, row)).map(|id| self.site[id].column).unwrap_or_default();
        }
        Ok(columns)
    }

    fn tile(&self, window: Window) -> Result<Tile> {
        let Town { site, surfaces, buildings, rooms, kit, .. } = self;
        let (roadworks, facades) =
            (Roadworks { site, surfaces, kit }, Facades { site, buildings, rooms, kit });
        let mut structures = Vec::new();
        for (index, cell) in (0..).zip(window.cells()) {
            let Some(id) = site.id(cell) else { continue };
            let mut add = |stack| structures.push((index, stack));
            roadworks.stacks(id, &mut add);
            facades.stacks(id, &mut add);
            if site[id].has(Flag::Furnished) {
                self.furniture.at(id).for_each(add);
            }
        }
        Ok(Tile { columns: self.columns(window)?, structures })
    }
}
