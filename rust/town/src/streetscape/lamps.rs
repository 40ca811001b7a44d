//! Lamps for the streets and squares that are lit or built up, wherever none is mapped.

use super::props::Prop;
use super::things::Thing;
use crate::design::Density;
use crate::geometry;
use crate::index::Buckets;
use crate::paved_areas::is_square;
use crate::ways::{Kind, Level, Network};
use imagemap_formats::osm::{Feature, Point, Tags};
use imagemap_model::terrain::Window;

/// Columns from one lamp to the next. A lamp lights about eight each way.
const SPACING: f32 = 12.0;
const ON_A_SQUARE: f32 = 11.0;
/// A road with this many columns from its middle to its edge has lamps on both sides.
const WIDE: f32 = 3.6;
/// No lamp is added within so many columns of a mapped one.
const NEAR_A_MAPPED_ONE: i32 = 6;
/// The fraction of the ground that buildings cover where streets are taken to be lit, and where footpaths are.
const BUILT_UP: f32 = 0.035;
const CROWDED: f32 = 0.15;

pub fn invent(
    (features, map): (&[Feature], Window),
    mapped: &[Prop],
    network: &Network,
    density: &Density,
) -> Vec<Prop> {
    let is_lit = |tags: &Tags, point: Point, least: f32| {
        tags.has("lit") || !tags.is("lit", "no") && density.around(point, 0.0).density >= least
    };
    let mut points = Vec::new();
    for edge in &network.edges {
        let (way, to_next) = (&network.ways[edge.way], (SPACING / 2.0 - edge.start).rem_euclid(SPACING));
        let tags = &features[way.feature].tags;
        // These have the light of their street, or are somebody's own.
        let is_minor = || {
            tags.is("footway", "sidewalk crossing")
                || tags.is("service", "driveway")
                || tags.is("highway", "track")
        };
        if to_next >= edge.length || way.level == Level::Tunnel || !tags.has("highway") || is_minor() {
            continue;
        }
        let (segment, is_even) = (network.segment(edge), ((edge.start + to_next) / SPACING) as i32 % 2 == 0);
        if is_lit(
            tags,
            segment[0],
            if way.kind == Kind::Road || tags.is("highway", "pedestrian") { BUILT_UP } else { CROWDED },
        ) {
            let sides = [(1.0, is_even), (-1.0, !is_even)]
                .into_iter()
                .filter(|side| side.1 || way.carriageway >= WIDE);
            let thing = if way.level == Level::Bridge { Thing::BridgeLamp } else { Thing::Lamp };
            points.extend(sides.map(|side| {
                (geometry::aside(segment, to_next / edge.length, side.0 * (way.carriageway + 0.7)), thing)
            }));
        }
    }
    for Feature { tags, rings, .. } in
        features.iter().filter(|feature| is_square(&feature.tags) && !feature.rings.is_empty())
    {
        let mut add = |cell| {
            let point = geometry::centre(cell).map(|axis| axis * ON_A_SQUARE);
            points.extend(is_lit(tags, point, BUILT_UP).then_some((point, Thing::Lamp)));
        };
        geometry::fill(&geometry::shrunk(rings, ON_A_SQUARE), map.coarsened(ON_A_SQUARE as i32), &mut add);
    }
    let lamps = Vec::from_iter(
        mapped
            .iter()
            .filter(|prop| prop.thing == Thing::Lamp)
            .map(|lamp| Window::of_cell(lamp.cell).grown(NEAR_A_MAPPED_ONE)),
    );
    let buckets = Buckets::new(map, 64, lamps.iter().copied());
    let props = points.into_iter().map(|(point, thing)| Prop { cell: geometry::cell_at(point), thing });
    props
        .filter(|&Prop { cell, .. }| {
            !buckets.near(Window::of_cell(cell)).any(|lamp| lamps[lamp].has(cell.0, cell.1))
        })
        .collect()
}
