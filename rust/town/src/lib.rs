//! Builds a real town from OpenStreetMap on the land of a place.
//!
//! What is long is settled once for the whole map: the levels of its water, the heights of its ways, and the design of
//! each building. That is the layout. Columns are then planned a district at a time, by rules that look no further
//! than a fixed margin, so memory does not grow with them, and neighbouring districts agree.

#![deny(unsafe_code)]

mod access;
mod aqueducts;
mod buildings;
mod coast;
mod continuation;
mod decks;
mod design;
mod district;
mod earthworks;
mod facade;
mod furniture;
mod geometry;
mod ground;
mod index;
mod interiors;
mod kit;
mod labels;
mod land_use;
mod layout;
mod measures;
mod names;
mod paved_areas;
mod paving;
mod profile;
mod roadworks;
mod rooms;
mod shores;
mod site;
mod soundings;
mod streetscape;
mod surfaces;
mod survey;
#[cfg(test)]
mod tests;
mod tiles;
mod walks;
mod waters;
mod ways;

pub use kit::Kit;
pub use survey::{TownSource, centre_of, crop_of};
pub use tiles::Town;

/// How the real place becomes nodes.
#[derive(Clone, Copy)]
pub struct Scale {
    /// Metres in a node.
    pub across: f64,
    pub up: f64,
    /// The elevation at sea level.
    pub trim: f64,
    /// Y of the sea's surface. It is under 0 where an inland map has been extended to the coast.
    pub sea: i32,
    /// Metres in a cell of the elevation.
    pub elevation_cell: f64,
    pub maxdepth: Option<i32>,
}

impl Scale {
    fn y_of(self, metres: f32) -> i32 {
        (((f64::from(metres) - self.trim) / self.up).round() as i32).clamp(-32000, 32000)
    }
}
