//! What the top node of dry land is.

use imagemap_model::terrain::Cover;
use imagemap_scenery::legend::Ground;

/// Rise over run, at which soil no longer holds: about 40°.
const STEEP: f32 = 0.85;
/// Bare land that is gentler than this is sand.
const GENTLE: f32 = 0.3;
/// In nodes. A higher shore is a rock face.
const HIGHEST_BEACH: i32 = 2;
/// Metres under the snow line at which plants end.
const ALPINE_BELT: f32 = 500.0;

bitflags::bitflags! {
    /// A column's slope and altitude, as far as its cover depends on them.
    #[derive(Clone, Copy)]
    pub struct Lie: u8 {
        const SLOPING = 1;
        const STEEP = 1 << 1;
        const ALPINE = 1 << 2;
        const SNOWY = 1 << 3;
    }
}

impl Lie {
    pub const KINDS: usize = Lie::all().bits() as usize + 1;

    #[inline(always)]
    pub fn of(slope: f32, metres: f32, snow_line: f32) -> Lie {
        let flag = |is_so: bool, flag: Lie| if is_so { flag } else { Lie::empty() };
        flag(slope >= GENTLE, Lie::SLOPING)
            | flag(slope >= STEEP, Lie::STEEP)
            | flag(metres > snow_line - ALPINE_BELT, Lie::ALPINE)
            | flag(metres > snow_line, Lie::SNOWY)
    }
}

/// A rough snow line in metres, for land that has no cover.
pub fn snow_line(latitude: Option<f64>) -> f32 {
    (5500.0 - (latitude.unwrap_or(40.0).abs() - 25.0) * 115.0).clamp(900.0, 5500.0) as f32
}

/// `shore` is the nodes that it stands above the water beside it.
pub fn cover(ground: Option<Ground>, lie: Lie, shore: Option<i32>) -> Cover {
    match ground {
        _ if lie.intersects(Lie::STEEP) || shore > Some(HIGHEST_BEACH) => Cover::Cliff,
        Some(Ground::Snow) => Cover::OfClass,
        _ if shore.is_some() => Cover::Sand,
        // On a slope, the cover has taken a shadow for water.
        Some(Ground::Water) if lie.intersects(Lie::SLOPING) => Cover::Cliff,
        Some(Ground::Water | Ground::Sea) => Cover::Sand,
        Some(Ground::Barren) if lie.intersects(Lie::SLOPING | Lie::ALPINE) => Cover::Cliff,
        Some(Ground::Land | Ground::Barren) => Cover::OfClass,
        None if lie.intersects(Lie::SNOWY) => Cover::Snow,
        None if lie.intersects(Lie::ALPINE) => Cover::Cliff,
        None => Cover::Grass,
    }
}
