//! Builds a real town from OpenStreetMap on the land of a place.
//!
//! The town is planned once, on the columns near its roads and buildings. The nodes are made tile by tile.

#![deny(unsafe_code)]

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
mod measures;
mod names;
mod profile;
mod purpose;
mod roadworks;
mod roof;
mod rooms;
mod site;
mod surfaces;
mod survey;
mod walks;
mod waters;
mod ways;

pub use kit::Kit;
pub use survey::{TownSource, centre_of, crop_of};

use buildings::Buildings;
use facade::Facades;
use furniture::Furniture;
use ground::Ground;
use imagemap_base::message::Result;
use imagemap_model::terrain::{Column, TerrainSource, Tile, Window};
use roadworks::Roadworks;
use rooms::Room;
use site::{Flag, NONE, SITE_BLOCK, Site};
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
            Window { left: column * SITE_BLOCK, top: row * SITE_BLOCK, width: SITE_BLOCK, height: SITE_BLOCK }
                .overlap(inside)
        };
        let (kept, open): (Vec<_>, Vec<_>) = inside
            .coarsened(SITE_BLOCK)
            .cells()
            .filter_map(block)
            .partition(|square| self.site.kept((square.left, square.top)).is_some());
        if let Some(open) = open.into_iter().reduce(Window::joined) {
            for (row, line) in (open.top..).zip(self.ground.columns(open)?.chunks(open.width as usize)) {
                columns[window.index(open.left, row)..][..line.len()].copy_from_slice(line);
            }
        }
        for part in kept {
            for row in part.top..part.top + part.height {
                let first = self.site.kept((part.left, row)).expect("its block is kept");
                for (id, terrain) in
                    (first..).zip(&mut columns[window.index(part.left, row)..][..part.width as usize])
                {
                    *terrain =
                        Some(self.site[id].column).filter(|column| column.is_present()).unwrap_or_default();
                }
            }
        }
        Ok(columns)
    }

    fn tile(&self, window: Window) -> Result<Tile> {
        let Town { site, surfaces, buildings, rooms, kit, .. } = self;
        let (roadworks, facades) =
            (Roadworks { site, surfaces, kit }, Facades { site, buildings, rooms, kit });
        let mut structures = Vec::new();
        site.visit(window, |index, id, plot| {
            if !(plot.has(Flag::SURFACED) || plot.part != NONE || plot.has(Flag::FURNISHED)) {
                return;
            }
            let mut add = |stack| structures.push((index as u32, stack));
            roadworks.stacks(id, &mut add);
            facades.stacks(id, &mut add);
            if plot.has(Flag::FURNISHED) {
                self.furniture.at(id).for_each(add);
            }
        });
        Ok(Tile { columns: self.columns(window)?, structures })
    }
}
