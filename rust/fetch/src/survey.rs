//! The two services with ground of about a metre, and how a tile is got from each.

use super::cache::Downloads;
use super::geotiff::RemoteTiff;
use super::http::Trouble;
use super::lattice;
use super::mercator::{TILE_PIXELS, Tile};
use super::services::{address_of_image, address_of_tile};
use super::tiles::failure;
use image::ImageReader;
use imagemap_base::message::{Result, message};
use std::io::Cursor;
use std::ops::RangeInclusive;

const PIXELS: usize = (TILE_PIXELS * TILE_PIXELS) as usize;
/// In metres. Any other number stands for no data.
const REAL_HEIGHTS: RangeInclusive<f32> = -1000.0..=9000.0;
/// The height of black in the Terrarium encoding.
const TERRARIUM_FLOOR: f32 = -32768.0;

/// Each with its address.
#[derive(Clone, Copy)]
pub enum Survey<'a> {
    /// 3DEP's ImageServer, which makes any tile from the finest data that it has.
    Usgs(&'a str),
    /// It has a tile only if its data there is fine enough for that zoom.
    Mapterhorn(&'a str),
}

fn decode_terrarium(bytes: &[u8]) -> Option<Vec<f32>> {
    let reader = || ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok();
    (reader()?.into_dimensions().ok()? == (TILE_PIXELS as u32, TILE_PIXELS as u32)).then_some(())?;
    let height = |pixel: &image::Rgb<u8>| {
        let [red, green, blue] = pixel.0.map(f32::from);
        TERRARIUM_FLOOR + red * 256.0 + green + blue / 256.0
    };
    Some(reader()?.decode().ok()?.into_rgb8().pixels().map(height).collect())
}

fn export(base: &str, tile: Tile, downloads: &Downloads) -> Result<Option<Vec<f32>>> {
    let remote = downloads.open_whole(&address_of_image(base, tile)).map_err(Trouble::cause)?;
    let remote = remote.ok_or_else(|| message!("there is no such service at its address"))?;
    let (tiff, [west, _, east, north]) = (RemoteTiff::open(remote, downloads)?, tile.metres());
    let along = |pixel: i32| (f64::from(pixel) + 0.5) * (east - west) / f64::from(TILE_PIXELS);
    let place =
        |index| Some((west + along(index as i32 % TILE_PIXELS), north - along(index as i32 / TILE_PIXELS)));
    let mut heights = vec![f32::NAN; PIXELS];
    lattice::fill(&mut heights, place, (&tiff, tiff.level(0.0)), false, downloads)?;
    // It may send zeros where it has nothing. If that is the sea, the next source says so.
    heights.iter_mut().filter(|metres| **metres == 0.0).for_each(|metres| *metres = f32::NAN);
    Ok(Some(heights))
}

impl Survey<'_> {
    pub fn title(self) -> &'static str {
        match self {
            Survey::Usgs(_) => "USGS 3DEP ImageServer",
            Survey::Mapterhorn(_) => "Mapterhorn",
        }
    }

    /// A tile's heights by rows, with NaN for no data. `None` if it has none at all.
    pub fn heights(self, tile: Tile, downloads: &Downloads) -> Result<Option<Vec<f32>>> {
        let heights = match self {
            Survey::Usgs(base) => export(base, tile, downloads),
            Survey::Mapterhorn(base) => {
                downloads.small(&address_of_tile(base, tile, "webp"), decode_terrarium)
            }
        };
        let mut heights = heights.map_err(|cause| failure(self.title(), cause))?.unwrap_or_default();
        heights
            .iter_mut()
            .filter(|metres| !REAL_HEIGHTS.contains(metres))
            .for_each(|metres| *metres = f32::NAN);
        Ok(heights.iter().any(|metres| !metres.is_nan()).then_some(heights))
    }
}
