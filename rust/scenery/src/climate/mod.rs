//! The climate and the part of the world that a place is in.
//!
//! `tools/climate` derives the table from the Köppen-Geiger map of Rubel, Brugger, Haslinger and Auer (2016).

use flate2::read::GzDecoder;
use imagemap_model::earth::{LatLon, unwrapped};
use std::io::Read;
use std::sync::LazyLock;

const CELLS_A_DEGREE: f64 = 4.0;

/// A byte for each cell, row by row from 90° N and 180° W.
static ZONES: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut zones = Vec::new();
    GzDecoder::new(&include_bytes!("zones.gz")[..]).read_to_end(&mut zones).expect("a test reads it");
    zones
});

/// West, south, east and north. The first that has a place counts, and all else is Asia.
const REGIONS: [(&str, [f64; 4]); 9] = [
    ("britain", [-11.0, 50.6, 1.5, 61.0]),
    ("britain", [-6.5, 49.9, 0.5, 50.6]),
    ("africa", [-1.0, 30.0, 11.6, 37.4]),
    ("europe", [-32.0, 35.9, 45.0, 82.0]),
    ("latin_america", [-117.0, -60.0, -97.5, 29.0]),
    ("north_america", [-180.0, 24.0, -32.0, 90.0]),
    ("latin_america", [-120.0, -60.0, -30.0, 24.0]),
    ("africa", [-30.0, -36.0, 34.0, 35.9]),
    ("oceania", [110.0, -55.0, 180.0, -10.5]),
];

/// Groups of Köppen's classes. The table holds their places here.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Climate {
    Tropical,
    Desert,
    Steppe,
    Mediterranean,
    Temperate,
    Cold,
}

impl Climate {
    pub fn at(place: LatLon) -> Climate {
        use Climate::*;
        let cell = |degrees: f64, all: f64| {
            (degrees * CELLS_A_DEGREE).clamp(0.0, all * CELLS_A_DEGREE - 1.0) as usize
        };
        let index = cell(90.0 - place.lat, 180.0) * (360.0 * CELLS_A_DEGREE) as usize
            + cell(unwrapped(place.lon, 0.0) + 180.0, 360.0);
        [Tropical, Desert, Steppe, Mediterranean, Temperate, Cold][usize::from(ZONES[index])]
    }

    pub fn is_dry(self) -> bool {
        matches!(self, Climate::Desert | Climate::Steppe)
    }

    /// As a legend's `suits` has it.
    pub fn word(self) -> &'static str {
        ["tropical", "dry", "dry", "mediterranean", "temperate", "cold"][self as usize]
    }
}

/// As a legend's `suits` has it.
pub fn region_of(place: LatLon) -> &'static str {
    let lon = unwrapped(place.lon, 0.0);
    let has = |[west, south, east, north]: [f64; 4]| {
        (west..=east).contains(&lon) && (south..=north).contains(&place.lat)
    };
    let is_east_africa = has([34.0, -36.0, 52.0, 12.0]);
    REGIONS
        .iter()
        .find(|region| has(region.1))
        .map_or(if is_east_africa { "africa" } else { "asia" }, |region| region.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_cities_have_their_climate_and_region() {
        for (lat, lon, climate, region) in [
            (30.0, 31.2, Climate::Desert, "africa"),
            (41.9, 12.5, Climate::Mediterranean, "europe"),
            (53.5, -2.2, Climate::Temperate, "britain"),
            (47.6, -122.3, Climate::Temperate, "north_america"),
            (33.4, -112.1, Climate::Desert, "north_america"),
            (-3.1, -60.0, Climate::Tropical, "latin_america"),
            (1.35, 103.8, Climate::Tropical, "asia"),
            (67.9, 20.2, Climate::Cold, "europe"),
            (37.8, -25.5, Climate::Temperate, "europe"),
            (-90.0, 180.0, Climate::Cold, "asia"),
        ] {
            let place = LatLon { lat, lon };
            assert_eq!((Climate::at(place), region_of(place)), (climate, region), "{lat}, {lon}");
        }
    }
}
