//! The frame that is drawn around a map, which is no coast.

use crate::ink::darkness;
use crate::paints::difference;
use imagemap_grid::{Mask, Plane, Rgb};

/// A frame lies within this fraction of the sheet from its edge.
const ZONE: f32 = 0.16;
/// In cells, by which a line may stray from straight, and by which its two ends may differ.
const WOBBLE: i32 = 3;
const SLANTS: [i32; 7] = [0, -5, 5, -10, 10, -16, 16];
/// In cells, by which the sides of one frame may differ in depth.
const UNEVEN: i32 = 30;
/// The least contrast of a frame's line.
const FAINTEST: f32 = 0.16;
const LEAST_COVER: f32 = 0.9;
/// The least fraction of the area inside a frame that is drawn on.
const LEAST_DRAWN: f32 = 0.02;
/// In cells. A picture whose shorter side is no longer than this has no frame.
const SMALLEST_SIDE: i32 = 100;

/// The insets at which a line runs along one side. `at` takes a place along that side, and an inset.
fn lines(length: i32, across: i32, at: impl Fn(i32, i32) -> bool) -> Vec<i32> {
    let (along, deepest) = ((length / 8..length - length / 8).step_by(3), (ZONE * across as f32) as i32);
    let most_misses = ((1.0 - LEAST_COVER) * along.len() as f32) as usize;
    let slant = |inset: i32| {
        SLANTS.into_iter().find(|slant| {
            let mut misses = along
                .clone()
                .filter(|&place| !at(place, inset + slant * (2 * place - length) / (2 * length)));
            misses.nth(most_misses).is_none()
        })
    };
    // Ruled paper and hatching have such lines further in too.
    let is_ruled = (deepest..across / 3).step_by(2).filter(|&inset| slant(inset).is_some()).count()
        > across as usize / 40;
    (0..deepest)
        .filter(|_| !is_ruled)
        .filter_map(|inset| Some(inset + slant(inset)?.abs() / 2 + WOBBLE))
        .collect()
}

/// The frame's thickness in cells at the left, top, right and bottom.
pub fn insets(colours: &Plane<Rgb>) -> [i32; 4] {
    let (wash, (width, height)) = (colours.closed(WOBBLE), colours.size());
    let is_drawn = |x: i32, y: i32| {
        darkness(colours.at(x, y), wash.at(x, y))
            .max(2.0 * difference(wash.at(x - 1, y - 1), wash.at(x + 1, y + 1)))
            > FAINTEST
    };
    let drawn: Mask = Plane::from_fn(colours.size(), is_drawn).joined(WOBBLE, |one, other| one || other);
    let sides = [
        lines(height, width, |y, inset| drawn.at(inset, y)),
        lines(width, height, |x, inset| drawn.at(x, inset)),
        lines(height, width, |y, inset| drawn.at(width - 1 - inset, y)),
        lines(width, height, |x, inset| drawn.at(x, height - 1 - inset)),
    ];
    let shallowest = sides.iter().filter_map(|side| side.last()).min().copied().unwrap_or(0);
    let sides = sides.map(|side| side.into_iter().filter(|&inset| inset <= shallowest + UNEVEN).max());
    let insets @ [left, top, right, bottom] = sides.map(|side| side.unwrap_or(0));
    let is_inside = |(x, y): (i32, i32)| x > left && y > top && x < width - right && y < height - bottom;
    let fraction = |inside: bool, test: &dyn Fn(usize) -> bool| {
        let cells =
            (0..colours.cells.len()).step_by(5).filter(|&cell| is_inside(colours.place(cell)) == inside);
        cells.clone().filter(|&cell| test(cell)).count() as f32 / cells.count().max(1) as f32
    };
    // A square in a blue sea is an island, and so is one with nothing in it.
    let is_at_sea = fraction(false, &|cell| colours.cells[cell][2] > colours.cells[cell][0] + 0.2) > 0.5;
    let is_frame = sides.iter().flatten().count() >= 3
        && !is_at_sea
        && fraction(true, &|cell| drawn.cells[cell]) > LEAST_DRAWN;
    if is_frame && width.min(height) > SMALLEST_SIDE { insets } else { [0; 4] }
}
