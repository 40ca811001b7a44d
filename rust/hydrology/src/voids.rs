//! No-data: it is the sea, other water, a margin to leave out, or a hole to fill.

use super::sea::SUNKEN;
use super::{Scales, Settings, Sign, Sketch, seams, zeros};
use imagemap_grid::{Dijkstra, STRAIGHT, inpaint, quantile};

/// A void is a margin if it runs along the map's edge for the shorter side divided by this.
const MARGIN_DIVISOR: usize = 10;

/// Metres that the low parts of a sea's shore may reach.
const LOW_SHORE: f32 = 10.0;

/// Units by which the cover's shore and the survey's may be apart.
const SHORE_STRIP: f32 = 3.0;

pub fn settle(sketch: &mut Sketch, settings: &Settings, scales: Scales) {
    let lattice = sketch.lattice;
    let least_margin = (lattice.width.min(lattice.height) - 2).div_ceil(MARGIN_DIVISOR);
    if settings.mends {
        zeros::blank(sketch, scales, least_margin);
    }
    if !lattice.inner().any(|cell| sketch.is_missing(cell)) {
        return;
    }
    seams::close(sketch, scales);
    if settings.sea.is_some() {
        flood(sketch);
    }
    let waters = unsurveyed_waters(sketch, scales);
    waters.iter().flatten().for_each(|&cell| sketch.supply(cell, Sign::Unsurveyed));
    for (sign, least_contact) in [(Sign::Outside, 1), (Sign::Void, least_margin)] {
        for group in lattice.components(|cell| sketch.has(cell, sign)) {
            let is_by_margin =
                |&&cell: &&usize| lattice.around(cell).iter().any(|&next| sketch.has(next, Sign::Margin));
            if group.iter().filter(is_by_margin).count() >= least_contact {
                group.iter().for_each(|&cell| sketch.mark(cell, Sign::Margin));
            }
        }
    }
    let waters: Vec<_> =
        waters.into_iter().filter(|group| !leave_in_margin(sketch, group)).flatten().collect();
    take_shore_levels(sketch, &waters);

    let is_hole: Vec<_> = (0..lattice.cells())
        .map(|cell| !sketch.is_present(cell) && !sketch.has(cell, Sign::Margin))
        .collect();
    inpaint(&mut sketch.mean, &is_hole, lattice.width);
    for cell in lattice.inner().filter(|&cell| is_hole[cell]) {
        sketch.lowest[cell] = sketch.mean[cell];
    }
}

/// Where the cover has water and the elevation has nothing, that is the sea if it is open and its shore is low.
fn flood(sketch: &mut Sketch) {
    let lattice = sketch.lattice;
    for group in lattice.components(|cell| sketch.is_missing(cell) && sketch.has(cell, Sign::Water)) {
        let near = || group.iter().flat_map(|&cell| lattice.around(cell));
        let is_open = near().any(|next| sketch.has(next, Sign::Margin) || sketch.has(next, Sign::Outside));
        // A wide sea may have cliffs nearly all round.
        let low_quantile = if group.len() * 20 > lattice.cells() { 0.01 } else { 0.1 };
        let is_low = || {
            let shore = shore_of(sketch, &group);
            // Land below the sea is behind a dike, unless what lies beside the void is the sea's own bed.
            let land = shore.iter().filter(|&&cell| !sketch.has(cell, Sign::Water));
            let is_sunken =
                quantile(land.map(|&cell| sketch.lowest[cell]), 0.75).is_some_and(|land| land < SUNKEN);
            let low = quantile(shore.iter().map(|&cell| sketch.lowest[cell]), low_quantile);
            !is_sunken && low.is_some_and(|low| low <= LOW_SHORE)
        };
        if group.iter().any(|&cell| sketch.has(cell, Sign::Salt)) || is_open && is_low() {
            for &cell in &group {
                sketch.supply(cell, Sign::Salt);
                sketch.lowest[cell] = sketch.lowest[cell].min(0.0);
                sketch.mean[cell] = if sketch.mean[cell].is_nan() { 0.0 } else { sketch.mean[cell] };
            }
        }
    }
}

/// The first cells with an elevation that are met on going straight out from a group.
fn shore_of(sketch: &Sketch, group: &[usize]) -> Vec<usize> {
    const FURTHEST: usize = 32;
    let out = |cell: usize, side: usize| {
        let is_strip = |cell: usize| sketch.has(cell, Sign::Void) && !sketch.has(cell, Sign::Water);
        let way = std::iter::successors(Some(sketch.lattice.sides(cell)[side]), |&cell| {
            is_strip(cell).then(|| sketch.lattice.sides(cell)[side])
        });
        way.take(FURTHEST).find(|&cell| sketch.is_present(cell))
    };
    group.iter().flat_map(|&cell| (0..4).filter_map(move |side| out(cell, side))).collect()
}

/// Lakes and rivers that a survey has left out, as lidar does. Most of their shore has an elevation.
fn unsurveyed_waters(sketch: &Sketch, scales: Scales) -> Vec<Vec<usize>> {
    let lattice = sketch.lattice;
    let is_member = |cell: usize| sketch.has(cell, Sign::Void) && sketch.has(cell, Sign::Water);
    let mut groups = lattice.components(is_member);
    if groups.is_empty() {
        return groups;
    }
    let (from_data, strip) =
        (lattice.distances(|cell| sketch.is_present(cell)), (SHORE_STRIP * scales.unit) as u32 * STRAIGHT);
    groups.retain(|group| {
        let is_on_map = |&next: &usize| !sketch.has(next, Sign::Margin) && !sketch.has(next, Sign::Outside);
        let shore = group.iter().flat_map(|&cell| lattice.sides(cell)).filter(|&next| !is_member(next));
        shore.filter(is_on_map).map(|next| if from_data[next] <= strip { 1 } else { -1 }).sum::<i32>() > 0
    });
    groups
}

/// Gives a pond back to the margin that lies around it. Returns whether it did.
fn leave_in_margin(sketch: &mut Sketch, group: &[usize]) -> bool {
    let vote = |next: usize| match sketch.has(next, Sign::Margin) {
        true => i32::from(sketch.has(next, Sign::Void)),
        false => -i32::from(!sketch.has(next, Sign::Unsurveyed)),
    };
    let is_in_margin = group.iter().flat_map(|&cell| sketch.lattice.sides(cell)).map(vote).sum::<i32>() > 0;
    for &cell in group.iter().filter(|_| is_in_margin) {
        sketch.unmark(cell, Sign::Unsurveyed);
        sketch.mark(cell, Sign::Margin);
    }
    is_in_margin
}

/// Each cell takes the nearest elevation. Lakes and rivers are then levelled as any others are.
fn take_shore_levels(sketch: &mut Sketch, waters: &[usize]) {
    if waters.is_empty() {
        return;
    }
    let lattice = sketch.lattice;
    let is_open = |cell: usize| !sketch.is_present(cell) && !sketch.has(cell, Sign::Margin);
    let rim = lattice
        .inner()
        .filter(|&cell| sketch.is_present(cell) && lattice.around(cell).into_iter().any(is_open));
    let mut nearest = sketch.lowest.clone();
    for reached in Dijkstra::new(lattice).spread(rim, u32::MAX, |_, next| is_open(next)) {
        nearest[reached.cell] = nearest[reached.from];
    }
    for &cell in waters {
        (sketch.mean[cell], sketch.lowest[cell]) = (nearest[cell], nearest[cell]);
    }
}
