//! Where a heightmap's coast is, and how its heights become nodes.

use super::surface::{ABSENT, Census, OPEN_SEA, Surface, WHITE};
use crate::rules::{Class, Heights, LEVELS_IN_A_NODE_OF_WATER, Sample};
use imagemap_model::request::Peaks;

/// What a user has asked for.
#[derive(Clone, Copy)]
pub struct Settings {
    /// The coast's height, in the surface's units.
    pub coast: Option<f32>,
    pub peaks: Peaks,
    pub height: u32,
    pub maxdepth: i32,
}

#[derive(Clone, Copy)]
pub struct Scale {
    coast: f32,
    /// 1 if the land is over the coast, and -1 if it is under it.
    inland: f32,
    /// Whether the coast's own height is water.
    is_coast_wet: bool,
    /// The height of the lowest land.
    foot: f32,
    /// Levels of land for each unit of height. It is negative if the peaks are dark.
    land_levels: f32,
    /// Levels of water for each unit of height, if the picture has the sea's bed.
    water_levels: Option<f32>,
    pub heights: Heights,
}

impl Scale {
    /// The `census` is taken at the coast, or else at 0.
    pub fn fitted_to(surface: &Surface, census: Census, settings: Settings) -> Scale {
        let Census { lowest, highest, lowest_positive, under, at, over } = census;
        let upward = if settings.peaks == Peaks::Dark { -1.0 } else { 1.0 };
        let (coast, inland, land) = match settings.coast {
            Some(coast) if upward < 0.0 => (coast, upward, (lowest.min(coast), coast)),
            Some(coast) => (coast, upward, (coast, highest.max(coast))),
            None if over > 0 => (0.0, 1.0, (lowest_positive, highest)),
            None => (0.0, 1.0, (0.0, 0.0)),
        };
        let (sunk, deepest) = if inland > 0.0 { (under, coast - lowest) } else { (over, highest - coast) };
        let relief = land.1 - land.0;
        // A flat picture has the whole scale, for what a watch adds to it.
        let (levels, range) = match surface.own_white() {
            Some(_) => (1.0, if relief >= 1.0 { relief.round() } else { WHITE }),
            None => (WHITE / if relief.is_normal() { relief } else { land.1.abs().max(1.0) }, WHITE),
        };
        // The bed is as steep as the land, unless that would take it past maxdepth.
        let nodes_of_water = (settings.height as f32 / relief).min(settings.maxdepth as f32 / deepest);
        Scale {
            coast,
            inland,
            // A sea that is drawn level lies at the coast itself.
            is_coast_wet: coast == 0.0 && inland > 0.0 || at > sunk,
            foot: if upward < 0.0 { land.1 } else { land.0 },
            land_levels: levels * upward,
            water_levels: (sunk > 0 && sunk >= at)
                .then_some(nodes_of_water * LEVELS_IN_A_NODE_OF_WATER as f32),
            heights: Heights::Greys { height: settings.height, range: range as u32 },
        }
    }

    /// The scale for heights with no sea among them.
    pub fn dry(surface: &Surface, census: Census, settings: Settings) -> Scale {
        let all_land = Census { lowest_positive: census.lowest, under: 0, over: 1, ..census };
        Scale { coast: f32::MIN, ..Scale::fitted_to(surface, all_land, settings) }
    }

    pub fn has_bed(&self) -> bool {
        self.water_levels.is_some()
    }

    #[inline]
    pub fn read(&self, height: f32) -> Sample {
        // Under watch, a new stroke may lie far beyond the range.
        let level = |levels: f32| (levels.clamp(0.0, 3.0 * WHITE) + 0.5) as u32;
        let rise = if height == OPEN_SEA { height } else { (height - self.coast) * self.inland };
        if height == ABSENT {
            Sample::default()
        } else if rise < 0.0 || rise == 0.0 && self.is_coast_wet {
            Sample::of(Class::Water, self.water_levels.map_or(0, |levels| level(-rise * levels)))
        } else {
            Sample::of(Class::Grass, level((height - self.foot) * self.land_levels))
        }
    }
}
