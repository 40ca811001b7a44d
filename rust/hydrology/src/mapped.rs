//! Levels for water whose outline is known, as from a street map.

use super::{Scales, Settings, Sketch, Solver, Wet};
use imagemap_grid::{STRAIGHT, quantile};
use imagemap_model::terrain::Water;

/// In metres. A basin that opens to the sea and lies no higher than this is part of it.
const HIGHEST_BASIN: f32 = 5.0;

/// Levels the `cells`, whose kinds are already set. The sketch must have been through `solve`.
pub fn level_mapped(sketch: &Sketch, settings: &Settings, mut cells: Vec<Wet>) -> Vec<Wet> {
    let (lattice, sea) = (sketch.lattice, settings.sea.unwrap_or(0.0));
    for (cell, wet) in cells.iter_mut().enumerate() {
        match wet.kind {
            Water::Sea => wet.level = sea,
            _ if !sketch.is_present(cell) => wet.kind = Water::None,
            _ => {}
        }
    }
    for lake in lattice.components(|cell| cells[cell].kind == Water::Lake) {
        // The elevation over a small lake is partly that of its banks and their trees.
        let level = quantile(lake.iter().map(|&cell| sketch.mean[cell]), 0.25).unwrap_or(sea);
        let is_open =
            lake.iter().flat_map(|&cell| lattice.around(cell)).any(|next| cells[next].kind == Water::Sea);
        let (kind, level) =
            if is_open && level <= sea + HIGHEST_BASIN { (Water::Sea, sea) } else { (Water::Lake, level) };
        lake.iter().for_each(|&cell| cells[cell] = Wet { kind, level, ..Wet::default() });
    }
    if cells.iter().any(|wet| wet.kind == Water::River) {
        let mut solver = Solver::new(sketch, Scales::new(sketch, settings), cells);
        solver.floor = sketch.lowest.clone();
        solver.level_rivers();
        cells = solver.cells;
    }
    let distances = lattice.distances(|cell| cells[cell].kind == Water::None && sketch.is_present(cell));
    for (cell, distance) in cells.iter_mut().zip(distances) {
        cell.offshore = (distance / STRAIGHT).min(255) as u8;
    }
    cells
}
