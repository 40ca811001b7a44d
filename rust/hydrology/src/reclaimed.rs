//! Land that is newer than the survey, which has the sea's bed there. Unlike a polder, it has no dike.

use super::{Scales, Sign, Sketch, Wet};
use imagemap_grid::{STRAIGHT, quantile};
use imagemap_model::terrain::Water;

/// The fraction of its outline that must lie open to the sea. A sluice in a dike is far less.
const OPEN_FRACTION: f32 = 0.15;
/// Metres by which it may lie below the sea around it. If it is deeper, the file has the sea's surface.
const DEEPEST: f32 = 1.0;

/// Raises reclaimed land to the sea's level.
pub fn raise(sketch: &mut Sketch, cells: &[Wet], scales: Scales) {
    let lattice = sketch.lattice;
    let is_under = |cell: usize| sketch.mean[cell] < -0.01;
    let is_sea = |cell: usize| cells[cell].kind == Water::Sea;
    let has_any =
        |is_kind: &dyn Fn(usize) -> bool| lattice.inner().any(|cell| is_under(cell) && is_kind(cell));
    if !has_any(&is_sea) || !has_any(&|cell| sketch.has(cell, Sign::Land)) {
        return;
    }
    let from_land = lattice.distances(|cell| sketch.has(cell, Sign::Land));
    // For each cell that lies under open sea's level with no dike between: how deep that sea is.
    let mut depths = vec![f32::NAN; lattice.cells()];
    for basin in lattice.components(is_under) {
        let is_open = |&cell: &usize| is_sea(cell) && from_land[cell] as f32 > scales.slack * STRAIGHT as f32;
        let sea = basin.iter().filter(|&&cell| is_sea(cell)).map(|&cell| sketch.mean[cell]);
        if let Some(deep) = quantile(sea, 0.1).filter(|_| basin.iter().any(is_open)) {
            basin.iter().for_each(|&cell| depths[cell] = deep);
        }
    }
    let is_member = |cell: usize| !depths[cell].is_nan() && (!is_sea(cell) || sketch.has(cell, Sign::Land));
    let mut lands = lattice.components(is_member);
    lands.retain(|land| {
        let outline = land.iter().flat_map(|&cell| lattice.sides(cell)).filter(|&next| !is_member(next));
        let open = outline.clone().filter(|&next| !depths[next].is_nan()).count();
        open as f32 >= OPEN_FRACTION * outline.count() as f32
            && quantile(land.iter().map(|&cell| sketch.mean[cell]), 0.5) >= Some(depths[land[0]] - DEEPEST)
    });
    for cell in lands.into_iter().flatten() {
        sketch.mark(cell, Sign::Raised);
        if !is_sea(cell) {
            (sketch.mean[cell], sketch.lowest[cell]) = (0.0, 0.0);
        }
    }
}
