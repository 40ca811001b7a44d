//! The square tiles of web maps.

use imagemap_model::earth::Bounds;
use std::f64::consts::TAU;

pub const TILE_PIXELS: i32 = 512;
/// The tiles end a little beyond this.
pub const HIGHEST_LATITUDE: f64 = 85.0;
/// In metres of EPSG:3857.
const EQUATOR: f64 = TAU * 6_378_137.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    pub zoom: u8,
    pub x: i32,
    pub y: i32,
}

fn world_pixels(zoom: u8) -> f64 {
    f64::from(TILE_PIXELS) * f64::from(1 << zoom)
}

/// Pixels east of 180° west. It runs on past either end.
pub fn column_of(lon: f64, zoom: u8) -> f64 {
    (lon / 360.0 + 0.5) * world_pixels(zoom)
}

/// Pixels south of the tiles' northern edge.
pub fn row_of(lat: f64, zoom: u8) -> f64 {
    (0.5 - lat.to_radians().tan().asinh() / TAU) * world_pixels(zoom)
}

/// A pixel's side on the ground.
pub fn pixel_metres(lat: f64, zoom: u8) -> f64 {
    EQUATOR * lat.to_radians().cos() / world_pixels(zoom)
}

impl Tile {
    /// `x` may have run round the Earth.
    pub fn new(zoom: u8, x: i32, y: i32) -> Tile {
        Tile { zoom, x: x.rem_euclid(1 << zoom), y }
    }

    pub fn over(area: Bounds, zoom: u8) -> impl Iterator<Item = Tile> {
        let tile = |pixels: f64| (pixels / f64::from(TILE_PIXELS)).floor() as i32;
        let [west, east] = [area.west, area.east].map(|lon| tile(column_of(lon, zoom)));
        let [north, south] = [area.north, area.south].map(|lat| tile(row_of(lat, zoom)));
        (north..=south).flat_map(move |y| (west..=east).map(move |x| Tile::new(zoom, x, y)))
    }

    /// West, south, east and north, in EPSG:3857.
    pub fn metres(self) -> [f64; 4] {
        let side = EQUATOR / f64::from(1 << self.zoom);
        let (west, north) =
            (f64::from(self.x) * side - EQUATOR / 2.0, EQUATOR / 2.0 - f64::from(self.y) * side);
        [west, north - side, west + side, north]
    }
}
