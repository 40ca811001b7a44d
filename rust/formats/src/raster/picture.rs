//! A grey picture with a world file. Its greys are the values.

use super::member::Member;
use super::{Cells, Grid, in_colour, sidecar};
use crate::decode::{Header, Pixels, is_opaque};
use imagemap_base::message::Result;
use imagemap_model::terrain::Window;

impl Cells for Pixels {
    fn read(&self, window: Window) -> std::io::Result<Vec<f32>> {
        let unit = if self.is_bytes() { 257.0 } else { 1.0 };
        let value = |(x, y)| {
            let colour = self.at(x, y);
            if is_opaque(colour) { f32::from(colour[1]) / unit } else { f32::NAN }
        };
        Ok(window.cells().map(value).collect())
    }
}

/// The inner error is for a valid file that is not a grid.
pub fn open(member: &Member) -> Result<Result<Grid>> {
    let name = &member.source.name;
    let pixels = Header::read(member.source)?.decode()?;
    if !pixels.is_all_grey() {
        return Ok(Err(in_colour(name)));
    }
    let placement = sidecar::read_world_file(sidecar::world_file(member).expect("that is its format"))?;
    let ((width, height), is_bytes) = (pixels.size(), pixels.is_bytes());
    Ok(Ok(Grid { is_bytes, ..Grid::new(name, (width as u64, height as u64), placement, Box::new(pixels))? }))
}
