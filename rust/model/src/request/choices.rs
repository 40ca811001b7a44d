//! The values of the options that are neither numbers nor text.

use crate::earth::{Bounds, LatLon};
use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Interpolation {
    #[default]
    Cubic,
    Bilinear,
    Nearest,
    Idw,
}

#[derive(Clone, Copy, Debug)]
pub enum Crop {
    /// West, south, east, north.
    Box([f64; 4]),
    /// A square with sides of so many kilometres.
    Around(LatLon, f64),
}

impl Crop {
    /// East may lie beyond 180°.
    pub fn bounds(self) -> Bounds {
        match self {
            Crop::Box([west, south, east, north]) => {
                Bounds { west, south, east: if east < west { east + 360.0 } else { east }, north }
            }
            Crop::Around(centre, km) => {
                let (across, along) = centre.metres_in_a_degree();
                let (half_width, half_height) = ((km * 500.0 / across).min(180.0), km * 500.0 / along);
                Bounds {
                    west: centre.lon - half_width,
                    south: centre.lat - half_height,
                    east: centre.lon + half_width,
                    north: centre.lat + half_height,
                }
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RulesName {
    Paint,
    Heightmap,
    Photo,
    Drawing,
    Encoded(Encoding),
    /// A Lua file.
    Own(String),
}

/// How a height is spread over red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Terrarium,
    TerrainRgb,
}

impl Encoding {
    pub const ALL: [Encoding; 2] = [Encoding::Terrarium, Encoding::TerrainRgb];

    /// As `rules=` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Encoding::Terrarium => "terrarium",
            Encoding::TerrainRgb => "terrain-rgb",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Peaks {
    #[default]
    Bright,
    Dark,
}

/// How wide the apron around a map is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    Columns(i32),
    /// As wide as a slope that can be walked needs.
    Auto,
}

/// What a file has turned out to be, which decides some defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MapKind {
    Drawing,
    Paint,
    Heightmap,
    Photo,
    /// By a user's own rules.
    Own,
    Place,
}
