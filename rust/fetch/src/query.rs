//! The question for Overpass. It must ask for all that a town is built from, and should ask for no more.

use imagemap_model::earth::{Bounds, unwrapped};
use std::time::Duration;

/// Ways and multipolygons with any value of these.
const KEYS: &str = "building building:part highway railway aeroway area:aeroway man_made waterway landuse leisure \
    amenity tourism historic barrier";
/// Not bays, straits, valleys or mountain ranges, which are not built and whose outlines are huge.
const NATURAL_AREAS: &str =
    "water wetland wood scrub heath grassland fell beach sand dune bare_rock scree shingle glacier";
const NATURAL_LINES: &str = "coastline tree_row";
/// Ways of which only the name is used.
const NAMED_WAYS: &str = "shop office";
const NODE_KEYS: &str = "entrance man_made addr:housenumber amenity name shop historic";
const NODE_VALUES: [(&str, &str); 5] = [
    ("natural", "tree"),
    ("highway", "street_lamp bus_stop crossing traffic_signals"),
    ("leisure", "playground"),
    ("power", "tower pole"),
    ("tourism", "artwork"),
];
/// Metres around the area, for a road or a crown that reaches in from outside.
const MARGIN: f64 = 30.0;

/// How long the server may work on it.
pub const TIME: Duration = Duration::from_secs(90);
/// The memory that is claimed, in bytes. A busy server admits a small claim sooner. Its default is `USUAL_MEMORY`.
const LEAST_MEMORY: f64 = (96 << 20) as f64;
const MEMORY_A_SQUARE_KM: f64 = (16 << 20) as f64;
const USUAL_MEMORY: u64 = 512 << 20;
/// For a query that has run out of memory.
pub const MOST_MEMORY: u64 = 1 << 30;

pub fn memory_for(area: Bounds) -> u64 {
    let [width, length] = area.metres();
    USUAL_MEMORY.min((LEAST_MEMORY + MEMORY_A_SQUARE_KM * width * length / 1e6) as u64)
}

fn statements() -> String {
    let with_keys =
        |kind: &str, keys: &str| String::from_iter(keys.split(' ').map(|key| format!("{kind}[\"{key}\"];")));
    let with_values = |kind: &str, key: &str, values: &str| {
        String::from_iter(values.split(' ').map(|value| format!("{kind}[{key}={value}];")))
    };
    let areas = ["way", "rel[type=multipolygon]"].map(|kind| {
        with_keys(kind, KEYS)
            + &with_values(kind, "natural", NATURAL_AREAS)
            + &with_values(kind, "place", "square")
    });
    areas.concat()
        + &with_values("way", "natural", NATURAL_LINES)
        + &with_keys("way[name]", NAMED_WAYS)
        + &NODE_VALUES.map(|(key, values)| with_values("node", key, values)).concat()
        + &with_keys("node", NODE_KEYS)
}

pub fn text(area: Bounds, memory: u64) -> String {
    let area = area.grown_by_metres(MARGIN);
    // The box is for each statement. The recursion goes beyond it, so that no outline is cut open.
    let [west, east] = [area.west, area.east].map(|lon| unwrapped(lon, 0.0));
    format!(
        "[out:json][timeout:{}][maxsize:{memory}][bbox:{:.6},{west:.6},{:.6},{east:.6}];({});(._;>;);out body qt;",
        TIME.as_secs(),
        area.south,
        area.north,
        statements()
    )
}
