//! What the top node of dry land is.

use crate::model::terrain::Cover;
use crate::scenery::legend::Ground;

/// Rise over run, at which soil no longer holds: about 40°.
const STEEP: f32 = 0.85;
/// Bare land that is gentler than this is sand.
const GENTLE: f32 = 0.3;
/// In nodes. A higher shore is a rock face.
const HIGHEST_BEACH: i32 = 2;
/// Metres under the snow line at which plants end.
const ALPINE_BELT: f32 = 500.0;

pub struct Location {
    pub ground: Option<Ground>,
    pub metres: f32,
    pub slope: f32,
    /// Nodes above the water beside it.
    pub shore: Option<i32>,
}

/// A rough one, in metres, for land that has no cover.
pub fn snow_line(latitude: Option<f64>) -> f32 {
    (5500.0 - (latitude.unwrap_or(40.0).abs() - 25.0) * 115.0).clamp(900.0, 5500.0) as f32
}

#[inline]
pub fn cover(site: Location, snow_line: f32) -> Cover {
    let is_high = site.metres > snow_line - ALPINE_BELT;
    match site.ground {
        _ if site.slope >= STEEP || site.shore > Some(HIGHEST_BEACH) => Cover::Cliff,
        Some(Ground::Snow) => Cover::OfClass,
        _ if site.shore.is_some() => Cover::Sand,
        // It was a shadow.
        Some(Ground::Water) if site.slope >= GENTLE => Cover::Cliff,
        Some(Ground::Water | Ground::Sea) => Cover::Sand,
        Some(Ground::Barren) if site.slope >= GENTLE || is_high => Cover::Cliff,
        Some(Ground::Land | Ground::Barren) => Cover::OfClass,
        None if site.metres > snow_line => Cover::Snow,
        None if is_high => Cover::Cliff,
        None => Cover::Grass,
    }
}
