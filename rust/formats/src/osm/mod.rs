//! Reads the part of an OpenStreetMap file that lies in an area. It never knows what is built from it.

mod element;
mod extent;
mod features;
mod file;
mod gather;
mod json;
mod limits;
mod pbf;
mod rings;
mod tags;
#[cfg(test)]
mod tests;
mod text;
mod xml;

pub use element::Fault;
pub use extent::extent;
pub use features::{Extract, Feature, Line, Remains, contains};
pub use file::{advice_if_alone, check, is_named_as_one, verify};
pub use rings::Point;
pub use tags::Tags;

use imagemap_base::files::Source;
use imagemap_base::message::Result;
use imagemap_base::progress::Progress;
use imagemap_model::earth::{Bounds, LatLon};

pub const CREDIT: &str = "Streets and buildings: © OpenStreetMap contributors. Their data, and this map as far as it is \
    made from that, are under the Open Database License (ODbL): https://www.openstreetmap.org/copyright";

/// `area` is in degrees. `locate` gives a place's column and row, and `size` is how many of those the area has.
pub fn read(
    source: &Source,
    area: Bounds,
    (locate, size): (&(dyn Fn(LatLon) -> Option<Point> + Sync), (i32, i32)),
    progress: &Progress,
) -> Result<Extract> {
    Ok(features::assemble(gather::gather(source, area, progress)?, locate, size))
}
