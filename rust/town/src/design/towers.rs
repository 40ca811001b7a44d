//! The towers and domes that a style adds to a building of which only the outline is mapped.

use super::part::{Part, Usual};
use crate::geometry;
use crate::kit::{Kit, Style};
use imagemap_building::{Form, Look, Tower};
use imagemap_formats::osm::{Point, Tags};
use std::f32::consts::TAU;

/// The least columns in a building that gets a tower at its end, and in one that gets any other.
const SMALLEST_CHURCH: f32 = 40.0;
const SMALLEST_PALACE: f32 = 110.0;
/// The most metres to the eaves that a tower's height goes by.
pub const HIGHEST_NAVE: f32 = 25.0;
/// Points of a building among which its ends are looked for, roughly.
const SAMPLES: usize = 2000;
/// Columns from the middle of a turret to its wall, which leaves room for a ladder, and from that of a dome at most.
const TURRET: f32 = 2.6;
const WIDEST_DOME: f32 = 14.0;
/// Metres by which a turret stands over the roof, and a minaret over twice the eaves.
const OVER_THE_ROOF: f32 = 4.0;
const MINARET: f32 = 10.0;

/// `node` is the metres in a node's height.
pub fn of<'a>(nave: &Part, style: &Style, kit: &Kit, node: f32) -> Vec<Part<'a>> {
    let (area, [from, to]) = (geometry::area(&nave.rings), geometry::longest_side(&nave.rings[0]));
    if style.towers.is_empty() || area < SMALLEST_CHURCH {
        return Vec::new();
    }
    let east =
        [0, 1].map(|axis| (to[axis] - from[axis]) / geometry::distance(from, to).copysign(to[0] - from[0]));
    let towards =
        |[ahead, aside]: Point| [ahead * east[0] - aside * east[1], ahead * east[1] + aside * east[0]];
    let points = geometry::samples(&nave.rings, SAMPLES);
    // The middle of the part that lies furthest in a direction.
    let end = |direction: Point, depth: f32| {
        let (way, all) = (towards(direction), points.iter().copied());
        let reach = |point: &Point| point[0] * way[0] + point[1] * way[1];
        let furthest = points.iter().map(reach).fold(f32::MIN, f32::max);
        geometry::middle(&Vec::from_iter(all.filter(|point| reach(point) > furthest - depth)))
    };
    let ring = |middle: Point, corners: &mut dyn Iterator<Item = Point>| {
        Vec::from_iter(corners.map(towards).map(|[x, y]| [middle[0] + x, middle[1] + y]))
    };
    let square = |middle, half: f32| {
        ring(middle, &mut [[-half, -half], [half, -half], [half, half], [-half, half]].into_iter())
    };
    let round = |middle, radius: f32| {
        ring(
            middle,
            &mut (0..12u8)
                .map(|corner| f32::from(corner) * TAU / 12.0)
                .map(|angle| [radius * angle.cos(), radius * angle.sin()]),
        )
    };
    let corner = |direction: Point| square(end(direction, 3.0 * TURRET), TURRET);
    let centre = geometry::middle(&points);
    let centre = points
        .iter()
        .copied()
        .min_by_key(|&point| (4.0 * geometry::distance(point, centre)) as u32)
        .unwrap_or(centre);
    let (eaves, top) = ((nave.height as f32 * node).min(HIGHEST_NAVE), nave.top() as f32 * node);
    let half = (area.sqrt() / 6.0).clamp(TURRET, 4.0);

    let mut parts = Vec::new();
    for &tower in style.towers.iter().filter(|&&tower| tower == Tower::End || area >= SMALLEST_PALACE) {
        let (rings, metres) = match tower {
            Tower::End => (
                vec![square(end([-1.0, 0.0], 2.0 * half), half)],
                (2.0 * eaves + 2.0).max(top + OVER_THE_ROOF),
            ),
            Tower::Middle => (vec![square(centre, half)], top + OVER_THE_ROOF),
            Tower::Dome => {
                (vec![round(centre, (0.3 * area.sqrt()).min(WIDEST_DOME))], top + OVER_THE_ROOF / 2.0)
            }
            Tower::Minaret => (vec![corner([-1.0, -1.0])], 2.0 * eaves + MINARET),
            Tower::Corners => {
                ([[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(corner).into(), top + OVER_THE_ROOF)
            }
        };
        let look = Look { roofing: style.spire.1, chimney: None, ..nave.look };
        let form = if tower == Tower::Minaret { Form::Spire } else { style.spire.0 };
        let usual =
            Usual { look, form, metres, pitch: style.pitch, stretch: 1.0, has_storeys: tower != Tower::Dome };
        parts.extend(
            rings
                .into_iter()
                .map(|ring| Part::new((&Tags::default(), vec![ring].into()), usual, false, kit, node)),
        );
    }
    parts
}
