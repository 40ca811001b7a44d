//! No-data: it is the sea, a margin to leave out, or a hole to fill.

use super::{Sign, Sketch, quantile};

/// A void is a margin if it runs along this share of the map's shorter side.
const MARGIN_SHARE: usize = 10;

/// Metres that the low parts of a sea's shore may reach. A wide sea may have cliffs all round.
const LOW_SHORE: f32 = 10.0;
const CLIFF_SHORE: f32 = 60.0;

const SMOOTHING_ROUNDS: usize = 32;

pub fn settle(sketch: &mut Sketch, may_be_sea: bool) {
    if !sketch.signs.iter().any(|signs| signs & (Sign::Void as u8 | Sign::Outside as u8) != 0) {
        return;
    }
    if may_be_sea {
        flood(sketch);
    }
    let lattice = sketch.lattice;
    let shorter_side = lattice.width.min(lattice.height) - 2;
    for (sign, least_contact) in [(Sign::Outside, 1), (Sign::Void, shorter_side.div_ceil(MARGIN_SHARE))] {
        for group in lattice.groups(|cell| sketch.has(cell, sign)) {
            let is_by_margin =
                |&&cell: &&usize| lattice.around(cell).iter().any(|&next| sketch.has(next, Sign::Margin));
            if group.iter().filter(is_by_margin).count() >= least_contact {
                group.iter().for_each(|&cell| sketch.signs[cell] |= Sign::Margin as u8);
            }
        }
    }
    let is_hole: Vec<_> = (0..lattice.cells())
        .map(|cell| !sketch.is_present(cell) && !sketch.has(cell, Sign::Margin))
        .collect();
    fill(&mut sketch.mean, &is_hole, lattice.width);
    lattice.inner().filter(|&cell| is_hole[cell]).for_each(|cell| sketch.lowest[cell] = sketch.mean[cell]);
}

/// Where the cover has water and the elevation has nothing, that is the sea if its shore is low.
fn flood(sketch: &mut Sketch) {
    let (lattice, missing) = (sketch.lattice, Sign::Void as u8 | Sign::Outside as u8);
    for group in lattice.groups(|cell| sketch.signs[cell] & missing != 0 && sketch.has(cell, Sign::Water)) {
        let near = || group.iter().flat_map(|&cell| lattice.around(cell));
        let is_open = near().any(|next| sketch.has(next, Sign::Margin) || sketch.has(next, Sign::Outside));
        let highest_shore = if group.len() * 20 > lattice.cells() { CLIFF_SHORE } else { LOW_SHORE };
        let is_low = || {
            quantile(near().map(|next| sketch.lowest[next]), 0.1).is_some_and(|shore| shore <= highest_shore)
        };
        if group.iter().any(|&cell| sketch.has(cell, Sign::Salt)) || is_open && is_low() {
            for &cell in &group {
                sketch.signs[cell] = sketch.signs[cell] & !missing | Sign::Salt as u8;
                sketch.lowest[cell] = sketch.lowest[cell].min(0.0);
                sketch.mean[cell] = if sketch.mean[cell].is_nan() { 0.0 } else { sketch.mean[cell] };
            }
        }
    }
}

/// Stretches a skin over the holes: first at half the resolution, since smoothing spreads slowly.
fn fill(values: &mut [f32], is_hole: &[bool], width: usize) {
    let holes: Vec<_> = (0..values.len()).filter(|&cell| is_hole[cell]).collect();
    if holes.is_empty() || values.len() == 1 {
        return;
    }
    let half_width = width.div_ceil(2);
    let parent = |cell: usize| cell / width / 2 * half_width + cell % width / 2;
    let mut sums = vec![(0.0, 0.0, false); parent(values.len() - 1) + 1];
    for (cell, value) in values.iter().enumerate() {
        let (sum, count, has_hole) = &mut sums[parent(cell)];
        *has_hole |= is_hole[cell];
        if !value.is_nan() {
            (*sum, *count) = (*sum + value, *count + 1.0);
        }
    }
    let (mut halved, is_still_hole): (Vec<f32>, Vec<_>) =
        sums.into_iter().map(|(sum, count, has_hole)| (sum / count, has_hole && count == 0.0)).unzip();
    fill(&mut halved, &is_still_hole, half_width);
    holes.iter().for_each(|&cell| values[cell] = halved[parent(cell)]);
    for _ in 0..SMOOTHING_ROUNDS {
        for &cell in &holes {
            let column = cell % width;
            let sides = [
                (column > 0).then(|| cell - 1),
                (column + 1 < width).then_some(cell + 1),
                cell.checked_sub(width),
                Some(cell + width),
            ];
            let known =
                sides.into_iter().filter_map(|side| values.get(side?)).filter(|value| !value.is_nan());
            let (sum, count) = known.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
            values[cell] = sum / count;
        }
    }
}
