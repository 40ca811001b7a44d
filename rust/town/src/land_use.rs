//! Forests, fields, parks and the other areas that only change what the ground is.

use super::geometry::{self};
use super::index::Buckets;
use super::kit::Kit;
use super::paved_areas::{has_setts, is_airfield, is_square};
use super::waters::{self, is_dry};
use imagemap_formats::osm::{Feature, Point};
use imagemap_model::terrain::{Column, Cover, Water, Window};

/// A key, its values, and the class that they mean. The first that fits counts.
const GROWN: [(&str, &str, &str); 19] = [
    ("wetland", "swamp mangrove", "swamp"),
    ("natural", "wetland", "marsh"),
    ("natural", "scrub heath", "shrubland"),
    ("natural", "grassland fell", "grassland"),
    ("natural", "beach sand dune", "beach"),
    ("natural", "bare_rock scree shingle", "rock"),
    ("natural", "glacier", "snow"),
    ("leisure", "park common dog_park", "park"),
    ("leisure", "garden", "garden"),
    ("leisure", "playground golf_course", "lawn"),
    ("landuse", "quarry", "rock"),
    ("landuse", "farmland", "crops"),
    ("landuse", "meadow", "pasture"),
    ("landuse", "orchard plant_nursery", "orchard"),
    ("landuse", "vineyard", "vineyard"),
    ("landuse", "cemetery", "graveyard"),
    ("amenity", "grave_yard", "graveyard"),
    ("landuse", "residential allotments farmyard", "garden"),
    ("landuse", "grass village_green recreation_ground commercial retail industrial railway", "lawn"),
];

/// A breakwater's usual and greatest width in metres, and the nodes that it stands above the water.
const MOLE_WIDTH: f32 = 5.0;
const WIDEST_MOLE: f32 = 60.0;
const MOLE_HEIGHT: i32 = 2;

/// The class for these tags, and whether the area is kept bare.
fn use_of(feature @ Feature { tags, .. }: &Feature) -> Option<(&'static str, bool)> {
    let is_below = tags.number("layer").is_some_and(|layer| layer < 0.0)
        || tags.has("indoor")
        || tags.is("location", "underground");
    if is_below || tags.has("building") || is_square(tags) && tags.has("bridge") {
        return None;
    }
    let is_soft = tags.is("surface", "grass artificial_turf")
        || !tags.has("surface") && !tags.is("sport", "tennis basketball boules");
    Some(match () {
        _ if is_square(tags) && has_setts(tags) => ("setts", true),
        _ if tags.is("amenity", "fuel") => ("car_park", true),
        _ if is_square(tags) || tags.is("man_made", "pier") || tags.is("railway", "platform") => {
            ("pavement", true)
        }
        _ if tags.is("amenity", "parking") && !tags.is("parking", "underground rooftop") => {
            ("car_park", true)
        }
        _ if is_airfield(feature) && tags.is("surface", "grass") => ("pitch", true),
        _ if is_airfield(feature) || tags.is("aeroway", "apron helipad") => ("car_park", true),
        _ if is_dry(tags)
            && (tags.is("landuse", "basin") || tags.has("basin") || tags.is("water", "basin")) =>
        {
            ("lawn", false)
        }
        _ if tags.is("leisure", "pitch") && tags.is("surface", "sand") => ("beach", true),
        _ if tags.is("leisure", "pitch") => (if is_soft { "pitch" } else { "hard_court" }, true),
        _ if tags.is("leisure", "track") => ("hard_court", true),
        _ if tags.is("natural", "wood") || tags.is("landuse", "forest") => match tags.get("leaf_type") {
            "broadleaved" => ("deciduous_forest", false),
            "needleleaved" => ("evergreen_forest", false),
            _ => ("mixed_forest", false),
        },
        _ if tags.is("amenity", "school kindergarten college university hospital") => ("park", false),
        _ => (GROWN.iter().find(|(key, values, _)| tags.is(key, values))?.2, false),
    })
}

/// What an area does to the ground. Where two overlap, the later variant wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    Grown(u8),
    /// The bed of water that is mostly not there.
    DryBed,
    Bare(u8),
    /// A breakwater, which stands out of the water.
    Mole,
}

struct Area {
    rings: Vec<Vec<Point>>,
    effect: Effect,
}

pub struct LandUse {
    /// The largest of each effect first, so that what lies within it is painted over it.
    areas: Vec<Area>,
    buckets: Buckets,
}

/// A feature's areas. A line becomes a row of rectangles. `scale` is the metres in a column.
fn areas_of(
    feature @ Feature { tags, rings, lines, .. }: &Feature,
    map: Window,
    scale: f32,
    kit: &Kit,
) -> Vec<Area> {
    let (effect, width) = match use_of(feature) {
        _ if tags.is("man_made", "breakwater groyne") => (
            Effect::Mole,
            rings.is_empty().then(|| tags.metres("width").unwrap_or(MOLE_WIDTH).min(WIDEST_MOLE)),
        ),
        Some((name, true)) => (Effect::Bare(kit.class(name)), None),
        Some((name, false)) => (Effect::Grown(kit.class(name)), None),
        // A dry ditch is only grass.
        None if is_dry(tags) && !waters::is_hidden(tags) && !tags.is("waterway", "ditch drain") => {
            match waters::width_of_line(tags) {
                None if !waters::is_area(feature) => return Vec::new(),
                width => (Effect::DryBed, width),
            }
        }
        None => return Vec::new(),
    };
    let Some(width) = width else {
        return Vec::from_iter((!rings.is_empty()).then(|| Area { rings: rings.clone(), effect }));
    };
    let radius = (width / scale / 2.0).max(geometry::THINNEST);
    let pieces = geometry::short_pieces(geometry::segments(lines), map.grown(radius as i32 + 1));
    pieces.map(|piece| Area { rings: vec![geometry::ribbon(piece, radius)], effect }).collect()
}

impl LandUse {
    pub fn new(features: &[Feature], map: Window, scale: f32, kit: &Kit) -> LandUse {
        let mut areas: Vec<_> =
            features.iter().flat_map(|feature| areas_of(feature, map, scale, kit)).collect();
        let kind = |effect| match effect {
            Effect::Grown(_) => Effect::Grown(0),
            Effect::Bare(_) => Effect::Bare(0),
            other => other,
        };
        areas.sort_by_cached_key(|area| (kind(area.effect), -geometry::area(&area.rings) as i64));
        LandUse {
            buckets: Buckets::new(map, 128, areas.iter().map(|area| geometry::bounds_of(&area.rings))),
            areas,
        }
    }

    pub fn paint(&self, columns: &mut [Column], window: Window) {
        for area in self.buckets.in_order(window).into_iter().map(|number| &self.areas[number]) {
            geometry::fill(&area.rings, window, |(column, row)| {
                let terrain = &mut columns[window.index(column, row)];
                *terrain = match area.effect {
                    _ if !terrain.is_present() => return,
                    Effect::Mole if terrain.depth > 0 => {
                        let ground = (terrain.top() + MOLE_HEIGHT) as i16;
                        Column { ground, depth: 0, water: Water::None, cover: Cover::Cliff, ..*terrain }
                    }
                    _ if terrain.depth > 0 => return,
                    Effect::Mole => Column { cover: Cover::Cliff, ..*terrain },
                    Effect::DryBed => Column { cover: Cover::Gravel, ..*terrain },
                    Effect::Grown(class) => Column { class, cover: Cover::OfClass, ..*terrain },
                    Effect::Bare(class) => Column { class, cover: Cover::Built, ..*terrain },
                };
            });
        }
    }
}
