//! Satellites take the shadow on a steep face for water. No water stands there, so it is taken out.

use super::{Scales, Sign, Sketch};
use imagemap_grid::quantile;

/// Fall over length, at about 17°.
const STEEP: f32 = 0.3;
/// Metres by which a lake's middle is under its rim if the file has its bed.
const DEEP: f32 = 3.0;
/// In square units: the least water above and below a slope that makes it a fall.
const LEAST_RIVER: f32 = 6.0;

const NONE: u32 = u32::MAX;

/// Whether the ground falls steeply from a cell, in any direction.
fn falls(sketch: &Sketch, heights: &[f32], cell: usize, reach: i32) -> bool {
    [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)].into_iter().any(|(right, down)| {
        let run =
            reach as f32 * sketch.cell_metres as f32 * if right * down == 0 { 1.0 } else { 2f32.sqrt() };
        heights[cell] - heights[sketch.lattice.moved(cell, (right * reach, down * reach))] > STEEP * run
    })
}

/// The cells of water that lie on a slope, which is not that of a bed.
fn find_steep(sketch: &Sketch, reach: i32) -> Vec<bool> {
    let (lattice, mut is_steep) = (sketch.lattice, vec![false; sketch.lattice.cells()]);
    for piece in lattice.components(|cell| sketch.is_water(cell)) {
        let shore = piece.iter().flat_map(|&cell| lattice.sides(cell)).filter(|&next| !sketch.is_water(next));
        let Some(rim) = quantile(shore.map(|next| sketch.mean[next]), 0.25) else { continue };
        let has_bed = piece.iter().filter(|&&cell| sketch.mean[cell] < rim - DEEP).count() * 2 > piece.len();
        for cell in piece {
            let is_known = sketch.has(cell, Sign::Salt) || sketch.has(cell, Sign::Unsurveyed);
            let is_bed = sketch.mean[cell] <= 0.0 || has_bed && sketch.mean[cell] < rim;
            is_steep[cell] = !is_known && !is_bed && falls(sketch, &sketch.mean, cell, reach);
        }
    }
    is_steep
}

pub fn lift(sketch: &mut Sketch, scales: Scales) {
    let (lattice, unit) = (sketch.lattice, scales.unit);
    let reach = (unit / 2.0).ceil() as i32;
    let is_steep = find_steep(sketch, reach);
    if !is_steep.contains(&true) {
        return;
    }
    // Water that only lies a little off its valley has level ground near it.
    let floor = lattice.lowest_within(&sketch.lowest, (1.5 * unit).max(scales.elevation_cell) as usize);
    let levels = lattice.components(|cell| sketch.is_water(cell) && !is_steep[cell]);
    let mut owner = vec![NONE; lattice.cells()];
    (0..).zip(&levels).for_each(|(number, level)| level.iter().for_each(|&cell| owner[cell] = number));

    let mut shadows = Vec::new();
    for slope in lattice.components(|cell| is_steep[cell]) {
        if slope.iter().filter(|&&cell| falls(sketch, &floor, cell, reach)).count() * 4 < slope.len() {
            continue;
        }
        let mut contacts: Vec<_> = slope.iter().flat_map(|&cell| lattice.sides(cell)).collect();
        contacts.retain(|&next| owner[next] != NONE);
        contacts.sort_unstable_by_key(|&next| owner[next]);
        let middle = quantile(slope.iter().map(|&cell| sketch.mean[cell]), 0.5);
        let (mut fringes, mut is_fed, mut is_drained) = (Vec::<usize>::new(), false, false);
        for contact in contacts.chunk_by(|&one, &other| owner[one] == owner[other]) {
            let level = &levels[owner[contact[0]] as usize];
            if level.len() as f32 <= contact.len() as f32 * unit {
                fringes.extend(level);
            } else if level.len() as f32 >= (LEAST_RIVER * unit * unit).max(slope.len() as f32 / 2.0) {
                let is_above = quantile(contact.iter().map(|&cell| sketch.mean[cell]), 0.5) > middle;
                *if is_above { &mut is_fed } else { &mut is_drained } = true;
            }
        }
        if !(is_fed && is_drained) {
            shadows.extend(slope.into_iter().chain(fringes));
        }
    }
    for cell in shadows {
        sketch.unmark(cell, Sign::Water);
        sketch.mark(cell, Sign::Land);
        sketch.mark(cell, Sign::Shadow);
    }
}
