//! Grids of numbers that have a place on the ground: elevation and land cover, as they are downloaded.

mod archive;
mod ascii;
mod bundle;
mod damage;
mod float_tiles;
mod foreign;
mod format;
mod found;
pub mod geokeys;
pub mod geotiff;
mod header;
mod member;
mod mosaic;
mod picture;
mod raw;
mod scratch;
mod sidecar;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod text;
mod xyz;

pub use bundle::{Bundle, files_of, is_raster};
pub use mosaic::{Layer, Patch};

use damage::{damaged, incomplete};
use geotiff_core::transform::GeoTransform;
use imagemap_base::message::{Message, Result, message};
use imagemap_model::earth::Crs;
use imagemap_model::earth::FOOT;
use imagemap_model::terrain::Window;
use multiversion::multiversion;

/// Far more than any real file has, and small enough for 32-bit sums.
const LONGEST_SIDE: u64 = 10_000_000;

/// The numbers of one file, as they are stored.
trait Cells: Send + Sync {
    /// Row by row. The window lies inside the grid.
    fn read(&self, window: Window) -> std::io::Result<Vec<f32>>;
}

/// How stored numbers become values.
#[derive(Clone, Copy, Debug, Default)]
struct Coding {
    nodata: Option<f32>,
    scale: Option<f64>,
    offset: Option<f64>,
}

/// The raster of one file.
pub struct Grid {
    pub name: String,
    pub size: (i32, i32),
    /// From the corners of cells to coordinates.
    pub placement: GeoTransform,
    pub crs: Option<Crs>,
    /// Metres in one unit of height, if the file says.
    pub unit: Option<f64>,
    /// A no-data value from the user, in addition to the file's own.
    pub extra_nodata: Option<f32>,
    pub is_bytes: bool,
    pub palette: Option<Vec<[u8; 3]>>,
    coding: Coding,
    cells: Box<dyn Cells>,
}

/// What programs write for "no data", often without saying so.
const UNDECLARED: [f32; 5] = [-9999.0, -32767.0, -32768.0, 32767.0, 65535.0];

/// Wider than the Earth's relief, also in feet.
const POSSIBLE: std::ops::Range<f32> = -40_000.0..100_000.0;

fn in_colour(name: &str) -> Message {
    message!(
        "@1 is a colour photo or map, not elevation or land cover. Give a file of heights (a DEM). If it is a painting, add rules=paint.",
        name
    )
}

impl Grid {
    fn new(name: &str, size: (u64, u64), placement: GeoTransform, cells: Box<dyn Cells>) -> Result<Grid> {
        let size = Grid::checked_size(name, size)?;
        let area = placement.pixel_width * placement.pixel_height - placement.skew_x * placement.skew_y;
        if !area.is_normal() || !(placement.origin_x + placement.origin_y).is_finite() {
            return Err(incomplete(name, message!("its cell size or position is not a usable number")));
        }
        let (name, coding) = (name.into(), Coding::default());
        Ok(Grid {
            name,
            size,
            placement,
            crs: None,
            unit: None,
            extra_nodata: None,
            is_bytes: false,
            palette: None,
            coding,
            cells,
        })
    }

    fn checked_size(name: &str, (width, height): (u64, u64)) -> Result<(i32, i32)> {
        if width.min(height) == 0 || width.max(height) > LONGEST_SIDE {
            return Err(message!(
                "@1 says that it is @2 × @3 cells, and a side can have from 1 to @4. Download it again, or crop it.",
                name,
                width,
                height,
                LONGEST_SIDE
            ));
        }
        Ok((width as i32, height as i32))
    }

    /// West, south, east and north, in its own coordinates.
    pub fn bounds(&self) -> [f64; 4] {
        self.placement.bounds(self.size.0 as u32, self.size.1 as u32)
    }

    /// German surveys write the UTM zone before each easting, and still name the plain zone as their system.
    fn drop_zone_prefix(&mut self) {
        let (x, y) = (self.placement.origin_x, self.placement.origin_y);
        let (zone, plain) = ((x / 1e6).floor(), (x % 1e6, y));
        let is_in_zone = |crs: &Crs| {
            let place = crs.projection(plain).ok().and_then(|projection| projection.to_degrees(plain));
            place.is_some_and(|place| (place.lon - (zone * 6.0 - 183.0)).abs() < 9.0)
        };
        if (21.0..=60.0).contains(&zone) && self.crs.as_ref().is_some_and(is_in_zone) {
            self.placement.origin_x = plain.0;
        }
    }

    pub fn whole(&self) -> Window {
        Window { left: 0, top: 0, width: self.size.0, height: self.size.1 }
    }

    /// Values row by row, heights in metres. No-data is NaN.
    pub fn read(&self, window: Window) -> Result<Vec<f32>> {
        let mut values = self.cells.read(window).map_err(|error| match error.kind() {
            std::io::ErrorKind::Unsupported => foreign::unusual_tiff(&self.name),
            _ => damaged(&self.name, error),
        })?;
        let unit = self.unit.unwrap_or(1.0);
        let scale = (self.coding.scale.unwrap_or(1.0) * unit) as f32;
        let offset = (self.coding.offset.unwrap_or(0.0) * unit) as f32;
        // Scaled integers use their whole range.
        let is_scaled = self.coding.scale.is_some_and(|scale| scale != 1.0);
        let [a, b, c, d, e] = UNDECLARED;
        let [a, d, e] = if is_scaled { [f32::NAN; 3] } else { [a, d, e] };
        let [declared, extra] =
            [self.coding.nodata, self.extra_nodata].map(|nodata| nodata.unwrap_or(f32::NAN));
        convert(&mut values, scale, offset, [declared, extra, a, b, c, d, e]);
        Ok(values)
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn convert(values: &mut [f32], scale: f32, offset: f32, missing: [f32; 7]) {
    for stored in values {
        let value = *stored * scale + offset;
        let is_missing = missing.iter().fold(false, |any, number| any | (number == stored));
        #[allow(
            clippy::manual_range_contains,
            reason = "its branch would keep the loop from vector instructions"
        )]
        let is_possible = (POSSIBLE.start <= value) & (value < POSSIBLE.end);
        *stored = if is_possible & !is_missing { value } else { f32::NAN };
    }
}

/// Metres in a unit of height, by the names that files use.
fn unit_named(name: &str) -> Option<f64> {
    let name = name.trim().to_lowercase();
    match name.as_str() {
        "m" | "metre" | "meter" | "metres" | "meters" => Some(1.0),
        "dm" => Some(0.1),
        "cm" => Some(0.01),
        "mm" => Some(0.001),
        _ => ["ft", "foot", "feet"].iter().any(|word| name.contains(word)).then_some(FOOT),
    }
}
