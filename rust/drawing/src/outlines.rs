//! Turns the regions' grounds into cells. A coast keeps to its ink, and is rounded where it has none.

use crate::geography::Ground;
use crate::ink::Ink;
use crate::regions::Regions;
use imagemap_grid::{Plane, Point, lerp};

/// Blur radii in cells, each applied twice. They round off the borders between kinds of land, and uninked coasts.
const ROUNDING: [i32; 2] = [4, 7];
/// In cells: how far an outline that nobody has drawn winds to each side.
const WINDING: f32 = 3.5;

/// In cells.
const SMALLEST_MOUNTAIN: f32 = 350.0;

/// Displaces a point by noise, so that straight outlines come out winding.
fn wound(x: i32, y: i32) -> Point {
    let (x, y) = (x as f32, y as f32);
    let wave = |along: f32, across: f32| {
        (0.07 * along + 1.7 * (0.031 * across).sin()).sin() + 0.5 * (0.19 * along + 0.083 * across).sin()
    };
    [x + 0.5 + WINDING * wave(y, x), y + 0.5 + WINDING * wave(x, y)]
}

pub fn of(regions: &Regions, grounds: &[Ground], ink: &Ink) -> Plane<Ground> {
    let rough = regions.painted(grounds);
    let fraction = |ground: Ground| rough.map(|cell| f32::from(cell == ground));
    let mut best = rough.map(|_| (Ground::Grass, 0.0));
    let kinds = [
        Ground::Grass,
        Ground::Forest,
        Ground::Mountain,
        Ground::Sand,
        Ground::Snow,
        Ground::Village,
        Ground::Absent,
    ];
    for kind in kinds.into_iter().filter(|kind| grounds.contains(kind)) {
        let blurred = fraction(kind).blurred(ROUNDING[0]).blurred(ROUNDING[0]);
        best = best.like(|cell| {
            if blurred.cells[cell] > best.cells[cell].1 {
                (kind, blurred.cells[cell])
            } else {
                best.cells[cell]
            }
        });
    }
    let wet = fraction(Ground::Sea);
    let (round, exact) = (wet.blurred(ROUNDING[1]).blurred(ROUNDING[1]), wet.blurred(1));
    let is_coast = |cell: usize| (0.2..0.8).contains(&exact.cells[cell]);
    let drawn = rough
        .like(|cell| if is_coast(cell) { [ink.barrier(cell), 1.0, 0.0] } else { [0.0; 3] })
        .blurred(ROUNDING[1])
        .blurred(ROUNDING[1]);
    let mut cells = Plane::from_fn(rough.size(), |x, y| {
        let [inked, all, _] = drawn.at(x, y);
        match (all > 0.0)
            .then(|| lerp(round.bilinear(wound(x, y)), exact.at(x, y), (4.0 * inked / all).min(1.0)))
        {
            Some(0.5..) => Ground::Sea,
            None if wet.at(x, y) > 0.0 => Ground::Sea,
            _ => best.at(x, y).0,
        }
    });
    // A speck of mountain would be a pillar of rock.
    let mountains = cells.map(|ground| ground == Ground::Mountain).components();
    mountains
        .iter()
        .filter(|patch| patch.area() < SMALLEST_MOUNTAIN)
        .for_each(|speck| cells.set(&speck.cells, Ground::Grass));
    cells
}
