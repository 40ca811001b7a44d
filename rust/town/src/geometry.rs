//! The geometry of outlines, and of the lines of an extract.

use imagemap_formats::osm::Line;
pub use imagemap_model::outline::*;

pub fn segments(lines: &[Line]) -> impl Iterator<Item = Segment> + '_ {
    lines.iter().flat_map(|line| line.windows(2).map(|pair| [pair[0].1, pair[1].1]))
}
