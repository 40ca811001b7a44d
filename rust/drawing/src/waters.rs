//! Tells sea, ponds and rivers apart.

use crate::geography::{Ground, unit_of};
use imagemap_grid::{Mask, Patch, Plane, quantile};

/// In units. Water up to twice this wide may be a river.
const RIVER: f32 = 1.7;
/// In units. A line of blue that is shorter than this is writing, or a ripple.
const SHORTEST_RIVER: f32 = 5.0;
/// In units. Water that touches the picture's edge for longer than this is sea.
const SHORTEST_SEA_EDGE: f32 = 8.0;
/// In units. Isolated water with less than this half-width is dropped.
const THINNEST_POND: f32 = 0.3;
/// A river has a pool where it is this many times its usual width.
const POOL_WIDENING: f32 = 1.8;

/// Half the width that most of a thin patch has.
fn usual_depth(patch: &Patch, depths: &Plane<f32>) -> f32 {
    let is_middle = |&&cell: &&usize| depths.sides(cell).all(|next| depths.cells[next] <= depths.cells[cell]);
    quantile(patch.cells.iter().filter(is_middle).map(|&cell| depths.cells[cell]), 0.4).unwrap_or(1.0)
}

/// Sorts water into sea, ponds and rivers. All of it starts as sea.
pub fn sort(grounds: &mut Plane<Ground>) {
    let unit = unit_of(grounds);
    let open = grounds.map(|ground| !ground.is_land());
    let (depths, wet) = (open.depths(), grounds.map(Ground::is_water));
    let broad = open.open(RIVER * unit, 0.6 * unit);
    let mut sea = wet.map(|_| false);
    for patch in broad.components() {
        let is_sea = patch.reaches_edge(&wet) || patch.fraction(|cell| wet.cells[cell]) < 1.0;
        for cell in patch.cells.into_iter().filter(|&cell| wet.cells[cell]) {
            (sea.cells[cell], grounds.cells[cell]) =
                (is_sea, if is_sea { Ground::Sea } else { Ground::Pond });
        }
    }
    let mut dried: Mask = wet.map(|_| false);
    for patch in wet.like(|cell| wet.cells[cell] && !broad.cells[cell]).components() {
        let met = || {
            patch
                .cells
                .iter()
                .flat_map(|&cell| wet.around(cell))
                .filter(|&next| broad.cells[next] && wet.cells[next])
        };
        let (depth, usual) = (patch.greatest(&depths), usual_depth(&patch, &depths));
        let is_line = patch.area() > 12.0 * depth * depth
            || depth > POOL_WIDENING * usual && patch.extent() > 5.0 * depth;
        let along_edge = patch.fraction(|cell| wet.around(cell).count() < 8) * patch.area();
        if along_edge > SHORTEST_SEA_EDGE * unit {
            grounds.set(&patch.cells, Ground::Sea);
        } else if is_line && patch.extent() >= SHORTEST_RIVER * unit {
            grounds.set(&patch.cells, Ground::River);
            add_pools(grounds, &patch, &depths, POOL_WIDENING * usual + 1.0);
        } else if let Some(next) = met().find(|&next| sea.cells[next]).or(met().next()) {
            grounds.set(&patch.cells, grounds.cells[next]);
        } else if is_line || depth < THINNEST_POND * unit {
            dried.set(&patch.cells, true);
        } else {
            grounds.set(&patch.cells, if patch.reaches_edge(&wet) { Ground::Sea } else { Ground::Pond });
        }
    }
    let nearest = grounds.filled(&grounds.map(Ground::is_land));
    *grounds = grounds.like(|cell| if dried.cells[cell] { nearest.cells[cell] } else { grounds.cells[cell] });
}

/// Makes a pond wherever a river's half-width is over `least_depth`.
fn add_pools(grounds: &mut Plane<Ground>, river: &Patch, depths: &Plane<f32>, least_depth: f32) {
    for &middle in river.cells.iter().filter(|&&cell| depths.cells[cell] > least_depth) {
        for cell in grounds.disc(grounds.place(middle), depths.cells[middle].floor() + 1.0) {
            if grounds.cells[cell] == Ground::River {
                grounds.cells[cell] = Ground::Pond;
            }
        }
    }
}
