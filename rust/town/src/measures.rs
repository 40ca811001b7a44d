//! Heights, widths and lengths that nothing real has.

use super::design::{TALLEST, is_landmark};
use super::furniture::is_barrier;
use super::geometry;
use imagemap_base::message::{Message, Result, message};
use imagemap_formats::osm::{Feature, Tags};
use imagemap_model::terrain::Window;

/// Keys, each with its highest plausible value, in metres or as a count. That is a little over the world record.
type Limits = &'static [(&'static str, f32)];

const OF_BUILDINGS: Limits = &[
    ("height", TALLEST),
    ("min_height", TALLEST),
    ("roof:height", 350.0),
    ("building:levels", 200.0),
    ("building:min_level", 200.0),
    ("roof:levels", 110.0),
    ("diameter", 400.0),
];
const OF_BARRIERS: Limits = &[("height", 60.0)];
const OF_WAYS: Limits = &[("width", 250.0), ("lanes", 50.0)];
const OF_RIVERS: Limits = &[("width", 15_000.0)];
const OF_STREAMS: Limits = &[("width", 350.0)];

/// Metres of lines and outlines in a square metre, which is several times what a dense city has.
const DENSEST: f64 = 1.0;
/// Metres more, for a small map of a station with many floors.
const SPARE_LENGTH: f64 = 2e6;

fn limits_of(tags: &Tags) -> Limits {
    match () {
        _ if tags.has("building") || tags.has("building:part") || is_landmark(tags) => OF_BUILDINGS,
        _ if tags.is("waterway", "river") => OF_RIVERS,
        _ if tags.is("waterway", "canal stream ditch drain") => OF_STREAMS,
        _ if is_barrier(tags) => OF_BARRIERS,
        _ if tags.has("highway")
            || tags.has("railway")
            || tags.has("aeroway")
            || tags.is("man_made", "pier breakwater groyne") =>
        {
            OF_WAYS
        }
        _ => &[],
    }
}

/// Drops measures that must be typos, so that the usual size applies. Returns a note if there were any.
pub fn drop_absurd(features: &mut [Feature]) -> Option<Message> {
    let (mut count, mut example) = (0, None);
    for Feature { id, tags, .. } in features {
        for &(key, most) in limits_of(tags) {
            if tags.metres(key).is_some_and(|value| value > most) {
                count += 1;
                example.get_or_insert_with(|| (format!("{key}={}", tags.get(key)), *id));
                tags.remove(key);
            }
        }
    }
    example.map(|(tag, id)| {
        message!(
            "Sizes that cannot be right were ignored, and usual ones are built: @1 in all, such as @2 on the element with id @3.",
            count,
            tag,
            id
        )
    })
}

/// Limits the total length, since planning takes memory for each metre. `column` is in metres.
pub fn check_length(name: &str, features: &[Feature], map: Window, column: f64) -> Result<()> {
    let segments = features.iter().flat_map(|Feature { lines, rings, .. }| {
        let outlines = rings.iter().filter(|_| lines.is_empty()).flat_map(|ring| geometry::sides(ring));
        geometry::segments(lines).chain(outlines)
    });
    let on_map = segments.filter_map(|segment| geometry::clipped(segment, map));
    let metres = column * on_map.map(|[from, to]| f64::from(geometry::distance(from, to))).sum::<f64>();
    if metres > SPARE_LENGTH + DENSEST * map.area() as f64 * column * column {
        return Err(message!(
            "@1 has @2 km of ways on this map, which is far more than any real place has. Download or export the area again.",
            name,
            (metres / 1e3).round()
        ));
    }
    Ok(())
}
