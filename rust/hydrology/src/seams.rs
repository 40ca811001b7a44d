//! Slits of no-data between tiles. They run to the map's edge, as a margin does, but have ground on both sides.

use super::{Scales, Sign, Sketch};

/// A seam is at least this many times as long as it is wide.
const SLENDERNESS: usize = 10;

/// Unmarks the no-data of seams, so that they are filled as holes are.
pub fn close(sketch: &mut Sketch, scales: Scales) {
    let lattice = sketch.lattice;
    // The width of the slit that each cell is in.
    let mut widths = vec![0u16; lattice.cells()];
    // The second round takes the places where two seams cross.
    for _ in 0..2 {
        let before = widths.clone();
        let is_gap = |cell: usize| sketch.is_missing(cell) && before[cell] == 0;
        let is_ground = |cell: usize| !is_gap(cell) && !sketch.has(cell, Sign::Margin);
        for first in lattice.inner().filter(|&cell| is_gap(cell)) {
            for stride in [1, lattice.width].into_iter().filter(|stride| is_ground(first - stride)) {
                let run = || (first..).step_by(stride).take_while(|&cell| is_gap(cell));
                let width = run().take(scales.widest_seam + 1).count();
                if width <= scales.widest_seam && is_ground(first + width * stride) {
                    run().for_each(|cell| widths[cell] = width as u16);
                }
            }
        }
    }
    for group in lattice.components(|cell| widths[cell] > 0) {
        let width = group.iter().map(|&cell| usize::from(widths[cell])).sum::<usize>().div_ceil(group.len());
        // A survey may leave out a creek, which is not a fault. The land beside it is then dry.
        let is_water = |cell: usize| sketch.has(cell, Sign::Water);
        let banks =
            group.iter().flat_map(|&cell| lattice.sides(cell)).filter(|&next| !sketch.is_missing(next));
        let is_creek = group.iter().filter(|&&cell| is_water(cell)).count() * 2 > group.len()
            && banks.clone().filter(|&next| is_water(next)).count() * 4 < banks.count() * 3;
        if group.len() >= SLENDERNESS * width * width && !is_creek {
            group.iter().for_each(|&cell| sketch.supply(cell, Sign::Seam));
        }
    }
}
