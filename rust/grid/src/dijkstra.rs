//! Shortest paths on a lattice.

use crate::Lattice;
use crate::chamfer::{DIAGONAL, STRAIGHT};

#[derive(Clone, Copy)]
pub struct Reached {
    pub cell: usize,
    /// The previous cell on the path, or the cell itself at the start.
    pub from: usize,
    pub distance: u32,
}

/// Finds shortest paths, in time that depends only on the number of cells visited.
pub struct Dijkstra {
    lattice: Lattice,
    best: Vec<u32>,
}

impl Dijkstra {
    pub fn new(lattice: Lattice) -> Dijkstra {
        Dijkstra { lattice, best: vec![u32::MAX; lattice.cells()] }
    }

    /// All that can be reached within `limit`, the nearest first. `may_step` must refuse the border.
    pub fn spread(
        &mut self,
        starts: impl IntoIterator<Item = usize>,
        limit: u32,
        may_step: impl Fn(usize, usize) -> bool,
    ) -> Vec<Reached> {
        // No step is longer than seven, so a ring of eight buckets is enough.
        let mut queues: [Vec<(usize, usize)>; 8] = Default::default();
        for cell in starts {
            if std::mem::replace(&mut self.best[cell], 0) != 0 {
                queues[0].push((cell, cell));
            }
        }
        let (mut reached, mut distance) = (Vec::new(), 0);
        while queues.iter().any(|queue| !queue.is_empty()) {
            while let Some((cell, from)) = queues[distance as usize % 8].pop() {
                if self.best[cell] < distance {
                    continue;
                }
                reached.push(Reached { cell, from, distance });
                for (place, next) in self.lattice.around(cell).into_iter().enumerate() {
                    let further = distance + if place < 4 { STRAIGHT } else { DIAGONAL };
                    if further <= limit && further < self.best[next] && may_step(cell, next) {
                        self.best[next] = further;
                        queues[further as usize % 8].push((next, cell));
                    }
                }
            }
            distance += 1;
        }
        reached.iter().for_each(|reached| self.best[reached.cell] = u32::MAX);
        reached
    }
}
