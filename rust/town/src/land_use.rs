//! Forests, fields, parks and the other areas that only change what the ground is.

use super::geometry::{self, Buckets};
use super::kit::Kit;
use imagemap_formats::osm::{Feature, Point, Tags};
use imagemap_model::terrain::{Column, Cover, Window};

/// A key, its values, and the class that they mean. The first that fits counts.
const GROWN: [(&str, &str, &str); 17] = [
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
    ("landuse", "residential allotments cemetery farmyard", "garden"),
    ("landuse", "grass village_green recreation_ground commercial retail industrial railway", "lawn"),
];

pub fn is_square(tags: &Tags) -> bool {
    let is_area = tags.has("area") || tags.is("type", "multipolygon");
    tags.has("highway") && is_area || tags.is("place", "square")
}

/// The class for these tags, and whether the area is kept bare.
fn use_of(tags: &Tags) -> Option<(&'static str, bool)> {
    let is_below = tags.number("layer").is_some_and(|layer| layer < 0.0)
        || tags.has("indoor")
        || tags.is("location", "underground");
    if is_below || tags.has("building") {
        return None;
    }
    let is_soft = tags.is("surface", "grass artificial_turf")
        || !tags.has("surface") && !tags.is("sport", "tennis basketball boules");
    Some(match () {
        _ if is_square(tags) || tags.is("man_made", "pier breakwater") || tags.is("railway", "platform") => {
            ("pavement", true)
        }
        _ if tags.is("amenity", "parking") && !tags.is("parking", "underground rooftop") => {
            ("car_park", true)
        }
        _ if tags.is("aeroway", "apron helipad") => ("car_park", true),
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

struct Area {
    rings: Vec<Vec<Point>>,
    class: u8,
    is_bare: bool,
}

pub struct LandUse {
    /// The largest first, so that what lies within it is painted over it.
    areas: Vec<Area>,
    buckets: Buckets,
}

impl LandUse {
    pub fn new(features: &[Feature], map: Window, kit: &Kit) -> LandUse {
        let area = |feature: &Feature| {
            let (name, is_bare) = use_of(&feature.tags)?;
            Some(Area { rings: feature.rings.clone(), class: kit.class(name), is_bare })
        };
        let mut areas: Vec<_> =
            features.iter().filter(|feature| !feature.rings.is_empty()).filter_map(area).collect();
        areas.sort_by_cached_key(|area| (area.is_bare, -geometry::area(&area.rings) as i64));
        LandUse {
            buckets: Buckets::new(map, 128, areas.iter().map(|area| geometry::bounds_of(&area.rings))),
            areas,
        }
    }

    pub fn paint(&self, columns: &mut [Column], window: Window) {
        for area in self.buckets.in_order(window).into_iter().map(|number| &self.areas[number]) {
            geometry::fill(&area.rings, window, |(column, row)| {
                let terrain = &mut columns[window.index(column, row)];
                if terrain.is_present() && terrain.depth == 0 {
                    terrain.class = area.class;
                    terrain.cover = if area.is_bare { Cover::Built } else { Cover::OfClass };
                }
            });
        }
    }
}
