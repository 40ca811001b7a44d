//! Holes that a program has filled with 0, in ground that is nowhere near it.

use super::{Scales, Sign, Sketch};
use imagemap_grid::{Dijkstra, STRAIGHT};

/// The least height of the ground all round a hole: in metres, and for each metre of the file's cell size.
const RIM: (f32, f32) = (10.0, 0.3);
/// The same where the hole may be sea under cliffs. A cell's width is added to it.
pub const RIM_BY_SEA: f32 = 60.0;

/// Turns holes of zero into no-data. Zeros that run along the edge for `least_margin` cells are left as the sea.
pub fn blank(sketch: &mut Sketch, scales: Scales, least_margin: usize) {
    if !sketch.lowest.contains(&0.0) {
        return;
    }
    let (lattice, mut dijkstra) = (sketch.lattice, Dijkstra::new(sketch.lattice));
    // Resampling bends the ground around a hole for this far.
    let slope = (2.0 * scales.elevation_cell).ceil() as u32 * STRAIGHT + 2;
    let file_cell = scales.elevation_cell.max(1.0) * sketch.cell_metres as f32;
    for group in lattice.components(|cell| sketch.lowest[cell] == 0.0) {
        let is_at_edge = |&&cell: &&usize| lattice.around(cell).iter().any(|&next| !sketch.is_present(next));
        let contact = group.iter().filter(is_at_edge).count();
        if contact >= least_margin || group.iter().any(|&cell| sketch.has(cell, Sign::Salt)) {
            continue;
        }
        let may_be_sea = contact > 0 || group.iter().any(|&cell| sketch.has(cell, Sign::Water));
        let least = if may_be_sea { RIM_BY_SEA + file_cell } else { RIM.0.max(RIM.1 * file_cell) };
        let near = dijkstra.spread(group, slope + 2 * STRAIGHT, |_, next| sketch.is_present(next));
        let (hole, ring) = near.split_at(near.partition_point(|reached| reached.distance <= slope));
        let ring: Vec<_> = ring.iter().map(|reached| sketch.lowest[reached.cell]).collect();
        // Another hole may lie beside it.
        if ring.iter().filter(|metres| metres.abs() > least).count() * 10 > ring.len() * 9 {
            for cell in hole.iter().map(|reached| reached.cell) {
                (sketch.mean[cell], sketch.lowest[cell]) = (f32::NAN, f32::NAN);
                sketch.mark(cell, Sign::Void);
                sketch.mark(cell, Sign::Glitch);
            }
        }
    }
}
