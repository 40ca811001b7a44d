//! What grows where nothing says: by climate, height, slope and wetness. Real and drawn mountains share these rules.

use crate::climate::Climate;

/// By latitude: the metres at which trees end on a mountain that rises from the coast.
const TREE_LINES: [(f32, f32); 9] = [
    (0.0, 3600.0),
    (25.0, 3500.0),
    (35.0, 2500.0),
    (42.0, 1800.0),
    (46.0, 1400.0),
    (50.0, 1150.0),
    (60.0, 750.0),
    (68.0, 350.0),
    (73.0, -100.0),
];
/// High country has warmer summers than a lone peak, so its trees go higher by this share of its lowest ground.
const MASS_EFFECT: f32 = 0.4;
const HIGHEST_BASE: f32 = 2500.0;
/// Metres that they go higher far inland, up to that latitude.
const INLAND: (f32, f32) = (500.0, 55.0);
/// In belts over the tree line: where meadows end, and where snow stays.
const SCREE_LINE: f32 = 1.0;
const SNOW_LINE: f32 = 4.0;
/// Rise over run, at which scree slides off the rock, turf gives way to scree, and trees do.
const BARE: f32 = 0.65;
const TURF: f32 = 0.55;
const WOODED: f32 = 0.75;
/// The moisture from which there is scrub, open wood, and forest.
const SCRUB: f32 = 0.15;
const WOODLAND: f32 = 0.38;
const FOREST: f32 = 0.48;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Habitat {
    Snow,
    Rock,
    Scree,
    AlpineMeadow,
    Conifers,
    MixedForest,
    Broadleaves,
    Rainforest,
    Woodland,
    Meadow,
    Scrub,
    Steppe,
    Desert,
}

impl Habitat {
    /// The names of their classes in `wild.json`, in their order.
    pub const CLASSES: [&str; 13] = [
        "Snow",
        "Rock",
        "Scree",
        "Alpine meadow",
        "Evergreen forest",
        "Mixed forest",
        "Deciduous forest",
        "Rainforest",
        "Woodland",
        "Countryside",
        "Shrubland",
        "Grassland",
        "Desert",
    ];
}

/// In metres. `base` is the elevation of the land's lowest ground.
pub fn tree_line(latitude: f32, climate: Climate, base: f32) -> f32 {
    let latitude = latitude.abs();
    let between = |pair: &[(f32, f32)]| {
        pair[0].1 + (pair[1].1 - pair[0].1) * (latitude - pair[0].0) / (pair[1].0 - pair[0].0)
    };
    let pair = TREE_LINES
        .windows(2)
        .find(|pair| latitude <= pair[1].0)
        .unwrap_or(&TREE_LINES[TREE_LINES.len() - 2..]);
    let is_inland = (climate.is_dry() || climate == Climate::Cold) && latitude < INLAND.1;
    between(pair) + MASS_EFFECT * base.clamp(0.0, HIGHEST_BASE) + if is_inland { INLAND.0 } else { 0.0 }
}

/// One column of land.
#[derive(Clone, Copy)]
pub struct Stand {
    pub climate: Climate,
    /// Its height over the tree line, in belts. One is as high as the meadows there reach.
    pub belts: f32,
    /// Rise over run.
    pub slope: f32,
    /// From -1 on a ridge to 1 in a hollow.
    pub wetness: f32,
    /// Smooth chance, from -1 to 1, which makes glades and ragged edges.
    pub chance: f32,
}

impl Stand {
    #[inline]
    pub fn habitat(self) -> Habitat {
        let Stand { climate, slope, wetness, chance, .. } = self;
        // Trees and snow both go further in a gully.
        let (belts, slope) = (self.belts + 0.5 * chance - 0.3 * wetness, slope + 0.08 * chance);
        let rain = match climate {
            Climate::Tropical => 0.75,
            Climate::Desert => -0.3,
            Climate::Steppe => 0.0,
            Climate::Mediterranean => 0.3,
            Climate::Temperate | Climate::Cold => 0.48,
        };
        // Mountains catch rain, and level land is kept open.
        let uplift = 0.25 * (1.0 + belts / 4.0).max(0.0) + 0.4 * slope.min(0.3);
        match rain + uplift + 0.25 * wetness - 0.5 * chance {
            _ if self.belts + 0.5 * chance + 0.8 * wetness > SNOW_LINE && slope < BARE => Habitat::Snow,
            _ if belts > SCREE_LINE && slope > BARE => Habitat::Rock,
            _ if belts > SCREE_LINE || slope > if belts > 0.0 { TURF } else { WOODED } => Habitat::Scree,
            _ if belts > 0.0 => Habitat::AlpineMeadow,
            FOREST.. if belts > -3.5 || climate == Climate::Cold => Habitat::Conifers,
            FOREST.. if climate == Climate::Tropical => Habitat::Rainforest,
            FOREST.. if belts > -5.5 || climate != Climate::Temperate => Habitat::MixedForest,
            FOREST.. => Habitat::Broadleaves,
            WOODLAND.. => Habitat::Woodland,
            _ if !climate.is_dry() && climate != Climate::Mediterranean => Habitat::Meadow,
            SCRUB.. => Habitat::Scrub,
            _ if climate == Climate::Desert => Habitat::Desert,
            _ => Habitat::Steppe,
        }
    }
}
